"""The stacking model on the full robot: what it predicts, and the falls that it prevents.

The model learned from cubes that are dropped with no robot, so this is simulation to simulation.
The baseline re-centres every block before it lets go, by the same measurement and motion.
"""

import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.causal_commands import Json
from benchmarks.planning import teach_rearranging
from demo2plan import Project
from explainer.causal.statics import recentre
from explainer.causal.towers import chance_to_stand
from world_model.placements import Placement, Prevent

_GOAL = "red on green on blue on yellow on purple"
_SEEDS, _ROUGH_SEEDS = range(1000, 1060), range(2000, 2040)
_NOISE_CM, _ROUGH_NOISE_CM = 0.8, 1.5
_SENSOR_NOISES_MM = (0, 2, 10)
_METHODS: dict[str, bool | Prevent] = {"the causal model": True, "re-centring": recentre}


def run(
    workspace: Path, noise_cm: float, sensor_noise_mm: float, prevent: bool | Prevent, seed: int
) -> Json:
    done = Project(workspace).run(
        _GOAL,
        noise_cm=noise_cm,
        sensor_noise_mm=sensor_noise_mm,
        seed=seed,
        recover=False,
        prevent=prevent,
    )
    return json.loads(json.dumps(done.to_json()))


def summary(runs: list[Json]) -> str:
    stood = [result for result in runs if result["success"]]
    return (
        f"{len(runs) - len(stood)} of {len(runs)} fell; "
        f"{np.mean([len(result['corrections']) for result in runs]):.1f} corrections a tower; "
        f"{np.mean([result['duration_s'] for result in stood]):.1f} simulated seconds"
    )


def predictions(runs: list[Json]) -> list[tuple[bool, bool]]:
    """For each release, whether the tower was to stand, and whether it did."""
    pairs = []
    for result in runs:
        for tower in (tuple(Placement(**p) for p in release) for release in result["releases"]):
            # A slow fall may be found while the robot fetches the next block.
            next_stacking = (tower[-1].step or 0) + 5
            fell = any(failure["found_after"] < next_stacking for failure in result["failures"])
            pairs.append((chance_to_stand(tower) > 0.5, not fell))
    return pairs


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        on = partial(run, teach_rearranging(Path(scratch)))
        bare = list(pool.map(partial(on, _NOISE_CM, 0, False), _SEEDS))
        print(f"No prevention: {summary(bare)}", flush=True)
        met = []
        for noise_mm, (name, method) in product(_SENSOR_NOISES_MM, _METHODS.items()):
            runs = list(pool.map(partial(on, _NOISE_CM, noise_mm, method), _SEEDS))
            print(f"Sensor noise {noise_mm} mm, {name}: {summary(runs)}", flush=True)
            falls = [sum(not result["success"] for result in each) for each in (runs, bare)]
            met.append(method is not True or falls[0] <= 0.6 * falls[1])
        rough = list(pool.map(partial(on, _ROUGH_NOISE_CM, 0, False), _ROUGH_SEEDS))
    for noise_cm, runs in ((_NOISE_CM, bare), (_ROUGH_NOISE_CM, rough)):
        was_to_stand, stood = np.array(predictions(runs)).T
        failed = [result["failures"][0] for result in runs if result["failures"]]
        print(
            f"Noise {noise_cm} cm: {np.mean(was_to_stand == stood):.1%} of {len(stood)} releases "
            f"predicted, and {np.sum(~was_to_stand & ~stood)} of the {np.sum(~stood)} that fell; "
            f"{sum(bool(f['causes']) for f in failed)} of {len(failed)} failures have causes"
        )
        met.append(np.mean(was_to_stand == stood) >= 0.9)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()

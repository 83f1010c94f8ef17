"""The stacking model on the full robot: what it predicts, and the falls that it prevents.

The model learned from cubes that are dropped with no robot, so this is simulation to simulation.
"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.causal_commands import Json
from benchmarks.measuring import measure
from benchmarks.planning import teach_rearranging
from explainer.causal.towers import chance_to_stand
from world_model.placements import Placement

_GOAL = "red on green on blue on yellow on purple"
_SEEDS, _ROUGH_SEEDS = range(1000, 1120), range(2000, 2060)


def run(workspace: Path, noise_cm: float, options: tuple[str, ...], seed: int) -> Json:
    command = ("run", _GOAL, "--noise", noise_cm, "--seed", seed, "--no-recover", *options)
    usage = measure("-m", "demo2plan", *command, "-w", workspace, "--json", statuses=(0, 1))
    return json.loads(usage.output)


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
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        on = partial(run, teach_rearranging(Path(scratch)))
        bare = list(pool.map(partial(on, 0.8, ("--no-prevent",)), _SEEDS))
        guarded = list(pool.map(partial(on, 0.8, ()), _SEEDS))
        rough = list(pool.map(partial(on, 1.5, ("--no-prevent",)), _ROUGH_SEEDS))
    falls = [sum(not result["success"] for result in runs) for runs in (bare, guarded)]
    needless = sum(
        b["success"] and bool(g["corrections"]) for b, g in zip(bare, guarded, strict=True)
    )
    print(f"Falls in {len(bare)} towers: {falls[0]} without prevention, {falls[1]} with it")
    print(f"Towers that were corrected, but would have stood: {needless}")
    met = [falls[1] <= 0.6 * falls[0]]
    for noise_cm, runs in ((0.8, bare), (1.5, rough)):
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

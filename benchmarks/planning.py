"""The whole `plan` command against plain Fast Downward, on the files that `plan` writes."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from benchmarks.measuring import demo2plan, measure
from devtools.performance import Performance
from devtools.scripts import Act, Script, arrangement
from devtools.tasks import cases
from devtools.tasks.trials import write_case
from devtools.track_recording import write_track_log

_SIZES, _SEEDS = (4, 10, 20, 50, 100), range(3)
_PLAIN_LIMIT_S = 100
_SPOTS = {"red": (-0.15, -0.03), "green": (0.0, -0.02), "blue": (0.15, -0.04)}
_ACTS = (Act("right", "red", "blue"), Act("right", "red", "table", (-0.1, 0.05)))


def teach_rearranging(scratch: Path) -> Path:
    """Make a workspace that can stack and unstack, from a synthetic track log."""
    script = Script(dict.fromkeys(_SPOTS, "table"), _SPOTS, _ACTS)
    write_track_log(Performance(script), scratch / "moves.csv")
    demo2plan("add", scratch / "moves.csv", "-w", scratch / "workspace")
    return scratch / "workspace"


def compare(count: int, seed: int, scratch: Path) -> tuple[float, ...]:
    """Seconds, megabytes and moves, first ours and then plain search's."""
    rng, blocks = random.Random(seed), [f"b{number}" for number in range(count)]
    scene, goal = (
        ", ".join(" on ".join(pair) for pair in arrangement(rng, blocks).items()) for _ in range(2)
    )
    ours = demo2plan("plan", goal, "--scene", scene, "--json", "-w", scratch / "workspace")
    answer = json.loads(ours.output)
    driver = distribution("up-fast-downward").locate_file("up_fast_downward/downward")
    options = ("--alias", "lama-first", "--overall-time-limit", _PLAIN_LIMIT_S)
    try:
        files = answer["domain"], answer["problem"]
        plain = measure(f"{driver}/fast-downward.py", *options, *files, folder=scratch)
        theirs = (plain.wall_s, plain.peak_mb, (scratch / "sas_plan").read_text().count("(stack"))
    except subprocess.CalledProcessError as error:
        if error.returncode not in (21, 23):
            raise
        theirs = (_PLAIN_LIMIT_S, 0, 0)
    return ours.wall_s, ours.peak_mb, len(answer["moves"]), *theirs


def sorting_against_cubes(scratch: Path) -> float:
    """The time to plan the sorting of 20 objects, as a multiple of that for four cubes."""
    case = write_case(partial(cases.sorting, count=20), 0, scratch)
    demo2plan("add", scratch / "shown.csv", "-w", scratch / "sorting")
    sorting = ("plan", case.goal, "--scene", scratch / "scene.json", "-w", scratch / "sorting")
    cubes = ("plan", "a on b on c on d", "-w", scratch / "workspace")
    times_s = [[demo2plan(*command).wall_s for command in (sorting, cubes)] for _ in range(7)]
    sorting_s, cubes_s = map(statistics.median, zip(*times_s, strict=True))
    return float(sorting_s / cubes_s)


def main() -> None:
    ratios = {}
    print(f"Medians. Plain search is stopped at {_PLAIN_LIMIT_S} s, and then has 0 MB and 0 moves.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        teach_rearranging(scratch)
        sorting = sorting_against_cubes(scratch)
        print(
            f"Sorting 20 objects: {sorting:.2f} times as long as four cubes (target 2)", flush=True
        )
        for count in _SIZES:
            rows = [compare(count, seed, scratch) for seed in _SEEDS]
            medians = [statistics.median(column) for column in zip(*rows, strict=True)]
            ratios[count] = medians[0] / medians[3]
            side = "{:.2f} s, {:.0f} MB, {} moves"
            print(f"{count} blocks: plan {side}; lama-first {side}".format(*medians), flush=True)
    print(f"4 blocks: {ratios[4]:.1f} times as long (target 5)")
    print(f"50 blocks: {1 / ratios[50]:.0f} times faster (target 10)")
    sys.exit(sorting > 2 or ratios[4] > 5 or ratios[50] > 1 / 10)


if __name__ == "__main__":
    main()

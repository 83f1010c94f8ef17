"""The whole `plan` command against Fast Downward's `lama-first`, on the same tasks."""

import json
import math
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
from devtools.scripts import Script, ScriptedMove, arrangement
from devtools.tasks import cases
from devtools.tasks.trials import write_case
from devtools.track_recording import write_track_log

_SIZES, _SEEDS = (4, 10, 20, 50, 100), range(5)
_REPEATS = {4: 5, 10: 5}
"""Of each seed. One run of a third of a second varies by a fifth."""
_LIMIT_S = 100
_MOST_IN_FULL = 20
"""From 50 blocks on, `lama-first` finds no plan in the full domain within the limit."""
_SPOTS = {"red": (-0.15, -0.03), "green": (0.0, -0.02), "blue": (0.15, -0.04)}
_MOVES = (ScriptedMove("right", "red", "blue"), ScriptedMove("right", "red", "table", (-0.1, 0.05)))


def teach_rearranging(scratch: Path) -> Path:
    """Make a workspace that can stack and unstack, from a synthetic track log."""
    script = Script(dict.fromkeys(_SPOTS, "table"), _SPOTS, _MOVES)
    write_track_log(Performance(script), scratch / "moves.csv")
    demo2plan("add", scratch / "moves.csv", "-w", scratch / "workspace")
    return scratch / "workspace"


def compare(count: int, seed: int, scratch: Path) -> tuple[float, ...]:
    """Seconds and moves: ours, and `lama-first`'s on the compact domain and on the full one."""
    rng, blocks = random.Random(seed), [f"b{number}" for number in range(count)]
    scene, goal = (
        ", ".join(" on ".join(pair) for pair in arrangement(rng, blocks).items()) for _ in range(2)
    )
    task = goal, "--scene", scene, "--json", "-w", scratch / "workspace"
    compact = json.loads(demo2plan("export", "compact", *task, "-o", scratch / "compact").output)
    ours = demo2plan("plan", *task)
    answer = json.loads(ours.output)
    return (
        *(ours.wall_s, len(answer["moves"])),
        *lama_first(compact["paths"][:2], ("(stack", "(put-down"), scratch),
        *(
            lama_first([answer["domain"], answer["problem"]], ("(stack",), scratch)
            if count <= _MOST_IN_FULL
            else (math.nan, math.nan)
        ),
    )


def lama_first(files: list[str], placings: tuple[str, ...], scratch: Path) -> tuple[float, float]:
    """The whole run's seconds, and the steps that set a block down. At the limit, it has none."""
    driver = distribution("up-fast-downward").locate_file("up_fast_downward/downward")
    options = ("--alias", "lama-first", "--overall-time-limit", _LIMIT_S)
    try:
        plain = measure(f"{driver}/fast-downward.py", *options, *files, folder=scratch)
    except subprocess.CalledProcessError as error:
        if error.returncode not in (21, 23):
            raise
        return _LIMIT_S, math.nan
    steps = (scratch / "sas_plan").read_text().splitlines()
    return plain.wall_s, sum(step.startswith(placings) for step in steps)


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
    print(f"Medians of {len(_SEEDS)} tasks. `lama-first` is stopped at {_LIMIT_S} s.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        teach_rearranging(scratch)
        sorting = sorting_against_cubes(scratch)
        print(f"Sorting 20 objects: {sorting:.2f} times as long as four cubes (target 2)")
        for count in _SIZES:
            rows = [compare(count, seed, scratch) for seed in [*_SEEDS] * _REPEATS.get(count, 1)]
            medians = [statistics.median(column) for column in zip(*rows, strict=True)]
            ratios[count] = medians[0] / medians[2]
            side = "{:.2f} s, {} moves"
            line = f"{count} blocks: plan {side}; lama-first, compact {side}; full {side}"
            print(line.format(*medians), flush=True)
    print(f"4 and 10 blocks: {ratios[4]:.2f} and {ratios[10]:.2f} times the compact run (target 2)")
    print(f"100 blocks: {1 / ratios[100]:.1f} times faster than that (target 5)")
    sys.exit(sorting > 2 or max(ratios[4], ratios[10]) > 2 or ratios[100] > 1 / 5)


if __name__ == "__main__":
    main()

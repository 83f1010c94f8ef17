"""Does a task of sixty objects take longer to plan when four other tasks were shown too?"""

import json
import random
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import demo2plan
from devtools.performance import Performance
from devtools.scripts import Script, ScriptedMove, arrangement
from devtools.tasks.cases import TASKS, Json
from devtools.tasks.trials import write_case
from devtools.track_recording import write_track_log

_MOST_TIMES_AS_LONG, _MOST_MB, _RUNS = 3.0, 500, 3
_SPOTS = {"red": (-0.15, -0.03), "green": (0.0, -0.02), "blue": (0.15, -0.04)}
_CUBES = Script(
    dict.fromkeys(_SPOTS, "table"),
    _SPOTS,
    (ScriptedMove("right", "red", "blue"), ScriptedMove("right", "red", "table", (-0.1, 0.05))),
)


def questions() -> Iterator[tuple[str, list[Json], list[str]]]:
    """For each task, the objects of a scene and the clauses of a goal."""
    boxes: list[Json] = [{"name": f"c{n}", "kind": "container"} for n in range(12)]
    filled = [f"p{n} in c{n % 12}" for n in range(48)]
    lids: list[Json] = [{"name": f"l{n}", "type": "lid", "on": f"c{n}"} for n in range(12)]
    pieces: list[Json] = [{"name": f"p{n}", "type": "piece"} for n in range(36)]
    yield "lid", [*boxes, *lids, *pieces], [*filled[:36], *(f"l{n} on c{n}" for n in range(12))]
    plain: list[Json] = [{"name": f"p{n}"} for n in range(60)]
    yield "drawer", [*boxes, *plain[:48]], [*filled, *(f"c{n} is not open" for n in range(12))]
    bins: list[Json] = [{"name": own, "type": own} for own in ("dish", "bin")]
    mixed: list[Json] = [{"name": f"p{n}", "type": ("fruit", "toy")[n % 2]} for n in range(58)]
    yield "sorting", [*bins, *mixed], ["all fruit in dish", "all toys in bin"]
    yield "bridge", plain, [f"p{n} on p{n + 1} on p{n + 2} and p{n + 3}" for n in range(0, 60, 4)]
    rng, names = random.Random(0), [item["name"] for item in plain]
    start, end = arrangement(rng, names), arrangement(rng, names)
    towers: list[Json] = [{"name": name, "on": below} for name, below in start.items()]
    yield "cubes", towers, [f"{name} on {below}" for name, below in end.items()]


def main() -> None:
    is_met = True
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for task, *_ in questions():
            (folder := root / task).mkdir()
            if task in TASKS:
                write_case(TASKS[task], 0, folder)
            else:
                write_track_log(Performance(_CUBES), folder / "shown.csv")
            for workspace in (folder / "alone", root / "all"):
                demo2plan("add", folder / "shown.csv", "--name", task, "-w", workspace)
        for task, objects, clauses in questions():
            (scene := root / task / "sixty.json").write_text(json.dumps({"objects": objects}))
            question = "plan", ", ".join(clauses), "--scene", scene, "-w"
            runs = [
                (demo2plan(*question, root / task / "alone"), demo2plan(*question, root / "all"))
                for _ in range(_RUNS)
            ]
            alone_s, all_s = (statistics.median(run[n].wall_s for run in runs) for n in (0, 1))
            peak_mb = max(among.peak_mb for _, among in runs)
            print(
                f"{task}: {alone_s:.2f} s alone, {all_s:.2f} s among five, {all_s / alone_s:.2f} "
                f"times (target {_MOST_TIMES_AS_LONG:g}), {peak_mb:.0f} MB (target {_MOST_MB})",
                flush=True,
            )
            is_met &= all_s <= _MOST_TIMES_AS_LONG * alone_s and peak_mb < _MOST_MB
    sys.exit(not is_met)


if __name__ == "__main__":
    main()

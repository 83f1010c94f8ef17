"""Paper A's question: does one demonstration teach enough to build towers that it never shows?"""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks.measuring import demo2plan, measure
from devtools.performance import Performance
from devtools.robot_trials import is_built
from devtools.scripts import random_script
from devtools.track_recording import write_track_log
from planner.goals.reading import describe

_DEMOS = 12
_GOALS = ("a on b", "a on b on c on d", "a on b, c on d")


def builds(workspace: Path, goal: str) -> bool:
    usage = measure("-m", "demo2plan", "run", goal, "-w", workspace, "--json", statuses=(0, 1))
    poses = json.loads(usage.output)["final_poses"]
    wanted = {name: place.support for name, place in describe(goal, "goal").places}
    return bool(poses) and is_built(wanted, poses)


def built_from(logs: list[Path]) -> int:
    workspace = logs[0].with_name(f"{logs[0].stem}-and-{len(logs)}")
    demo2plan("add", *logs, "-w", workspace)
    return sum(map(partial(builds, workspace), _GOALS))


def _stacks_from_the_table(performance: Performance) -> bool:
    return any(m.source == "table" != m.onto for m in performance.moves)


def main() -> None:
    performances = (Performance(random_script(seed)) for seed in count(9000))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        logs = [Path(scratch, f"{number}.csv") for number in range(_DEMOS)]
        for log, shown in zip(
            logs, islice(filter(_stacks_from_the_table, performances), _DEMOS), strict=True
        ):
            write_track_log(shown, log)
        *alone, together = pool.map(built_from, [*([log] for log in logs), logs])
    print(f"From one demonstration: {sum(alone)} of {_DEMOS * len(_GOALS)} goals built")
    print(f"From all {_DEMOS}: {together} of {len(_GOALS)}")
    sys.exit(sum(alone) < 0.92 * _DEMOS * len(_GOALS) or together < len(_GOALS))


if __name__ == "__main__":
    main()

"""The robots with drawers, hinged lids, round fruit and logged places, judged from stored poses.

Lower seeds were used in development. These were not. The arguments are the first seed and a count.
"""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from demo2plan import Demo2PlanError, Project
from devtools.tasks.robot_cases import taught
from devtools.tasks.robot_scenes import TRIALS

_FIRST_SEED, _SEEDS = 5000, 7
_OPTIONS: tuple[dict[str, Any], ...] = (
    {"robot": "tiago"},
    {"robot": "tiago", "sensor_noise_mm": 2},
    {"robot": "panda"},
)


def outcome(shown: Path, kind: str, options: dict[str, Any], seed: int) -> tuple[bool, bool, bool]:
    """Whether the goal stands, whether a failure was reported, and whether there is a warning."""
    trial = TRIALS[kind](random.Random(f"{kind} {seed}"))
    with tempfile.TemporaryDirectory() as scratch:
        try:
            project = Project(shown / trial.task / "workspace")
            run = trial.run(project, Path(scratch), seed=seed, **options)
        except Demo2PlanError as error:
            print(f"{kind} {seed} {options}: {error}", flush=True)
            return False, False, False
        done = bool(run.final_poses) and trial.is_done(run)
    if run.failures or run.warnings or not (done and run.success):
        print(f"{kind} {seed} {options}, done {done}: {run} {run.warnings}", flush=True)
    return done, bool(run.failures), bool(run.warnings)


def main() -> None:
    first = int(sys.argv[1]) if sys.argv[1:] else _FIRST_SEED
    runs, counts = int(sys.argv[2]) if sys.argv[2:] else _SEEDS, []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        for task in ("drawer", "sorting"):
            taught(task, Path(scratch, task))
        for options in _OPTIONS:
            for kind in TRIALS:
                each = partial(outcome, Path(scratch), kind, options)
                outcomes = pool.map(each, range(first, first + runs))
                done, alarms, warned = map(sum, zip(*outcomes, strict=True))
                print(
                    f"{kind}, {options}: {done} of {runs} done, {alarms} with a failure report, "
                    f"{warned} with a warning",
                    flush=True,
                )
                counts.append(done)
    sys.exit(min(counts) < 0.95 * runs)


if __name__ == "__main__":
    main()

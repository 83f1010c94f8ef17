"""The robots on five tasks beyond cubes, with objects of random sizes, judged from final poses.

Lower seeds were used in development. These were not. A number as argument is the first seed.
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.planning import teach_rearranging
from demo2plan import Demo2PlanError, Project
from devtools.robot_trials import is_built, rearrangement
from devtools.tasks.robot_cases import CASES, case_of, random_fault, taught

_FIRST_SEED, _SEEDS = 5000, 20
_CUBES = "cubes"


def is_done(folder: Path, task: str, options: dict[str, Any], seed: int) -> tuple[bool, bool]:
    """Whether the goal stands, and whether a failure was reported."""
    project = Project(folder / task / "workspace")
    try:
        if task == _CUBES:
            start, goal = rearrangement(seed)
            run = project.run(str(goal), str(start), seed=seed, **options)
            done = bool(run.final_poses) and is_built(goal.on, run.final_poses)
        else:
            case = case_of(task, seed)
            scene = case.write(folder / task / f"{seed}.json")
            run = project.run(case.goal, scene, seed=seed, **options)
            done = bool(run.final_poses) and case.is_done(run.final_poses)
    except Demo2PlanError as error:
        print(f"{task} {seed} {options}: {error}", flush=True)
        return False, False
    if run.failures or not (done and run.success):
        print(f"{task} {seed} {options}, done {done}: {run}", flush=True)
    return done, bool(run.failures)


def diagnosis(folder: Path, task: str, seed: int) -> tuple[bool, bool, bool]:
    """Whether the fault is told, whether it is an offset, and whether the causes are right."""
    project, case = Project(folder / task / "workspace"), case_of(task, seed)
    plan = project.plan(case.goal, case.write(folder / task / f"{seed}.json"), buildable=True)
    expected = random_fault(case, json.loads(json.dumps(plan.to_json()))["moves"], seed)
    run = project.run(plan, faults=expected.fault, seed=seed, recover=False)
    failures = json.loads(json.dumps(run.to_json()))["failures"]
    is_told = any(map(expected.is_told_by, failures))
    has_causes = any(map(expected.has_causes, failures))
    if not (is_told and has_causes):
        print(f"{task} {seed}, {expected}: {run}", flush=True)
    return is_told, expected.offset_cm is not None, has_causes


def main() -> None:
    first = int(sys.argv[1]) if sys.argv[1:] else _FIRST_SEED
    seeds, met = range(first, first + _SEEDS), []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        folder = Path(scratch)
        for task in CASES:
            taught(task, folder / task)
        (folder / _CUBES).mkdir()
        teach_rearranging(folder / _CUBES).rename(folder / _CUBES / "workspace")

        def tally(tasks: Sequence[str], **options: Any) -> None:
            for task in tasks:
                results = list(pool.map(partial(is_done, folder, task, options), seeds))
                done, alarms = map(sum, zip(*results, strict=True))
                print(f"{task}, {options}: {done} of {_SEEDS} done, {alarms} with a failure report")
                is_target = options["robot"] == "tiago" or task == _CUBES
                met.append(not is_target or (done >= _SEEDS - 1 and alarms <= _SEEDS - done))

        tally(list(CASES), robot="tiago")
        tally([_CUBES, *CASES], robot="panda")
        tally([_CUBES, *CASES], robot="tiago", sensor_noise_mm=2)
        told = [
            result
            for number, task in enumerate(CASES, start=1)
            for result in pool.map(
                partial(diagnosis, folder, task), (s + 100 * number for s in seeds)
            )
        ]
    named = sum(is_told for is_told, *_ in told)
    print(f"Faults named by condition and step: {named} of {len(told)} (target 95)")
    for is_offset, kind in ((True, "Offsets with the right causes"), (False, "Others with none")):
        right = [has_causes for _, offset, has_causes in told if offset == is_offset]
        print(f"{kind}: {sum(right)} of {len(right)}")
        met.append(sum(right) >= 0.95 * len(right))
    sys.exit(not all(met) or named < 0.95 * len(told))


if __name__ == "__main__":
    main()

"""Whether practice finds a robot's hidden weakness, and spares it failed steps on new tasks.

Lower seeds were used in development. These were not. The arguments are the first seed and how many
robots there are of each sort.
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

from demo2plan import Project
from devtools.weak_robots import Defect, WeakRobot, new_task, random_defect, teach
from planner.experience.competence import Competence

_FIRST_SEED, _ROBOTS = 3000, 20
_PRACTICE, _TASKS, _MISHAPS = 50, 5, 0.05
_WAYS = ("plain retrying", "another way within a run", "experience")


def with_a_flaw(seed: int) -> Counter[str]:
    defect, found = random_defect(seed), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        project, robot = teach(defect, Path(scratch)), WeakRobot(defect)
        rules = project.practise(_PRACTICE, robot=robot, seed=seed, jobs=1).rules
        print(f"{seed} {defect}: {' '.join(map(str, rules))}", flush=True)
        found["named"] = any(map(defect.is_named_by, rules))
        found["other rules"] = len(rules) - found["named"]
        # Every run adds to the experience, so the way that uses it goes first.
        found += _on_new_tasks(project, defect, seed, _WAYS[2])
        found += _on_new_tasks(project, defect, seed, _WAYS[1])
        with patch.object(Competence, "after", lambda competence, _: competence):
            found += _on_new_tasks(project, defect, seed, _WAYS[0])
    return found


def _on_new_tasks(project: Project, defect: Defect, seed: int, way: str) -> Counter[str]:
    found = Counter[str]()
    for number in range(_TASKS):
        case = new_task(defect, _TASKS * seed + number)
        scene = case.write(project.workspace.with_name("scene.json"))
        run = project.run(case.goal, scene, robot=WeakRobot(defect), experience=way == _WAYS[2])
        found[f"failures {way}"] += len(run.failures)
        found[f"done {way}"] += bool(run.final_poses) and case.is_done(run.final_poses)
        if way == _WAYS[2] and (run.failures or not run.success):
            print(f"  {seed}, task {number}: {run}", flush=True)
    return found


def false_rules(seed: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        project, robot = teach(random_defect(seed), Path(scratch)), WeakRobot(None, _MISHAPS, seed)
        rules = project.practise(_PRACTICE, robot=robot, seed=seed, jobs=1).rules
    for rule in rules:
        print(f"{seed}, with no flaw: {rule}", flush=True)
    return len(rules)


def main() -> None:
    first, robots = (*map(int, sys.argv[1:]), *(_FIRST_SEED, _ROBOTS)[len(sys.argv) - 1 :])
    with ProcessPoolExecutor(2) as pool:
        found = sum(pool.map(with_a_flaw, range(first, first + robots)), Counter[str]())
        false = sum(pool.map(false_rules, range(first + robots, first + 2 * robots)))
    print(f"Weakness named: {found['named']} of {robots} (target 90%)")
    print(f"Further rules of those robots: {found['other rules']}")
    for way in _WAYS:
        failures, done = found[f"failures {way}"], found[f"done {way}"]
        print(f"With {way}: {failures} failed steps; {done} of {robots * _TASKS} tasks done")
    cut = 1 - found[f"failures {_WAYS[2]}"] / found[f"failures {_WAYS[0]}"]
    print(f"Failed steps are cut by {cut:.0%} (target 80%)")
    print(f"False rules of {robots} robots with {_MISHAPS:.0%} random failures: {false} (target 1)")
    sys.exit(found["named"] < 0.9 * robots or cut < 0.8 or false > 1)


if __name__ == "__main__":
    main()

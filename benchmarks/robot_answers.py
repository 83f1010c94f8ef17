"""Generated questions about generated runs, each answer held against the run's stored poses.

Lower seeds were used in development. These were not. A number as argument is the first seed.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.planning import teach_rearranging
from demo2plan import Project
from devtools.questions import CUBES, TASKS, checks_of, generated_run
from devtools.tasks.robot_cases import taught

_FIRST_SEED, _CUBE_RUNS, _OTHER_RUNS = 8000, 50, 4


def main() -> None:
    first, asked, wrong = int(sys.argv[1]) if sys.argv[1:] else _FIRST_SEED, 0, 0
    falls = 0
    for task in TASKS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            project = Project(teach_rearranging(folder) if task == CUBES else taught(task, folder))
            for seed in range(first, first + (_CUBE_RUNS if task == CUBES else _OTHER_RUNS)):
                run = generated_run(project, task, seed, folder)
                checks = list(checks_of(run, seed))
                for fault in filter(None, (check.fault_in(project) for check in checks)):
                    print(f"{task} {seed} {run.robot} {run.faults}: {fault}", flush=True)
                    wrong += 1
                asked += len(checks)
                falls += sum(check.did and " fall" in check.question for check in checks)
                shutil.rmtree(project.workspace / "runs")
        print(f"With {task}: {asked - wrong} of {asked} answers agree with the poses.", flush=True)
    print(f"{falls} of the questions were about a fall that the poses show.")
    sys.exit(wrong > 0.01 * asked)


if __name__ == "__main__":
    main()

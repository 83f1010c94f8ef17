"""Both robots lay two places with new objects after one was shown, judged from the final poses.

The argument, if any, is a track log to learn from in place of the scripted one.
"""

import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from demo2plan import Demo2PlanError, Project
from devtools.tasks.demonstrator import Demonstrator
from devtools.tasks.table_laying import is_laid, show_one_place, two_places

_SEEDS, _TARGET = range(5000, 5020), 19


def is_done(folder: Path, robot: str, seed: int) -> bool:
    case = two_places(seed)
    try:
        scene = case.write(folder / f"{robot}{seed}.json")
        run = Project(folder / "workspace").run("@shown", scene, seed=seed, robot=robot)
    except Demo2PlanError as error:
        print(f"{robot} {seed}: {error}", flush=True)
        return False
    done = bool(run.final_poses) and is_laid(case, run.final_poses)
    if run.failures or not (done and run.success):
        print(f"{robot} {seed}, done {done}: {run}", flush=True)
    return done


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        folder, hand = Path(scratch), Demonstrator(random.Random(0))
        show_one_place(hand)
        log = sys.argv[1] if sys.argv[1:] else hand.write(folder / "shown.csv")
        Project(folder / "workspace").add(log, name="shown")
        done = {r: sum(pool.map(partial(is_done, folder, r), _SEEDS)) for r in ("tiago", "panda")}
    for robot, count in done.items():
        print(f"{robot}: {count} of {len(_SEEDS)} tables laid (target {_TARGET})")
    sys.exit(min(done.values()) < _TARGET)


if __name__ == "__main__":
    main()

"""Kill `add`, `correct` and `remove` at random moments, and see how the workspace opens."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.measuring import demo2plan
from devtools.performance import Performance
from devtools.scripts import random_script
from devtools.track_recording import write_track_log

_KILLS = 50


def state_of(workspace: Path) -> object:
    demos = json.loads(demo2plan("demos", "-w", workspace, "--json").output)
    return demos, (workspace / "domain.pddl").read_text()


def killed(
    arguments: tuple[object, ...], workspace: Path, after_s: float, *, in_the_change: bool
) -> None:
    """A command mostly spends its time starting, so half of the delays count from its change."""
    command = [sys.executable, "-m", "demo2plan", *map(str, arguments), "-w", str(workspace)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while in_the_change and process.poll() is None and not (workspace / ".changing").exists():
            time.sleep(0.0005)
        time.sleep(after_s)
        process.kill()


def main() -> None:
    random, is_met = Random(0), True
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        *logs, new_log = (scratch / f"{seed}.csv" for seed in range(4))
        for seed, log in enumerate([*logs, new_log]):
            write_track_log(Performance(random_script(seed)), log)
        demo2plan("add", *logs, "-w", scratch / "old")
        old = state_of(scratch / "old")
        for command in (("add", new_log), ("correct", "1", "--move", 1, "--drop"), ("remove", "2")):
            copy = shutil.copytree(scratch / "old", scratch / command[0])
            whole_s = demo2plan(*command, "-w", copy).wall_s
            new = state_of(copy)
            found = Counter[str]()
            for number in range(_KILLS):
                copy = shutil.copytree(scratch / "old", scratch / f"{command[0]}-{number}")
                is_aimed = number % 2 == 0
                killed(
                    command,
                    copy,
                    random.uniform(0, 0.08 if is_aimed else whole_s),
                    in_the_change=is_aimed,
                )
                found["in the middle of the change"] += (copy / ".changing").exists()
                state = state_of(copy)
                found["old" if state == old else "new" if state == new else "neither"] += 1
            print(f"{command[0]}: {_KILLS} kills, {dict(found)}", flush=True)
            is_met &= not found["neither"]
    sys.exit(not is_met)


if __name__ == "__main__":
    main()

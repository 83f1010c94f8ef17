"""Adding a demonstration to a workspace of 200, against adding it to an empty one."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import demo2plan
from devtools.performance import Performance
from devtools.scripts import random_script
from devtools.track_recording import write_track_log

_DEMOS, _ROUNDS = 200, 7


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        *logs, new = (scratch / f"{seed}.csv" for seed in range(_DEMOS + 1))
        for seed, log in enumerate([*logs, new]):
            write_track_log(Performance(random_script(seed)), log)
        demo2plan("add", *logs, "--keep", "-w", scratch / "full")
        # With the sources gone, reading one would fail.
        for source in scratch.glob("full/demos/*/source.*"):
            source.unlink()
        # A track log is the hard case: a video's own seconds would hide the workspace's.
        pairs = []
        for number in range(_ROUNDS):
            full = shutil.copytree(scratch / "full", scratch / f"full-{number}")
            spaces = (full, scratch / f"empty-{number}")
            pairs.append([demo2plan("add", new, "-w", space).wall_s for space in spaces])
    full_s, empty_s = map(statistics.median, zip(*pairs, strict=True))
    print(f"add to {_DEMOS}: {full_s:.2f} s, {full_s / empty_s:.2f} times to none (target 2)")
    sys.exit(full_s > 2 * empty_s)


if __name__ == "__main__":
    main()

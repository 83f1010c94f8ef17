"""The whole `run` command on four cubes, with and without a video, in turns."""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import demo2plan
from benchmarks.planning import teach_rearranging

_GOAL = "red on green on blue on yellow"
_ROUNDS, _MOST_RATIO = 3, 4


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = ("run", _GOAL, "-w", teach_rearranging(Path(scratch)))
        video = ("--video", Path(scratch, "run.mp4"))
        ways = {
            "unfilmed": (),
            "filmed": video,
            "filmed at 1080p": (*video, "--video-size", "1080p"),
        }
        rounds = [[demo2plan(*command, *o).wall_s for o in ways.values()] for _ in range(_ROUNDS)]
    times_s = list(map(statistics.median, zip(*rounds, strict=True)))
    for name, time_s in zip(ways, times_s, strict=True):
        print(f"{name}: {time_s:.1f} s, {time_s / times_s[0]:.1f} times")
    sys.exit(times_s[1] > _MOST_RATIO * times_s[0])


if __name__ == "__main__":
    main()

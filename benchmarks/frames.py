"""Does a log give the same moves in any frame and unit? Name the first seed and how many."""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from demo_capture.track_log.options import LogOptions
from devtools.turned_logs import random_frame, what_is_read, write_clean_log, write_turned
from world_model.errors import InputError

_UNITS = {1: "m", 100: "cm", 1000: "mm"}


def outcome(seed: int, folder: Path) -> str:
    clean, frame = write_clean_log(seed, folder), random_frame(random.Random(f"frame {seed}"))
    truth, turned = what_is_read(clean), write_turned(clean, frame, folder / "turned.csv")
    try:
        read, verdict = what_is_read(turned), "read"
    except InputError as error:
        print(f"{seed}: {error}")
        told = LogOptions(
            up=",".join(map(str, frame.axes[:, 2])), units=_UNITS[int(frame.units_per_m)]
        )
        read, verdict = what_is_read(turned, told), "refused, and then with the options read"
    if read != truth:
        print(f"{seed}: {sorted({*read} - {*truth})} for {sorted({*truth} - {*read})}")
    return f"{verdict} {'rightly' if read == truth else 'wrongly'}"


def main() -> None:
    first, count = map(int, sys.argv[1:] or (20_000, 300))
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(Counter(outcome(seed, Path(scratch)) for seed in range(first, first + count))))


if __name__ == "__main__":
    main()

"""Is each task learned from one synthetic log, at random speeds, rates, noise and tilts?

Lower seeds were used in development. Give a first seed and a count to try others.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from devtools.tasks.cases import TASKS
from devtools.tasks.trials import what_went_wrong

_FIRST_SEED, _COUNT, _TARGET = 10_000, 50, 0.95


def trial(name: str, seed: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        fault = what_went_wrong(TASKS[name], seed, Path(scratch))
    if fault:
        print(f"{name}, seed {seed}:\n{fault}", flush=True)
    return fault is None


def main() -> None:
    first, count = map(int, sys.argv[1:3]) if sys.argv[2:] else (_FIRST_SEED, _COUNT)
    shares = []
    with ProcessPoolExecutor(2) as pool:
        for name in sys.argv[3:] or TASKS:
            right = sum(pool.map(trial, [name] * count, range(first, first + count)))
            print(f"{name}: {right} of {count} (target {_TARGET:.0%})", flush=True)
            shares.append(right / count)
    sys.exit(min(shares) < _TARGET)


if __name__ == "__main__":
    main()

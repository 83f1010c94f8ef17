"""Are the plans of random tasks with sizes possible, and is each "no plan" true?

Lower seeds were used in development. Give a first seed and a count to try others.
"""

import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from devtools.tasks.sized_tasks import REPERTOIRES, Verdict, taught, verdict_on

_FIRST_SEED, _COUNT = 100_000, 1000


def trials(repertoire: str, seeds: range) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as scratch:
        project, verdicts = taught(Path(scratch), repertoire), []
        for seed in seeds:
            verdicts.append(verdict := verdict_on(project, repertoire, seed, Path(scratch)))
            if verdict.fault or verdict.status == "timeout":
                print(f"{repertoire}, seed {seed}: {verdict.fault or 'out of time'}", flush=True)
    return verdicts


def main() -> None:
    first, count = map(int, sys.argv[1:3]) if sys.argv[2:] else (_FIRST_SEED, _COUNT)
    shares = [range(first + n, first + count, len(REPERTOIRES)) for n in range(len(REPERTOIRES))]
    with ProcessPoolExecutor(2) as pool:
        verdicts = [v for own in pool.map(trials, REPERTOIRES, shares) for v in own]
    statuses = Counter(verdict.status for verdict in verdicts)
    wrong = Counter(verdict.status for verdict in verdicts if verdict.fault)
    print(f"{statuses['solved']} plans, of which {wrong['solved']} are impossible (target 0)")
    print(
        f"{statuses['unsolvable']} with no plan, of which {wrong['unsolvable']} have one "
        f"(target 0); {sum(verdict.is_physical for verdict in verdicts)} give sizes as the reason"
    )
    print(f"{statuses['timeout']} out of time (target 0)")
    sys.exit(bool(wrong or statuses["timeout"]))


if __name__ == "__main__":
    main()

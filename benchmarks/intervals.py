"""Do the 90% intervals hold the true chance, on made-up tasks of 50 to 2,000 trials?

Seeds under 1,000 were used in development. These were not.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from devtools.chancy_tasks import ChancyTask
from devtools.made_up_tasks import write_table
from explainer.causal.intervals import chances_of
from explainer.causal.learning import learn
from explainer.causal.trials_file import read_trials

_SIZES = (50, 120, 300, 800, 2000)
_FIRST_SEED, _TASKS_EACH, _CASES = 1000, 10, 500
_TARGET = (0.85, 0.97)


def coverage(seed: int, count: int) -> tuple[float, float]:
    """The share of new cases that are covered, and the intervals' mean width."""
    task = ChancyTask(seed)
    with tempfile.TemporaryDirectory() as scratch:
        table = write_table(task.table(count, 0)[0], Path(scratch, "trials.csv"))
        model = learn(read_trials(table, ["ok"]))
    rows, truth = task.table(_CASES, 1)
    settings = np.column_stack([c.code(np.array([r[c.name] for r in rows])) for c in model.columns])
    low, high = np.array([(c.low, c.high) for c in chances_of(model, settings, model.method)]).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))


def main() -> None:
    shares = []
    with ProcessPoolExecutor(2) as pool:
        for number, count in enumerate(_SIZES):
            seeds = _FIRST_SEED + number * _TASKS_EACH + np.arange(_TASKS_EACH)
            covered, widths = np.array(
                list(pool.map(coverage, seeds.tolist(), [count] * len(seeds)))
            ).T
            shares.append(covered.mean())
            print(
                f"{count} trials: {covered.mean():.1%} covered (worst task {covered.min():.0%}), "
                f"{100 * widths.mean():.0f} points wide",
                flush=True,
            )
    print(f"In all: {np.mean(shares):.1%} (target {_TARGET[0]:.0%} to {_TARGET[1]:.0%})")
    sys.exit(not _TARGET[0] <= np.mean(shares) <= _TARGET[1])


if __name__ == "__main__":
    main()

"""The gates against scikit-learn's gradient boosting and MLP, on the same held-out trials.

Each is given the true causes, and is judged by its log loss over five folds. The gates have four
shapes to choose from, and so do the peers.
"""

import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neural_network import MLPClassifier

from devtools.made_up_tasks import TASKS, write_table
from explainer.causal.boosting import booster
from explainer.causal.causes import best_fit
from explainer.causal.columns import features_of
from explainer.causal.evidence import Evidence, log_losses
from explainer.causal.trials_file import read_trials

_TRIALS, _SEED = 1000, 300
_NAMES = ("gates", "boosting", "MLP")


def losses(name: str) -> list[float]:
    warnings.simplefilter("ignore", ConvergenceWarning)
    task, outcomes = TASKS[name], list(TASKS[name].rules)
    with tempfile.TemporaryDirectory() as scratch:
        table = write_table(task.table(_TRIALS, _SEED), Path(scratch, "trials.csv"))
        trials = read_trials(table, outcomes)
    causes = [n for n, column in enumerate(trials.columns) if column.name in task.causes]
    evidence = Evidence(trials.columns, trials.settings, trials.successes[:, -1])
    features = features_of([trials.columns[n] for n in causes], trials.settings[:, causes])
    peers = (
        [booster().set_params(max_depth=d, max_iter=n) for d in (4, 6) for n in (60, 120)],
        [
            MLPClassifier(sizes, alpha=alpha, solver="lbfgs", max_iter=200, random_state=0)
            for sizes in ((32,), (16, 16))
            for alpha in (0.1, 1)
        ],
    )

    def loss(peer: object) -> float:
        folds = PredefinedSplit(evidence.folds)
        chances = cross_val_predict(
            peer, features, evidence.successes, cv=folds, method="predict_proba"
        )
        return float(log_losses(evidence.successes, chances[:, 1]).mean())

    return [best_fit(evidence, causes).loss / _TRIALS, *(min(map(loss, kind)) for kind in peers)]


def main() -> None:
    with ProcessPoolExecutor(2) as pool:
        table = np.array(list(pool.map(losses, TASKS)))
    for name, row in zip(TASKS, table, strict=True):
        print(f"{name}: " + ", ".join(f"{n} {x:.3f}" for n, x in zip(_NAMES, row, strict=True)))
    wins = np.bincount(table.argmin(axis=1), minlength=len(_NAMES))
    for name, count, mean in zip(_NAMES, wins, table.mean(axis=0), strict=True):
        print(f"{name}: best in {count} of {len(table)}, with a mean log loss of {mean:.3f}")
    sys.exit(bool(table.mean(axis=0).argmin()))


if __name__ == "__main__":
    main()

"""Rules learned from 2,000 raw rows of random controllers, judged on 20,000 new rows.

The peer is scikit-learn's decision tree on the same rows. Seeds below 1,000 were used in
development. Numbers as arguments are the first seed and how many.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from demo2plan import Project
from devtools.made_up_tasks import write_table
from devtools.random_controllers import Columns, column_of, holds_in, random_controller, random_rows

_FIRST_SEED, _COUNT = 1000, 20
_ROWS, _NEW_ROWS, _LEAST_AGREEMENT = 2000, 20_000, 0.99


def one_hot(rows: Columns) -> tuple[list[str], NDArray[np.float64]]:
    pairs = [
        (name, part)
        for name, column in rows.items()
        for part in (
            [column == v for v in np.unique(column)] if column.dtype.kind == "U" else [column]
        )
    ]
    return [name for name, _ in pairs], np.column_stack([part for _, part in pairs])


def scores(seed: int, folder: Path) -> tuple[float, bool, float, bool, float]:
    """Agreement of the worst action's rule and any idle column, ours and the peer's; our time."""
    controller = random_controller(seed)
    rows, new = random_rows(seed, _ROWS), random_rows(seed + 10**6, _NEW_ROWS)
    log, truth = write_table(controller.table(rows), folder / "log.csv"), controller.actions(new)
    actions, started_s = np.unique(controller.actions(rows)), time.process_time()
    rules = [Project(folder).ask(f"When do you {a}?", log=log).clauses or () for a in actions]
    each_s = (time.process_time() - started_s) / len(actions)
    ours = min(
        np.mean(holds_in(r, new) == (truth == a)) for a, r in zip(actions, rules, strict=True)
    )
    named = {column_of(name) for rule in rules for clause in rule for name in clause}
    names, features = one_hot(rows)
    tree = DecisionTreeClassifier(random_state=0).fit(features, controller.actions(rows))
    guessed = tree.predict(one_hot(new)[1])
    theirs = min(np.mean((guessed == action) == (truth == action)) for action in actions)
    split_on = {names[feature] for feature in tree.tree_.feature if feature >= 0}
    if ours < _LEAST_AGREEMENT or named - controller.columns:
        print(f"{seed}: {ours:.1%}, idle: {sorted(named - controller.columns)}", flush=True)
    idle, their_idle = (bool(used - controller.columns) for used in (named, split_on))
    return float(ours), idle, float(theirs), their_idle, each_s


def main() -> None:
    first, count = map(int, sys.argv[1:3]) if sys.argv[2:] else (_FIRST_SEED, _COUNT)
    with tempfile.TemporaryDirectory() as scratch:
        table = np.array([scores(seed, Path(scratch)) for seed in range(first, first + count)])
    for name, (agreement, idle) in (("ask", table.T[:2]), ("The tree", table.T[2:4])):
        print(
            f"{name}: {agreement.mean():.2%} on average, {agreement.min():.2%} at worst; "
            f"{idle.sum():.0f} of {count} name an idle column"
        )
    print(f"An answer takes {table[:, 4].mean():.2f} CPU s, and {table[:, 4].max():.2f} at most")
    sys.exit(bool(table[:, 0].min() < _LEAST_AGREEMENT or table[:, 1].any()))


if __name__ == "__main__":
    main()

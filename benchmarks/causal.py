"""Do causal models find the true causes, and do their corrections prevent failures?

Seeds under 100 were used in development. These were not.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.causal_commands import explained, learned, rows_of, simulated
from devtools.made_up_tasks import TASKS, write_table
from executor.trials.batches import outcomes_of
from executor.trials.experiments import EXPERIMENTS, Stacking
from world_model.placements import AWAY, DROP, RIGHT

_SEEDS, _TEST_SEED = range(100, 105), 200
_TRIALS = {name: 5000 if name in ("stack-2", "stack-3") else 2000 for name in EXPERIMENTS}
_CASES = {"stack-1": 1000, "stack-3": 400}
_LEAST_PREVENTED = {"stack-1": 0.98, "stack-3": 0.97}
_SPANS_CM = {RIGHT: 6, AWAY: 6, DROP: 9.6}
_INTERVENTIONS = 1000


def true_causes(name: str, table: Path) -> set[str]:
    """The columns that, drawn anew with all else kept, ever make a successful trial fail."""
    experiment, random = EXPERIMENTS[name], Random(0)
    good = [row for row in rows_of(table) if row[experiment.outcomes[-1]] == "1"]
    found = set()
    for column in experiment.draw(random):
        changed = (
            {**random.choice(good), column: experiment.draw(random)[column]}
            for _ in range(_INTERVENTIONS)
        )
        batches = zip(*[changed] * 100, strict=True)
        if any(not all(map(all, outcomes_of(experiment, batch))) for batch in batches):
            found.add(column)
    return found


def causes_found(folder: Path, name: str) -> bool:
    tables = [simulated(folder, name, _TRIALS[name], seed) for seed in _SEEDS]
    outcomes, truth = EXPERIMENTS[name].outcomes, true_causes(name, tables[0])
    found = [set(learned(table, outcomes)["causes"][outcomes[-1]]) for table in tables]
    missed = [sorted(truth - causes) for causes in found if truth - causes]
    false = [sorted(causes - truth) for causes in found if causes - truth]
    print(
        f"{name}: {len(truth)} true causes; in {len(found)} tables missed {missed}, false {false}"
    )
    return not (missed or false)


def prevents(folder: Path, name: str, method: str) -> bool:
    experiment, test = EXPERIMENTS[name], simulated(folder, name, _CASES[name], _TEST_SEED)
    assert isinstance(experiment, Stacking)
    rows = rows_of(test)
    failed = np.array([row[experiment.outcomes[-1]] == "0" for row in rows])
    columns = [column for column in rows[0] if column[:-2] in _SPANS_CM]
    spans_cm = np.array([_SPANS_CM[column[:-2]] for column in columns])
    is_sideways = np.array([not column.startswith(DROP) for column in columns])
    given = np.array([[float(row[column]) for column in columns] for row in rows])
    to_centre = (abs(given) / spans_cm)[failed][:, is_sideways].sum()
    figures = []
    for seed in _SEEDS:
        cases = explained(simulated(folder, name, _TRIALS[name], seed), test, "--method", method)
        corrected = [case["corrected"] for case in cases]
        stands = np.array([outcomes[-1] for outcomes in outcomes_of(experiment, corrected)])
        moved = abs([[c[column] for column in columns] for c in corrected] - given) / spans_cm
        needless = moved[~failed].any(axis=1).mean()
        figures.append((stands[failed].mean(), moved[failed].sum() / to_centre, needless))
    prevented, distance, needless = np.mean(figures, axis=0)
    print(
        f"{name}, {method}: of {failed.sum()} failures {prevented:.1%} prevented "
        f"(worst table {min(figures)[0]:.1%}), at {distance:.2f} of centring's distance "
        f"(worst {max(f[1] for f in figures):.2f}); of {(~failed).sum()} successes "
        f"{needless:.0%} corrected needlessly"
    )
    return method == "binned" or bool(prevented >= _LEAST_PREVENTED[name] and distance <= 0.7)


def handles_made_up(folder: Path, name: str) -> bool:
    task, stem, outcomes = TASKS[name], name.replace(" ", "-"), list(TASKS[name].rules)
    failures = [row for row in task.table(600, _TEST_SEED, 0) if not row[outcomes[-1]]]
    test, exact, prevented = write_table(failures, folder / f"{stem}.csv"), 0, []
    for seed in _SEEDS[:3]:
        table = write_table(task.table(2000, seed), folder / f"{stem}-{seed}.csv")
        result = learned(table, outcomes, *(("--fixed", *task.fixed) if task.fixed else ()))
        exact += set(result["causes"][outcomes[-1]]) == set(task.causes)
        prevented.append(np.mean([task.succeeds(c["corrected"]) for c in explained(table, test)]))
    print(f"{name}: causes exact in {exact} of 3 tables; at worst {min(prevented):.1%} prevented")
    return exact == 3 and bool(min(prevented) >= 0.97)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(2) as pool:
        folder = Path(scratch)
        met = list(pool.map(partial(causes_found, folder), EXPERIMENTS))
        for method in ("smooth", "binned"):
            met += pool.map(partial(prevents, folder, method=method), _CASES)
        met += pool.map(partial(handles_made_up, folder), TASKS)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()

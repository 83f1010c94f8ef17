"""Learning curves with and without a prior: first stack to second, and plate to bowl.

Only the new task's last outcome is judged, on trials that got as far as it.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.causal_commands import learned, rows_of, simulated
from demo2plan.workspace.models import load_model
from demo2plan.workspace.store import Workspace
from executor.trials.experiments import EXPERIMENTS
from explainer.causal.cases_file import read_cases
from explainer.causal.evidence import log_losses

_TRANSFERS = (("stack-1", "stack-2"), ("sphere-plate", "sphere-bowl"))
_SIZES, _SEEDS = (40, 150, 2000), range(100, 120)


def scores(source: Path, test: Path, task: str, size: int, seed: int) -> list[tuple[float, float]]:
    """Accuracy and log loss, without the prior and with it."""
    outcomes, table = EXPERIMENTS[task].outcomes, simulated(test.parent, task, size, seed)
    results = np.array([[row[name] == "1" for name in outcomes] for row in rows_of(test)])
    reached = results[:, :-1].all(axis=1)
    successes, found = results[reached, -1].astype(float), []
    for options in ((), ("--prior", source.stem)):
        learned(table, outcomes, *options)
        model = load_model(Workspace(table.parent), table.stem)
        settings = np.array([case.setting for case in read_cases(model, test, {})])[reached]
        chances = model.chance(model.mechanisms[-1], settings, model.method)
        found.append((np.mean((chances > 0.5) == successes), log_losses(successes, chances).mean()))
    return found


def main() -> None:
    met = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        for old, new in _TRANSFERS:
            source = simulated(Path(scratch), old, 2000, 300)
            learned(source, EXPERIMENTS[old].outcomes)
            test = simulated(Path(scratch), new, 3000, 200)
            for size in _SIZES:
                found = np.array(list(pool.map(partial(scores, source, test, new, size), _SEEDS)))
                (alone, alone_loss), (helped, helped_loss) = found.mean(axis=0)
                gains = found[:, 1, 0] - found[:, 0, 0]
                error = 2 * gains.std(ddof=1) / np.sqrt(len(gains))
                print(
                    f"{old} to {new}, {size} trials: accuracy {alone:.1%} alone and {helped:.1%} "
                    f"with the prior ({100 * gains.mean():+.1f} ± {100 * error:.1f} points); "
                    f"log loss {alone_loss:.3f} and {helped_loss:.3f}",
                    flush=True,
                )
                met.append(gains.mean() > error if size == _SIZES[0] else gains.mean() >= -error)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()

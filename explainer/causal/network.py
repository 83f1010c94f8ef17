"""The Bayesian network's structure and tables, by pyAgrum. Variables go by number until saved."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyagrum

from explainer.causal.bins import Indices
from explainer.causal.columns import Floats

_SMOOTHING = 0.1
"""The successes, and the failures, that each row of a table starts with."""
_MOST_PARENTS = 6
_MOST_FOR_STRUCTURE = 50_000


def learn_arcs(places: Indices, sizes: Sequence[int], inputs: int) -> set[tuple[int, int]]:
    """By hill climbing. The variables after the first `inputs` are outcomes, in time order.

    Without that order, arcs come out reversed.
    """
    rows = np.random.default_rng(0).permutation(len(places))[:_MOST_FOR_STRUCTURE]
    with _learner(places[rows], _unconnected(sizes)) as learner:
        learner.useGreedyHillClimbing().useScoreBDeu().setMaxIndegree(_MOST_PARENTS)
        learner.setSliceOrder([list(range(inputs)), *([n] for n in range(inputs, len(sizes)))])
        return set(learner.learnDAG().arcs())


def learn_table(
    places: Indices, sizes: Sequence[int], successes: Floats, weights: Floats
) -> Floats:
    """The chance of success, with an axis for each cause. A success may be a fraction."""
    network, outcome = _unconnected([*sizes, 2]), len(sizes)
    # pyAgrum's arrays have the parent that was added last as their first axis.
    for cause in reversed(range(outcome)):
        network.addArc(cause, outcome)
    records = np.vstack([np.insert(places, outcome, value, axis=1) for value in (0, 1)])
    distinct, which = np.unique(records, axis=0, return_inverse=True)
    counts = np.bincount(which, np.concatenate([1 - successes, successes]) * np.tile(weights, 2))
    with _learner(distinct, network) as learner:
        for record, count in enumerate(counts):
            learner.setRecordWeight(record, count)
        learner.useSmoothingPrior(_SMOOTHING).fitParameters(network, False)
    return np.array(network.cpt(outcome).toarray()).reshape([*map(_room, sizes), 2])[
        (*map(slice, sizes), 1)
    ]


def _unconnected(sizes: Sequence[int]) -> Any:
    network = pyagrum.BayesNet()
    for number, size in enumerate(sizes):
        network.add(f"v{number}", _room(size))
    return network


def _room(size: int) -> int:
    """pyAgrum takes no variable with one value."""
    return max(size, 2)


@contextmanager
def _learner(places: Indices, network: Any) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trials.csv")
        header = ",".join(f"v{number}" for number in range(places.shape[1]))
        np.savetxt(path, places, fmt="%d", delimiter=",", header=header, comments="")
        learner = pyagrum.BNLearner(str(path), network)
        learner.setNumberOfThreads(1)
        yield learner

"""For few predicates: every prime implicant, and a chart of the targets that each covers."""

import numpy as np

from explainer.policy.covers.clauses import Clause, Counts, Cover, Truths, literals_of
from explainer.policy.covers.set_cover import cheapest_picks, good_picks

MAX_PREDICATES = 12
_EITHER = 2
_MOST_CELLS = 20_000_000
_ALWAYS_PROVEN_PREDICATES, _PROVABLE_CELLS = 8, 5000
"""With more predicates and a larger chart that cannot be reduced, the proof can take seconds."""


def prime_cover(targets: Truths, others: Truths, seconds: float) -> Cover | None:
    """None if the chart of implicants and targets would be too large."""
    primes = _prime_implicants(targets, others)
    if len(primes) * len(targets) > _MOST_CELLS:
        return None
    chart = primes.astype(np.float32) @ (~literals_of(targets)).T.astype(np.float32) == 0
    lengths = primes.sum(axis=1)
    chosen, rows, columns = _reduced(chart, lengths)
    core, is_proven = chart[np.ix_(rows, columns)], not len(columns)
    if not is_proven:
        picks = good_picks(core, lengths[rows])
        if core.size <= _PROVABLE_CELLS or targets.shape[1] <= _ALWAYS_PROVEN_PREDICATES:
            picks, is_proven = cheapest_picks(core, lengths[rows], picks, seconds)
        chosen += rows[picks].tolist()
    clauses: list[Clause] = [tuple(np.flatnonzero(primes[n]).tolist()) for n in chosen]
    return Cover(tuple(clauses), is_proven)


def _prime_implicants(targets: Truths, others: Truths) -> Truths:
    """By implicant and literal. All 3^n clauses are weighed at once, an axis for each predicate."""
    is_valid = ~_touched(others)
    is_prime = is_valid & _touched(targets)
    for axis in range(is_valid.ndim):
        np.moveaxis(is_prime, axis, 0)[:_EITHER] &= ~np.moveaxis(is_valid, axis, 0)[_EITHER]
    values = np.argwhere(is_prime)
    return np.stack([values == 1, values == 0], axis=2).reshape(len(values), -1)


def _touched(states: Truths) -> Truths:
    """For each clause, whether it is true of any of the states."""
    cube = np.zeros((2,) * states.shape[1], dtype=bool)
    cube[tuple(states.T.astype(int))] = True
    for axis in range(cube.ndim):
        cube = np.concatenate([cube, cube.any(axis=axis, keepdims=True)], axis=axis)
    return cube


def _reduced(chart: Truths, lengths: Counts) -> tuple[list[int], Counts, Counts]:
    """The essential implicants, and the implicants and targets that are still in question."""
    rows, columns = np.argsort(lengths, kind="stable"), np.arange(chart.shape[1])
    chosen, size = list[int](), None
    while len(columns) and size != (size := (len(rows), len(columns))):
        core = chart[np.ix_(rows, columns)]
        is_essential = core[:, core.sum(axis=0) == 1].any(axis=1)
        chosen += rows[is_essential].tolist()
        columns = columns[~core[is_essential].any(axis=0)]
        rows = rows[chart[np.ix_(rows, columns)].any(axis=1)]
        if len(columns) and max(len(rows), len(columns)) <= 1500:
            within = _is_subset(chart[np.ix_(rows, columns)])
            no_longer = lengths[rows] <= lengths[rows, None]
            rows = rows[~_is_outdone(within & no_longer)]
            columns = columns[~_is_outdone(_is_subset(chart[np.ix_(rows, columns)].T).T)]
    return chosen, rows, columns


def _is_subset(sets: Truths) -> Truths:
    members = sets.astype(np.float32)
    return members @ members.T == members.sum(axis=1, keepdims=True)


def _is_outdone(yields_to: Truths) -> Truths:
    """Of two that yield to each other, the first stays."""
    return (yields_to & (~yields_to.T | np.tri(len(yields_to), k=-1, dtype=bool))).any(axis=1)

"""For few predicates: every prime implicant, and the cheapest set by integer programming."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from explainer.policy.covers.clauses import Clause, Counts, Cover, Truths, literals_of

MOST_PREDICATES = 12
_EITHER = 2
_MOST_CELLS = 20_000_000
_PROVABLE_CELLS = 40_000
"""Of a chart that cannot be reduced. Past this, the proof takes seconds."""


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
        picks = _greedy(core, lengths[rows])
        if core.size <= _PROVABLE_CELLS:
            picks, is_proven = _cheapest(core, lengths[rows], picks, seconds)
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


def _greedy(chart: Truths, lengths: Counts) -> list[int]:
    """Targets that few implicants cover count for more."""
    cells, picks = chart.astype(np.float32), []
    worths = 1 / cells.sum(axis=0)
    gains = cells @ worths
    while worths.any():
        picks.append(int(np.argmax(gains - 1e-3 * lengths * gains)))
        done = np.flatnonzero(chart[picks[-1]])
        gains -= cells[:, done] @ worths[done]
        worths[done] = 0
    times = chart[picks].sum(axis=0)
    for pick in picks[::-1]:
        if (times[chart[pick]] > 1).all():
            picks.remove(pick)
            times -= chart[pick]
    return picks


def _cheapest(
    chart: Truths, lengths: Counts, known: list[int], seconds: float
) -> tuple[list[int], bool]:
    # One clause costs more than all the literals by which two covers can differ.
    costs = lengths + np.ptp(lengths) * len(known) + 1
    result = milp(
        costs,
        constraints=LinearConstraint(chart.T, lb=1),
        integrality=np.ones(len(costs)),
        bounds=Bounds(0, 1),
        options={"time_limit": max(seconds, 0.05), "mip_rel_gap": 0},
    )
    if result.x is None or result.fun > costs[known].sum() + 0.5:
        return known, False
    return np.flatnonzero(result.x > 0.5).tolist(), result.status == 0

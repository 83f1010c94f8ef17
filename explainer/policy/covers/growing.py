"""Grow clauses a literal at a time, by beam search on information gain, as rule learners do."""

import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from explainer.policy.covers.clauses import Clause, Truths, holds

Weights = NDArray[np.float32]

_WIDE_BEAM, _FEW_CLAUSES = 100, 10
_ERRORS_PER_LITERAL = 0.004
"""As a share of the decisions to describe: a literal that mends fewer is not worth saying."""


def greedy_cover(literals: Truths, is_target: Truths, deadline_s: float) -> list[Clause]:
    """No clause is true of another state. At the deadline, some targets may be left uncovered."""
    clauses, left, others = list[Clause](), is_target.copy(), literals[~is_target]
    is_careful = True
    while left.any() and (len(clauses) < _FEW_CLAUSES or time.thread_time() < deadline_s):
        best, most = tuple(np.flatnonzero(literals[left.argmax()]).tolist()), 0.0
        levels = _grown(literals, left, ~is_target, _WIDE_BEAM if is_careful else 1)
        for grown, right, wrong in levels:
            if (pure := right * (wrong == 0)).max() > most:
                best, most = grown[pure.argmax()], pure.max()
            if right[wrong > 0].max(initial=0) <= most:
                break
        clauses.append(_prime(best, others))
        # Where the best clause covers next to nothing, there is no rule to find.
        is_careful &= len(clauses) < _FEW_CLAUSES and bool(most > left.sum() / 30)
        left &= ~holds(clauses[-1:], literals)
    return _irredundant(clauses, literals[is_target])


def approximate_cover(
    literals: Truths, wanted: Weights, unwanted: Weights, most_clauses: int, most_literals: int
) -> list[Clause]:
    """The few short clauses that get the most decisions right. The weights count those by state."""
    clauses, price = list[Clause](), max(_ERRORS_PER_LITERAL * float(wanted.sum()), 0.1)
    while len(clauses) < most_clauses:
        is_open, best, most = ~holds(clauses, literals), None, 0.0
        levels = _grown(literals, wanted * is_open, unwanted * is_open, _WIDE_BEAM // 2)
        for length, (grown, right, wrong) in zip(range(1, most_literals + 1), levels, strict=False):
            if (gains := right - wrong - price * length).max() > most:
                best, most = grown[gains.argmax()], gains.max()
        if best is None:
            break
        clauses.append(best)
    return clauses


def _grown(
    literals: Truths, wanted: Weights | Truths, unwanted: Weights | Truths, width: int
) -> Iterator[tuple[list[Clause], Weights, Weights]]:
    """For each length, the most promising clauses, and the weight of each kind that they cover."""
    weights = np.array([wanted, unwanted], dtype=np.float32)
    prior = weights[0].sum() / max(weights.sum(), 1)
    beam, covered = [Clause()], weights.any(axis=0)[None]
    while True:
        rows = covered.any(axis=0)
        literals, weights, covered = literals[rows], weights[:, rows], covered[:, rows]
        right, wrong = (covered * weights[:, None]) @ literals.astype(np.float32)
        gains = right * np.log((right + 1e-6) / (right + wrong + 1e-6) / (prior + 1e-9))
        gains[(right == 0) | (wrong == (covered @ weights[1])[:, None])] = -np.inf
        grown: dict[Clause, tuple[int, int]] = {}
        for place in np.argsort(-gains, axis=None, kind="stable")[: 3 * width].tolist():
            parent, literal = divmod(place, literals.shape[1])
            if len(grown) < width and gains[parent, literal] > -np.inf:
                grown.setdefault(tuple(sorted((*beam[parent], literal))), (parent, literal))
        if not grown:
            return
        beam, (parents, added) = list(grown), np.array(list(grown.values())).T
        yield beam, right[parents, added], wrong[parents, added]
        covered = covered[parents] & literals[:, added].T


def _prime(clause: Clause, others: Truths) -> Clause:
    is_false = ~others[:, list(clause)]
    reasons, kept = is_false.sum(axis=1), []
    for literal, excludes in reversed(list(zip(clause, is_false.T, strict=True))):
        if (reasons == excludes).any():
            kept.append(literal)
        else:
            reasons -= excludes
    return tuple(sorted(kept))


def _irredundant(clauses: list[Clause], targets: Truths) -> list[Clause]:
    covers = {clause: holds([clause], targets) for clause in clauses}
    times = np.sum(list(covers.values()), axis=0)
    for clause in sorted(covers, key=lambda clause: covers[clause].sum()):
        if (times[covers[clause]] > 1).all():
            times -= covers.pop(clause)
    return list(covers)

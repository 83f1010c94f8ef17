"""Algorithm 1: describe a region of states, in fewest clauses and then fewest literals."""

import time
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from explainer.policy.covers import quine_mccluskey
from explainer.policy.covers.branching import Branching
from explainer.policy.covers.clauses import (
    Clause,
    Cover,
    Truths,
    distinct,
    holds,
    literals_of,
    predicates_in,
    renumbered,
)
from explainer.policy.covers.growing import greedy_cover

SECONDS = 2.5
"""Of processor time, so that a busy machine gives the same answer."""
_MOST_POLISHED = 12
_CONVINCING_REPEATS = 30


def smallest_cover(states: Truths, is_target: Truths, seconds: float = SECONDS) -> Cover:
    """`states` are distinct. Where time runs out the cover is not proven, and may miss targets."""
    if is_target.all() or not is_target.any():
        return Cover(((),) if is_target.any() else (), is_proven=True)
    kept, cover = _telling(states), None
    few = states[:, kept]
    if len(kept) <= quine_mccluskey.MAX_PREDICATES:
        cover = quine_mccluskey.prime_cover(few[is_target], few[~is_target], seconds)
    cover = cover or _wide_cover(few, is_target, seconds)
    clauses = renumbered(cover.clauses, kept)
    if len(clauses) <= _MOST_POLISHED:
        clauses = _polished(clauses, literals_of(states), is_target)
    return Cover(clauses, cover.is_proven)


def cover_over(
    predicates: Sequence[int], states: Truths, is_target: Truths, seconds: float
) -> Cover | None:
    """None if those predicates do not tell the targets from the other states."""
    few, places = distinct(states[:, list(predicates)])
    if np.intersect1d(places[is_target], places[~is_target]).size:
        return None
    cover = smallest_cover(few, np.bincount(places, is_target) > 0, seconds)
    return Cover(renumbered(cover.clauses, predicates), cover.is_proven)


def _wide_cover(states: Truths, is_target: Truths, seconds: float) -> Cover:
    deadline_s, literals = time.thread_time() + seconds, literals_of(states)
    known = greedy_cover(literals, is_target, deadline_s)
    cover = Cover(tuple(known), is_proven=False)
    if holds(known, literals)[is_target].all():
        halfway_s = (time.thread_time() + deadline_s) / 2
        cover = Branching(literals, is_target, halfway_s).improved(known)
    if cover.is_proven:
        return cover
    # A long cover picks up coincidences. The opposite region's is often short, and has none.
    opposite = greedy_cover(literals, ~is_target, min(time.thread_time() + seconds / 8, deadline_s))
    relevant = _deciding(states, is_target, [*cover.clauses, *opposite])
    narrow = relevant and cover_over(relevant, states, is_target, deadline_s - time.thread_time())
    return Cover(narrow.clauses, is_proven=False) if narrow else cover


def _deciding(states: Truths, is_target: Truths, clauses: Sequence[Clause]) -> list[int]:
    """The fewest of the clauses' weightiest predicates that plainly settle it, or else none."""
    weights = np.zeros(states.shape[1])
    for clause in clauses:
        weights[predicates_in([clause])] += 0.5 ** len(clause)

    def repeats(predicates: Sequence[int]) -> int:
        """How often a state recurs over those predicates; -1 if ever with another result."""
        few, places = distinct(states[:, list(predicates)])
        is_mixed = np.intersect1d(places[is_target], places[~is_target]).size
        return -1 if is_mixed else len(states) - len(few)

    ranked = np.argsort(-weights, kind="stable").tolist()
    chosen = ranked[: bisect_left(range(len(ranked)), True, key=lambda n: repeats(ranked[:n]) >= 0)]
    if repeats(chosen) < _CONVINCING_REPEATS:
        return []
    for predicate in chosen[::-1]:
        if repeats(rest := [n for n in chosen if n != predicate]) >= 0:
            chosen = rest
    return sorted(chosen)


def _telling(states: Truths) -> list[int]:
    """The predicates that vary, and do not always equal or negate an earlier one."""
    firsts: dict[bytes, int] = {}
    for number, changes in enumerate((states ^ states[0]).T):
        if changes.any():
            firsts.setdefault(changes.tobytes(), number)
    return list(firsts.values())


def _polished(clauses: Sequence[Clause], literals: Truths, is_target: Truths) -> tuple[Clause, ...]:
    """Where another literal would do as well, a true one is clearer, and then an earlier one."""
    done, preferred = list(clauses), np.argsort(np.arange(literals.shape[1]) % 2, kind="stable")
    for number, clause in enumerate(clauses):
        others = done[:number] + done[number + 1 :]
        needed = holds([clause], literals) & ~holds(others, literals)
        fitting = preferred[literals[needed].all(axis=0)[preferred]]
        for literal in clause:
            rest = tuple(n for n in done[number] if n != literal)
            admits = literals[holds([rest], literals) & ~is_target].any(axis=0)
            done[number] = tuple(sorted({*rest, int(fitting[~admits[fitting]][0])}))
    return tuple(done)

"""An OR of ANDs over numbered predicates. Literal `2n` is predicate n, and `2n + 1` is not it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Truths = NDArray[np.bool_]
"""By state, and then by predicate or literal."""
Counts = NDArray[np.intp]
Clause = tuple[int, ...]


@dataclass(frozen=True)
class Cover:
    clauses: tuple[Clause, ...]
    is_proven: bool
    """To have the fewest clauses, and then the fewest literals."""


def size_of(clauses: Iterable[Clause]) -> tuple[int, int]:
    lengths = list(map(len, clauses))
    return len(lengths), sum(lengths)


def literals_of(states: Truths) -> Truths:
    return np.stack([states, ~states], axis=2).reshape(len(states), 2 * states.shape[1])


def holds(clauses: Iterable[Clause], literals: Truths) -> Truths:
    """By state."""
    found = np.zeros(len(literals), dtype=bool)
    for clause in clauses:
        found |= literals[:, list(clause)].all(axis=1)
    return found


def distinct(states: Truths) -> tuple[Truths, Counts]:
    """Each state once, and where each of the given ones is among those."""
    padded = np.hstack([states, np.zeros((len(states), 1), dtype=bool)])
    keys = np.ascontiguousarray(np.packbits(padded, axis=1))
    _, firsts, places = np.unique(keys.view(f"V{keys.shape[1]}"), True, True)
    return states[firsts], places


def predicates_in(clauses: Iterable[Clause]) -> list[int]:
    return sorted({literal // 2 for clause in clauses for literal in clause})


def renumbered(clauses: Iterable[Clause], predicates: Sequence[int]) -> tuple[Clause, ...]:
    """From a choice of `predicates` back to all."""
    return tuple(tuple(2 * predicates[n // 2] + n % 2 for n in clause) for clause in clauses)


def as_bits(rows: Truths) -> list[int]:
    """Each row as a set, in one integer. Python intersects and counts those quickly."""
    return [int.from_bytes(row, "little") for row in np.packbits(rows, axis=1, bitorder="little")]

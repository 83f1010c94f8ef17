"""Columns that always move together. The trials cannot tell them apart, nor set one alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explainer.causal.columns import Column, Floats

_LEAST_CORRELATION = 0.98
"""Two columns are collinear from this rank correlation on."""
_MOST_POINTS, _MOST_ROWS = 50, 5000
_FEWEST_OF_A_VALUE = 3


@dataclass(frozen=True)
class CollinearColumn:
    """A column that follows another, which stands for both in the model."""

    column: int
    leader: int
    leader_codes: tuple[float, ...]
    codes: tuple[float, ...]
    """Its own code at each of the leader's codes."""

    def code_at(self, leader_code: float) -> Floats:
        return np.interp([leader_code], self.leader_codes, self.codes)


def collinear_columns(
    columns: Sequence[Column], settings: Floats, among: Sequence[int]
) -> Iterator[CollinearColumn]:
    """Each column that follows an earlier one, which leads its group."""
    rows = np.random.default_rng(0).permutation(len(settings))[:_MOST_ROWS]
    codes, leaders = settings[rows].T, list[int]()
    varying = [n for n in among if np.ptp(codes[n]) > 0]
    ranks = {n: np.unique(codes[n], return_inverse=True)[1] for n in varying}

    def are_collinear(one: int, other: int) -> bool:
        count = ranks[one].max() + 1
        # Each value goes with one of the other's, as a material with its density.
        is_alike = count == ranks[other].max() + 1 and count * _FEWEST_OF_A_VALUE <= len(rows)
        if is_alike and len(np.unique(count * ranks[one] + ranks[other])) == count:
            return True
        is_ordered = not (columns[one].labels or columns[other].labels)
        return is_ordered and abs(np.corrcoef(ranks[one], ranks[other])[0, 1]) >= _LEAST_CORRELATION

    for column in varying:
        if (leader := next((n for n in leaders if are_collinear(n, column)), None)) is None:
            leaders.append(column)
        else:
            yield CollinearColumn(column, leader, *_curve(codes[leader], codes[column]))


def _curve(leading: Floats, following: Floats) -> tuple[tuple[float, ...], tuple[float, ...]]:
    levels, places = np.unique(leading, return_inverse=True)
    means = np.bincount(places, following) / np.bincount(places)
    groups = [np.array_split(codes, min(_MOST_POINTS, len(levels))) for codes in (levels, means)]
    xs, ys = ((own[0][0], *(part.mean() for part in own[1:-1]), own[-1][-1]) for own in groups)
    return tuple(map(float, xs)), tuple(map(float, ys))

"""Discretise each number into bins that hold equally many trials."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explainer.causal.columns import Column, Floats
from world_model.errors import InputError, Remedy

Indices = NDArray[np.intp]

THESIS_BINS = 5
_ROOMY_CELLS, MAX_CELLS = 50_000, 500_000


@dataclass(frozen=True)
class Bins:
    edges: tuple[float, ...]
    """A value on an edge is in the bin above."""
    middles: tuple[float, ...]
    """The value that stands for each bin."""
    shares: tuple[float, ...]
    """The share of the trials in each bin."""

    def __len__(self) -> int:
        return len(self.middles)


def bins_of(column: Column, codes: Floats, count: int = THESIS_BINS) -> Bins:
    if column.labels or 0 < len(column.levels) <= count:
        return Bins(column.levels[1:], column.levels, _shares(column.levels[1:], codes))
    cuts = np.unique(np.quantile(codes, np.arange(1, count) / count, method="higher"))
    # If nearly all trials have the least value, the others get a bin.
    edges = (
        cuts[cuts > column.low]
        if cuts[-1] > column.low
        else np.unique(codes[codes > column.low])[:1]
    )
    places = np.searchsorted(edges, codes, side="right")
    middles = [np.quantile(codes[places == n], 0.5, method="lower") for n in range(len(edges) + 1)]
    return Bins(tuple(edges.tolist()), tuple(map(float, middles)), _shares(edges, codes))


def _shares(edges: Sequence[float] | Floats, codes: Floats) -> tuple[float, ...]:
    counts = np.bincount(np.searchsorted(edges, codes, side="right"), minlength=len(edges) + 1)
    return tuple((counts / len(codes)).tolist())


def fitting_bins(
    columns: Sequence[Column], settings: Floats, families: Collection[Sequence[int]]
) -> tuple[Bins, ...]:
    """Bins for each column, made coarser where an outcome's table would be too large."""
    bins = [bins_of(column, codes) for column, codes in zip(columns, settings.T, strict=True)]
    for family in families:
        for count in range(THESIS_BINS - 1, 1, -1):
            if math.prod(len(bins[n]) for n in family) > _ROOMY_CELLS:
                for n in (n for n in family if len(bins[n]) > count):
                    bins[n] = bins_of(columns[n], settings[:, n], count)
        if math.prod(len(bins[n]) for n in family) > MAX_CELLS:
            raise InputError(
                f"One outcome has the causes {', '.join(columns[n].name for n in family)}. Their "
                f"table would have over {MAX_CELLS:,} rows, which is the limit. Ignore some.",
                Remedy.IGNORE_A_COLUMN,
            )
    return tuple(bins)


def binned(bins: Sequence[Bins], settings: Floats) -> Indices:
    places = np.zeros(settings.shape, dtype=np.intp)
    for n, column in enumerate(bins):
        places[:, n] = np.searchsorted(column.edges, settings[:, n], side="right")
    return places

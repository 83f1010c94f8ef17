"""The inputs of a trial. In arrays, a setting is a row of floats, and a category is its index."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Value = float | str

_MOST_LEVELS = 12
_STEPS_IN_RANGE = 200


@dataclass(frozen=True)
class Column:
    name: str
    typical: float
    low: float
    high: float
    labels: tuple[str, ...] = ()
    """A category's names; empty for a number."""
    levels: tuple[float, ...] = ()
    """The only values there are, if they are few."""
    decimals: int = 0
    """To which a suggested number is rounded."""

    @property
    def span(self) -> float:
        return self.high - self.low or 1.0

    def value(self, code: float) -> Value:
        if self.labels:
            return self.labels[int(code)]
        return int(code) if float(code).is_integer() and abs(code) < 1e15 else float(code)

    def allowed(self, codes: Floats) -> Floats:
        """The nearest values that may be suggested."""
        if self.levels:
            levels = np.array(self.levels)
            return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, codes)]
        return np.clip(codes.round(self.decimals), self.low, self.high) + 0.0

    def features(self, codes: Floats) -> Floats:
        """For a smooth model: a number from -1 to 1, or a 0 or 1 for each category."""
        if self.labels:
            return (codes[:, None] == np.arange(len(self.labels))).astype(float)
        return np.clip(2 * (codes[:, None] - self.low) / self.span - 1, -100, 100)


def number_column(name: str, numbers: Floats) -> Column:
    distinct = np.unique(numbers)
    low, high = float(distinct[0]), float(distinct[-1])
    typical = float(np.sort(numbers)[len(numbers) // 2])
    if len(distinct) <= min(_MOST_LEVELS, len(numbers) / 3):
        return Column(name, typical, low, high, levels=tuple(distinct.tolist()))
    decimals = math.ceil(-math.log10((high - low or 1) / _STEPS_IN_RANGE))
    if (numbers % 1 == 0).all():
        decimals = min(decimals, 0)
    return Column(name, typical, low, high, decimals=decimals)


def category_column(name: str, labels: Sequence[str], codes: Floats) -> Column:
    commonest, indices = np.bincount(codes.astype(int)).argmax(), range(len(labels))
    return Column(name, float(commonest), 0, indices[-1], tuple(labels), tuple(indices))


def stem_of(name: str) -> str:
    """What is left of `success_2` without its number."""
    return re.sub(r"\d+", "", name.lower())


def features_of(columns: Sequence[Column], settings: Floats) -> Floats:
    parts = [column.features(codes) for column, codes in zip(columns, settings.T, strict=True)]
    return np.hstack([np.empty((len(settings), 0)), *parts])

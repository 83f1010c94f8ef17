"""The inputs of a trial. In arrays, a setting is a row of codes: see `Column.code`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Value = float | str

_MOST_LEVELS = 12
_STEPS_IN_RANGE = 200
_FAR_OUTSIDE_SPANS = 0.05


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
    log_from: float | None = None
    """If the values span many magnitudes, the size above which the scale is logarithmic."""
    unit: str = ""
    """The unit of its cells, if they had one."""

    @property
    def span(self) -> float:
        return self.high - self.low or 1.0

    def value(self, code: float) -> Value:
        if self.labels:
            return self.labels[int(code)]
        number = float(f"{self.number(np.array(code)):.10g}") if self.log_from else float(code)
        return int(number) if number.is_integer() and abs(number) < 1e15 else number

    def code(self, numbers: Floats) -> Floats:
        """A number is its own code, unless the scale is logarithmic. A category's is its index."""
        return np.arcsinh(numbers / self.log_from) if self.log_from else numbers

    def number(self, codes: Floats) -> Floats:
        return np.sinh(codes) * self.log_from if self.log_from else codes

    def is_beyond(self, codes: Floats) -> NDArray[np.bool_]:
        """Whether each code is well outside the range that was tried."""
        return np.maximum(self.low - codes, codes - self.high) > _FAR_OUTSIDE_SPANS * self.span

    def allowed(self, codes: Floats) -> Floats:
        """The nearest values that may be suggested."""
        if self.levels:
            levels = np.array(self.levels)
            return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, codes)]
        if self.log_from:
            numbers = self.number(np.clip(codes, self.low, self.high))
            unit = 10 ** np.maximum(np.floor(np.log10(abs(numbers) + 1e-300)) - 2, -self.decimals)
            return np.clip(self.code((numbers / unit).round() * unit), self.low, self.high)
        return np.clip(codes.round(self.decimals), self.low, self.high) + 0.0

    def features(self, codes: Floats) -> Floats:
        """For a smooth model: a number from -1 to 1, or a 0 or 1 for each category."""
        if self.labels:
            return (codes[:, None] == np.arange(len(self.labels))).astype(float)
        return np.clip(2 * (codes[:, None] - self.low) / self.span - 1, -3, 3)


def number_column(name: str, numbers: Floats) -> Column:
    distinct, counts = np.unique(numbers, return_counts=True)
    typical = float(np.sort(numbers)[len(numbers) // 2])
    if len(distinct) <= min(_MOST_LEVELS, len(numbers) / 3):
        levels = tuple(distinct.tolist())
        return Column(name, typical, levels[0], levels[-1], levels=levels)
    spread = numbers[numbers != distinct[counts.argmax()]] if len(distinct) > 2 else numbers
    scale = Column(name, typical, 0, 0, log_from=_log_from(spread))
    low, high = _without_outliers(scale.code(distinct), scale.code(spread))
    finest = scale.log_from or high - low or 1
    decimals = math.ceil(-math.log10(finest / _STEPS_IN_RANGE))
    if (numbers % 1 == 0).all():
        decimals = min(decimals, 0)
    typical = float(scale.code(np.array(typical)))
    return replace(scale, typical=typical, low=low, high=high, decimals=decimals)


def _log_from(numbers: Floats) -> float | None:
    """Where a long-tailed column's scale should turn logarithmic. None for a linear scale."""
    if not (sizes := abs(numbers[numbers != 0])).size:
        return None
    small, middling, large = np.quantile(sizes, (0.05, 0.5, 0.99), method="lower").tolist()
    is_signed = numbers.min() < 0 < numbers.max()
    return small if large > (20 if is_signed else 8) * middling else None


def _without_outliers(codes: Floats, spread: Floats) -> tuple[float, float]:
    """The range without outliers, so that one stray 999 does not squeeze the other trials."""
    first = np.quantile(spread, 0.02, method="higher")
    last = np.quantile(spread, 0.98, method="lower")
    near = codes[abs(codes - (first + last) / 2) <= 2 * (last - first)] if last > first else codes
    return float(near.min()), float(near.max())


def category_column(name: str, labels: Sequence[str], codes: Floats) -> Column:
    commonest, indices = np.bincount(codes.astype(int)).argmax(), range(len(labels))
    return Column(name, float(commonest), 0, indices[-1], tuple(labels), tuple(indices))


def told(value: Value) -> str:
    """A value as it stands in a sentence."""
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def stem_of(name: str) -> str:
    """What is left of `success_2` without its number."""
    return re.sub(r"\d+", "", name.lower())


def features_of(columns: Sequence[Column], settings: Floats) -> Floats:
    parts = [column.features(codes) for column, codes in zip(columns, settings.T, strict=True)]
    return np.hstack([np.empty((len(settings), 0)), *parts])

"""A controller's numbers and categories, and the conditions on them that serve as predicates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explainer.policy.covers.clauses import Truths

MAX_CATEGORIES = 50


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    english: str
    values: NDArray[np.float64]
    """By decision. For a category, the index of its label. NaN where it is blank."""
    labels: tuple[str, ...] = ()
    """Empty for a number."""
    is_worded: bool = False
    """Whether the user's predicates speak of it, so that none is learned."""

    @cached_property
    def blanks(self) -> Truths:
        return np.isnan(self.values)

    def text_at(self, decision: int) -> str:
        if self.blanks[decision]:
            return ""
        value = float(self.values[decision])
        return self.labels[int(value)] if self.labels else number_text(value)


@dataclass(frozen=True)
class Condition:
    """That a number is below `value`, that a category is that one, or, for None, a blank."""

    variable: Variable
    value: float | None

    @property
    def is_threshold(self) -> bool:
        return self.value is not None and not self.variable.labels

    @property
    def truths(self) -> Truths:
        if self.value is None:
            return self.variable.blanks
        values = self.variable.values
        truths: Truths = values < self.value if self.is_threshold else values == self.value
        return truths

    @property
    def name(self) -> str:
        return f"{self.variable.name} {'<' if self.is_threshold else '='} {self._value_text}"

    def in_english(self, is_true: bool) -> str:
        if not self.is_threshold:
            relation = "is" if is_true else "is not"
        elif is_true:
            relation = "is below"
        else:
            relation = "is not below" if self.variable.blanks.any() else "is at least"
        return f"{self.variable.english} {relation} {self._value_text}"

    @property
    def _value_text(self) -> str:
        if self.value is None:
            return "blank"
        labels = self.variable.labels
        return labels[int(self.value)] if labels else number_text(self.value)


def number_text(value: float) -> str:
    """It reads back as the same number."""
    return np.format_float_positional(value, trim="-")

"""Turn the values that an observer has watched into numbers, categories and truths."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from numbers import Real
from types import SimpleNamespace

import numpy as np

from explainer.policy.covers.clauses import Truths
from explainer.policy.policy_log import spaced
from explainer.policy.variables import MAX_CATEGORIES, Variable

_MOST_PARTS = 32


def noting(state: SimpleNamespace, read: set[str]) -> SimpleNamespace:
    """A copy that adds to `read` the name of each variable that is looked at."""
    copy = _ReadRecorder(**vars(state))
    copy.read_so_far = read
    return copy


class _ReadRecorder(SimpleNamespace):
    __slots__ = ("read_so_far",)

    def __getattribute__(self, name: str) -> object:
        super().__getattribute__("read_so_far").add(name)
        return super().__getattribute__(name)


def variables_in(
    states: Sequence[SimpleNamespace], names: Sequence[str], worded: Collection[str]
) -> tuple[tuple[Variable, ...], dict[str, Truths]]:
    """A short vector or mapping gives one for each of its parts. Other objects give none."""
    variables, truths = [], {}
    for whole in names:
        for name, values in _parts(whole, [getattr(state, whole, None) for state in states]):
            if all(isinstance(value, bool | np.bool_) for value in values):
                if whole not in worded:
                    truths[name] = np.array(values, dtype=bool)
            elif variable := _variable(name, values, whole in worded):
                variables.append(variable)
    return tuple(variables), truths


def _parts(name: str, values: Sequence[object]) -> Iterator[tuple[str, Sequence[object]]]:
    if (first := _as_mapping(values[0])) is None:
        yield name, values
    elif len(first) <= _MOST_PARTS:
        mappings = [_as_mapping(value) or {} for value in values]
        yield from ((f"{name}_{key}", [m.get(key) for m in mappings]) for key in first)


def _as_mapping(value: object) -> Mapping[object, object] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    return None


def _variable(name: str, values: Sequence[object], is_worded: bool) -> Variable | None:
    present = [value for value in values if value is not None]
    labels: list[str] = []
    if all(isinstance(value, Real) and not isinstance(value, Enum | bool) for value in present):
        numbers = [float(v) if isinstance(v, Real) and math.isfinite(v) else np.nan for v in values]
    elif all(isinstance(value, str | Enum | Real) for value in present):
        texts = [v.name if isinstance(v, Enum) else "" if v is None else str(v) for v in values]
        labels = sorted(set(texts) - {""})
        indices = {label: float(index) for index, label in enumerate(labels)}
        numbers = [indices.get(text, np.nan) for text in texts]
    else:
        return None
    variable = Variable(name, spaced(name), np.array(numbers), tuple(labels), is_worded)
    return None if len(labels) > MAX_CATEGORIES or variable.blanks.all() else variable

"""Explain a setting by its contrast with the closest one that is predicted to succeed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from explainer.causal.binned_search import THRESHOLD, BinnedSearch
from explainer.causal.columns import Column, Floats, Value, told
from explainer.causal.model import CausalModel, Method
from explainer.causal.search import Search
from world_model.english import listed, percent
from world_model.placements import direction_of, offset_and_level
from world_model.progress import Progress, no_progress

_EVEN = 0.5
_FAR_OUTSIDE_SPANS = 0.05


@dataclass(frozen=True)
class Change:
    variable: str
    direction: str
    """What is wrong with the given value."""
    given: Value
    corrected: Value


@dataclass(frozen=True)
class Case:
    probability: float
    corrected: Mapping[str, Value]
    corrected_probability: float
    changes: tuple[Change, ...]
    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Given:
    setting: Floats
    values: Mapping[str, Value]
    """The same, as it is told back. It may hold a category that the model has not met."""


def explain(
    model: CausalModel,
    cases: Sequence[Given],
    method: Method | None = None,
    progress: Progress = no_progress,
) -> list[Case]:
    method = method or model.method
    search = (Search if method == Method.SMOOTH else BinnedSearch)(model, model.changeable)
    explained = []
    with threadpool_limits(1):
        for given in cases:
            explained.append(_case(model, given, search.closest(given.setting), method))
            progress("Explaining", len(explained) / len(cases))
    return explained


def _case(model: CausalModel, given: Given, closest: Floats, method: Method) -> Case:
    before, after = model.probability(np.vstack([given.setting, closest]), method).tolist()
    changes = tuple(
        _change(model.columns[n], given.setting[n], closest[n])
        for n in np.flatnonzero(closest != given.setting)
        if after >= _EVEN
    )
    if changes:
        text = _contrast(changes, before, after)
    elif before >= _EVEN:
        advice = "Nothing needs to change" if before >= THRESHOLD else "No change would help"
        text = f"It is likely to succeed: the chance is {percent(before)}. {advice}."
    else:
        text = _hopeless(model, given, before, after)
    text = " ".join([text, *_beyond_the_trials(model, given.setting)])
    corrected = {**given.values, **{change.variable: change.corrected for change in changes}}
    return Case(before, corrected, after if changes else before, changes, text)


def _change(column: Column, given: float, corrected: float) -> Change:
    if column.labels:
        direction = "wrong"
    elif known := offset_and_level(column.name):
        direction = direction_of(known[0], is_too_much=bool(given > corrected))
    else:
        direction = "too high" if given > corrected else "too low"
    return Change(column.name, direction, column.value(given), column.value(corrected))


def _contrast(changes: Sequence[Change], before: float, after: float) -> str:
    faults: dict[str, list[str]] = {}
    for change in changes:
        subject = f"{change.variable} was"
        if change.direction != "wrong" and (known := offset_and_level(change.variable)):
            subject = f"cube {known[1]} was stacked" if known[1] else "it was released"
        faults.setdefault(subject, []).append(change.direction)
    reasons = "; ".join(f"{subject} {listed(ways)}" for subject, ways in faults.items())
    verdict = "It is likely to fail" if before < _EVEN else "It may fail"
    instead = listed(
        [f"{c.variable} at {told(c.corrected)} instead of {told(c.given)}" for c in changes]
    )
    return (
        f"{verdict}: {reasons}. With {instead}, the chance of success goes from "
        f"{percent(before)} to {percent(after)}."
    )


def _hopeless(model: CausalModel, given: Given, before: float, best: float) -> str:
    start = f"It is likely to fail: the chance of success is {percent(before)}."
    if not model.causes:
        return f"{start} No setting would do, since no column was found to matter."
    fixed = [
        f"{n} at {told(given.values[n])}" for n in model.names(model.causes) if n in model.fixed
    ]
    held = f" with {listed(fixed)}, which may not change" if fixed else ""
    return f"{start} No setting would do{held}: the best has {percent(max(before, best))}."


def _beyond_the_trials(model: CausalModel, setting: Floats) -> Iterator[str]:
    for n in model.causes:
        column = model.columns[n]
        if (
            max(column.low - setting[n], setting[n] - column.high)
            > _FAR_OUTSIDE_SPANS * column.span
        ):
            yield (
                f"The trials had {column.name} from {told(column.value(column.low))} to "
                f"{told(column.value(column.high))}, so a chance outside that is a guess."
            )

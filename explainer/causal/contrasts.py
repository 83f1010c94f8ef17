"""Explain a setting by its contrast with the closest one that is predicted to succeed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from explainer.causal.binned_search import THRESHOLD, BinnedSearch
from explainer.causal.columns import Column, Floats, Value, told
from explainer.causal.intervals import Chance, chances_of
from explainer.causal.model import CausalModel, Method
from explainer.causal.search import Search
from world_model.english import listed, percent
from world_model.placements import direction_of, offset_and_level
from world_model.progress import Progress, no_progress

_EVEN = 0.5
_APART_SPANS = 0.15
_UNKNOWN_WIDTH = 0.99
_TOO_FEW = "There are too few trials like this one to tell"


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
    interval: tuple[float, float] = (0.0, 1.0)
    """A 90% interval for the chance of the setting as it was given."""
    corrected_interval: tuple[float, float] = (0.0, 1.0)

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Given:
    setting: Floats
    values: Mapping[str, Value]
    """The setting as it is shown to the user. It may have a category that the model has not met."""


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
    closest = closest.copy()
    for follower in (t for t in model.twins if closest[t.leader] != given.setting[t.leader]):
        own = model.columns[follower.column].allowed(follower.code_at(closest[follower.leader]))
        closest[follower.column] = own[0]
    before, after = chances_of(model, np.vstack([given.setting, closest]), method)
    changes = tuple(
        _change(model.columns[n], given.setting[n], closest[n])
        for n in np.flatnonzero(closest != given.setting)
        if after.likeliest >= _EVEN
    )
    if changes:
        text = _contrast(changes, before, after)
    elif before.high - before.low > _UNKNOWN_WIDTH and before.likeliest >= THRESHOLD:
        text = f"{_TOO_FEW}: the chance of success could be anything from 0 to 100%."
    elif before.is_open or (before.likeliest < _EVEN <= after.high):
        start = _TOO_FEW if before.is_open else "It is likely to fail"
        ending = "More trials may show" if before.is_open else "There are too few trials to tell"
        text = f"{start}: the chance of success is {before}. {ending} what would help."
    elif before.likeliest >= _EVEN:
        is_safe = before.likeliest >= THRESHOLD
        advice = "Nothing needs to change" if is_safe else "No change was found that helps"
        text = f"It is likely to succeed: the chance is {before}. {advice}."
    else:
        text = _hopeless(model, given, before, after)
    text = " ".join(
        [text, *_beyond_the_trials(model, given.setting), *_leaks(model), *model.caveats]
    )
    corrected = {**given.values, **{change.variable: change.corrected for change in changes}}
    after = after if changes else before
    intervals = (before.low, before.high), (after.low, after.high)
    return Case(before.likeliest, corrected, after.likeliest, changes, text, *intervals)


def _change(column: Column, given: float, corrected: float) -> Change:
    if column.labels:
        direction = "wrong"
    elif known := offset_and_level(column.name):
        direction = direction_of(known[0], is_too_much=bool(given > corrected))
    else:
        direction = "too high" if given > corrected else "too low"
    return Change(column.name, direction, column.value(given), column.value(corrected))


def _contrast(changes: Sequence[Change], before: Chance, after: Chance) -> str:
    faults: dict[str, list[str]] = {}
    for change in changes:
        subject = f"{change.variable} was"
        if change.direction != "wrong" and (known := offset_and_level(change.variable)):
            subject = f"cube {known[1]} was stacked" if known[1] else "it was released"
        faults.setdefault(subject, []).append(change.direction)
    reasons = "; ".join(f"{subject} {listed(ways)}" for subject, ways in faults.items())
    verdict = "It is likely to fail" if before.high < _EVEN else "It may fail"
    instead = listed(
        [f"{c.variable} at {told(c.corrected)} instead of {told(c.given)}" for c in changes]
    )
    text = f"{verdict}: {reasons}. With {instead}, the chance of success goes from {before}"
    doubt = f" {_TOO_FEW} for sure." if before.is_open or after.is_open else ""
    return f"{text} to {after}.{doubt}"


def _hopeless(model: CausalModel, given: Given, before: Chance, best: Chance) -> str:
    start = f"It is likely to fail: the chance of success is {before}."
    if not model.causes:
        return f"{start} No column was found to matter, so there is no advice."
    fixed = [
        f"{name} at {told(given.values[name])}"
        for cause in model.causes
        for name in model.names(model.group(cause))
        if name in model.fixed
    ]
    held = f" with {listed(fixed)}, which may not change" if fixed else ""
    most = percent(max(before.likeliest, best.likeliest))
    return f"{start} No setting would do{held}: the best has {most}."


def _beyond_the_trials(model: CausalModel, setting: Floats) -> Iterator[str]:
    for n in model.causes:
        if (column := model.columns[n]).is_beyond(setting[n : n + 1])[0]:
            yield (
                f"The trials had {column.name} from {told(column.value(column.low))} to "
                f"{told(column.value(column.high))}, so a chance outside that is a guess."
            )
    for follower in model.twins:
        usual = follower.code_at(setting[follower.leader])[0]
        column = model.columns[follower.column]
        if abs(setting[follower.column] - usual) > (
            0 if column.labels else _APART_SPANS * column.span
        ):
            pair = listed(model.names([follower.leader, follower.column]))
            yield f"No trial had such values of {pair} together, so the chance as given is a guess."


def _leaks(model: CausalModel) -> Iterator[str]:
    if model.leaks:
        yield f"This is void if {listed(model.leaks, 'or')} was measured after the outcome."

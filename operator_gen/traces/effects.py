"""The fewest effects that explain how the traces' atoms change."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from operator_gen.traces.noise import Noise
from operator_gen.traces.timelines import Candidate, Effects, Timeline
from operator_gen.traces.truth_before import truth_before

# An effect must earn this many nats, and more if it has had many chances to fit noise.
# In clean traces, one change explained is enough.
_LEAST_PRICE = 2.0
_MOST_SWEEPS = 10
_ROUNDING = 1e-6


def fit_effects(candidates: Iterable[Candidate], noise: Noise) -> Effects:
    """Whole timelines are scored, so every state counts as evidence, not only a step's two."""
    by_predicate = defaultdict(list)
    for candidate in candidates:
        by_predicate[candidate.atom.predicate].append(candidate)
    effects: dict[Candidate, bool] = {}
    for group in by_predicate.values():
        effects |= _fit(group, noise)
    return effects


def _fit(candidates: Sequence[Candidate], noise: Noise) -> Effects:
    """Start from what each step seems to do, and mend one candidate at a time."""
    effects = {c: guess for c in candidates if (guess := _apparent_effect(c)) is not None}
    worth_trying = [candidate for candidate in candidates if _ever_changes(candidate)]
    # Of candidates that the traces cannot tell apart, those tried last are kept.
    worth_trying.sort(key=_strangeness, reverse=True)
    for _ in range(_MOST_SWEEPS):
        earlier = dict(effects)
        for candidate in worth_trying:
            _mend(candidate, effects, noise)
        for candidate in list(effects):
            _try_stand_ins(candidate, effects, noise)
        if effects == earlier:
            break
    # An effect that never changes anything has only been fitted to noise.
    for candidate, value in list(effects.items()):
        if truth_before(candidate, effects, noise).always(value):
            del effects[candidate]
    return effects


def _mend(candidate: Candidate, effects: dict[Candidate, bool], noise: Noise) -> None:
    timelines = dict.fromkeys(timeline for timeline, _ in candidate.uses)
    price = _LEAST_PRICE + math.log(len(candidate.uses))
    surprises: dict[bool | None, float] = {}
    for value in (True, False):
        effects[candidate] = value
        surprises[value] = price + _surprise(timelines, effects, noise)
    del effects[candidate]
    surprises[None] = _surprise(timelines, effects, noise)
    best = min(surprises, key=surprises.__getitem__)
    if best is not None:
        effects[candidate] = best


def _try_stand_ins(holder: Candidate, effects: dict[Candidate, bool], noise: Noise) -> None:
    """Where parameters mostly coincide, the wrong one may hold the right one's effect."""
    for other in dict.fromkeys(c for timeline, step in holder.uses for c in timeline.touches[step]):
        if other not in effects:
            timelines = dict.fromkeys(timeline for timeline, _ in (*holder.uses, *other.uses))
            as_it_is = _surprise(timelines, effects, noise)
            effects[other] = effects.pop(holder)
            if _surprise(timelines, effects, noise) < as_it_is - _ROUNDING:
                holder = other
            else:
                effects[holder] = effects.pop(other)


def _surprise(timelines: Iterable[Timeline], effects: Effects, noise: Noise) -> float:
    """Until an effect first sets an atom, it has whichever value fits better."""
    total = 0.0
    for timeline in timelines:
        for first, length, value in timeline.runs(effects):
            true = timeline.true_readings(first, length)
            fitting = noise.log_odds(true, length) > 0 if value is None else value
            total += noise.surprise(fitting, true, length)
    return total


def _apparent_effect(candidate: Candidate) -> bool | None:
    before = sum(timeline.true_readings(step, 1) for timeline, step in candidate.uses)
    after = sum(timeline.true_readings(step + 1, 1) for timeline, step in candidate.uses)
    if after > before and after > 0.6 * len(candidate.uses):
        return True
    if after < before and after < 0.4 * len(candidate.uses):
        return False
    return None


def _ever_changes(candidate: Candidate) -> bool:
    return any(0 < t.readings.bit_count() < t.state_count for t, _ in candidate.uses)


def _strangeness(candidate: Candidate) -> tuple[int, int]:
    """Authors seldom repeat a term in an atom, or use a constant where a parameter would do."""
    terms = candidate.atom.arguments
    return len(terms) - len(set(terms)), sum(not term.startswith("?") for term in terms)

"""Find what explains a robot's failures.

An exact test finds the cuts of one feature that part the failures from the successes. If several
features would do, as when most wide things are plates, the causal learner says which are causes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from explainer.causal.columns import category_column, number_column
from explainer.causal.trials_file import Trials
from explainer.policy.thresholds import roundest
from world_model.experience.attempts import Attempt
from world_model.experience.circumstances import OF_THE_TOWER, Condition, Feature
from world_model.experience.record import FEWEST_FAILURES, FEWEST_RUNS
from world_model.experience.weakness import Tally, Weakness
from world_model.run_log import Outcome

_LEAST_FAILURE_RATE = 0.5
_CHANCE_LEVEL = 0.01
"""Of a false rule for a skill, and of a true one's ending by luck."""
_TESTS_PER_FEATURE = 4
_FEWEST_TO_END = 3
_LATEST_CASES = 1000
"""Of each skill."""


def find_weaknesses(attempts: Sequence[Attempt], known: Sequence[Weakness] = ()) -> list[Weakness]:
    """The causal learner takes seconds, so it is not asked again about those that are `known`."""
    by_skill = defaultdict(list)
    for attempt in _cases(attempts):
        by_skill[attempt.skill].append(attempt)
    found, unexplained = list[Weakness](), {}
    for skill, cases in by_skill.items():
        rest = cases[-_LATEST_CASES:]
        causes = {w.condition.feature for w in known if w.condition and w.skill == skill}
        while weakness := _strongest(rest, causes):
            found.append(weakness)
            rest = [case for case in rest if not weakness.covers(case)]
        unexplained[skill] = rest
    for skill, own in unexplained.items():
        others = [case for other, cases in unexplained.items() if other != skill for case in cases]
        found += (w for _, w in _tested(None, own, others, _CHANCE_LEVEL / len(unexplained)))
    return found


def _cases(attempts: Sequence[Attempt]) -> list[Attempt]:
    """A step that is tried again in the same run is no new evidence, so its first try counts."""
    first: dict[object, Attempt] = {}
    for attempt in attempts:
        gist = attempt.run, attempt.skill, attempt.object, *sorted(attempt.circumstances.items())
        first.setdefault(gist, attempt)
    return list(first.values())


def _strongest(cases: Sequence[Attempt], causes: Collection[str]) -> Weakness | None:
    if _tally(cases).failures < FEWEST_FAILURES:
        return None
    conditions, candidates = list(_conditions(cases)), list[tuple[float, str, Weakness]]()
    # Neighbouring cuts of one feature are nearly one test, so each feature counts as a few.
    counts = Counter(condition.feature for condition in conditions).values()
    level = _CHANCE_LEVEL / max(sum(min(count, _TESTS_PER_FEATURE) for count in counts), 1)
    for condition in conditions:
        truths = [condition.holds(case.circumstances) for case in cases]
        covered, others = (
            [case for case, truth in zip(cases, truths, strict=True) if truth is wanted]
            for wanted in (True, False)
        )
        # A known cause was not picked from many, so one success does not take it away again.
        own_level = _CHANCE_LEVEL if condition.feature in causes else level
        tested = _tested(condition, covered, others, own_level)
        candidates += ((p_value, condition.feature, weakness) for p_value, weakness in tested)
    best: dict[str, Weakness] = {}
    for _, feature, weakness in sorted(candidates, key=lambda candidate: candidate[0]):
        best.setdefault(feature, weakness)
    features = list(best)
    if features[1:] and features[0] not in causes:
        causes = _causes(cases, features)
    return next(
        (best[name] for name in features if name in causes), next(iter(best.values()), None)
    )


def _conditions(cases: Sequence[Attempt]) -> Iterator[Condition]:
    states = sorted({name for case in cases for name in case.circumstances} - set(Feature))
    # Of square things, the width and the depth are one feature.
    columns = {tuple(c.circumstances.get(f) for c in cases): f for f in reversed(Feature)}
    for column, feature in sorted(columns.items(), key=lambda pair: list(Feature).index(pair[1])):
        values = {value for value in column if value is not None}
        if feature in (Feature.TYPE, Feature.TARGET_TYPE):
            yield from (Condition(feature, name) for name in sorted(values) if len(values) > 1)
            continue
        for below, above in pairwise(sorted(map(float, values))):
            cut = 0.0 - roundest(-above, -below)
            yield Condition(feature, cut)
            yield from [Condition(feature, cut, is_negated=True)] * (feature not in OF_THE_TOWER)
    yield from (Condition(state, 0, negated) for state in states for negated in (False, True))


def _tested(
    condition: Condition | None, covered: Sequence[Attempt], others: Sequence[Attempt], level: float
) -> Iterator[tuple[float, Weakness]]:
    """With its p-value by Fisher's exact test, if that is under `level`."""
    failed = [case for case in covered if case.has_failed]
    if len(failed) < FEWEST_FAILURES or len({case.run for case in failed}) < FEWEST_RUNS:
        return
    since = next(n for n, case in enumerate(reversed(covered)) if case.has_failed)
    until, rest = _tally(covered[: len(covered) - since]), _tally(others)
    luck = since * math.log(1 - until.failures / (until.tries + 1))
    has_ended = since >= _FEWEST_TO_END and luck < math.log(_CHANCE_LEVEL)
    own = until if has_ended else _tally(covered)
    if own.failures < _LEAST_FAILURE_RATE * own.tries:
        return
    from scipy.stats import hypergeom  # It is slow to import, and few runs get this far.

    tries, failures = own.tries + rest.tries, own.failures + rest.failures
    if (p_value := float(hypergeom.sf(own.failures - 1, tries, failures, own.tries))) < level:
        has_dropped = all(case.outcome == Outcome.DROPPED for case in failed)
        yield p_value, Weakness(failed[0].skill, condition, own, rest, has_dropped, has_ended)


def _causes(cases: Sequence[Attempt], features: Sequence[str]) -> list[str]:
    """An unknown value is drawn from the other cases, so that it tells nothing."""
    from explainer.causal.learning import FEWEST_TRIALS, learn  # So is this.

    if len(cases) < FEWEST_TRIALS:
        return []
    random, columns, settings = np.random.default_rng(0), [], []
    for feature in features:
        absent = None if feature in tuple(Feature) else 0
        values = [case.circumstances.get(feature, absent) for case in cases]
        known = [value for value in values if value is not None]
        values = [known[random.integers(len(known))] if v is None else v for v in values]
        if isinstance(known[0], str):
            labels, codes = np.unique(np.array(values), return_inverse=True)
            columns.append(category_column(feature, labels.tolist(), codes))
        else:
            codes = np.array(values, dtype=float)
            columns.append(number_column(feature, codes))
        settings.append(columns[-1].code(codes.astype(float)))
    successes = np.array([[float(not case.has_failed)] for case in cases])
    model = learn(
        Trials("experience", tuple(columns), np.column_stack(settings), ("done",), successes)
    )
    return model.names(model.causes)


def _tally(cases: Sequence[Attempt]) -> Tally:
    return Tally(len(cases), sum(case.has_failed for case in cases))

"""The closest setting that the smooth model predicts to succeed.

Breadth-first search over a fine grid would visit billions of settings for a tower. So it goes
outwards along rays only, towards settings that are known to do, and closes in on the first hit.
"""

from collections.abc import Sequence

import numpy as np

from explainer.causal.columns import Floats
from explainer.causal.model import CausalModel

LIKELY, SAFE = 0.95, 0.996
"""A setting that is `LIKELY` is left alone. A correction aims higher, since it seeks the edge."""
_MARGIN_SPANS = 0.02
_RANDOM_ANCHORS, _RAYS, _STEPS_ALONG = 300, 12, 10
_ROUNDS, _TRIES = 12, 96
_CATEGORY_DISTANCE, _DISTANCE_PER_CHANGE = 0.4, 0.02


class Search:
    def __init__(self, model: CausalModel, changeable: Sequence[int]) -> None:
        self._model = model
        self._changeable = list(changeable)
        columns = [model.columns[n] for n in changeable]
        self._columns = columns
        self._spans = np.array([column.span for column in columns])
        self._is_category = np.array([bool(column.labels) for column in columns], dtype=bool)
        random = np.random.default_rng(0)
        spread = np.array([c.low for c in columns]) + self._spans * random.uniform(
            -0.05, 1.05, (_RANDOM_ANCHORS, len(columns))
        )
        examples = np.reshape(model.examples, (-1, len(model.columns)))[:, self._changeable]
        self._anchors = np.vstack([examples, self._allowed(spread)])

    def closest(self, setting: Floats) -> Floats:
        """Where no setting is safe, the closest of those that are nearly as good as the best."""
        given = setting[self._changeable]
        if not given.size or self._openness(setting, given[None])[0] >= LIKELY:
            return setting
        random = np.random.default_rng(0)
        # Half of the anchors keep some of the given values, so as to find changes of few columns.
        kept = np.where(random.random(self._anchors.shape) < 0.5, given, self._anchors)
        anchors = np.vstack([self._anchors, kept])
        scores = self._openness(setting, anchors)
        if _target(scores) < SAFE:
            anchors, scores = self._climbed(setting, anchors, scores, random)
        target = _target(scores)
        if self._openness(setting, given[None])[0] >= target:
            return setting
        good = anchors[scores >= target]
        ends = good[np.argsort(self._distance(given, good))[:_RAYS]]
        shares = np.repeat(np.linspace(0, 1, _STEPS_ALONG + 1)[1:], len(ends))[:, None]
        tries = self._towards(given, np.tile(ends, (_STEPS_ALONG, 1)), shares)
        best = ends[0]
        for number in range(_ROUNDS):
            tries = tries[self._distance(given, tries) < self._distance(given, best)]
            tries = tries[self._openness(setting, tries) >= target]
            best = tries[self._distance(given, tries).argmin()] if len(tries) else best
            tries = self._around(given, best, 0.8**number, random)
        corrected = setting.copy()
        corrected[self._changeable] = self._with_margin(setting, self._pruned(setting, best))
        return corrected

    def _pruned(self, setting: Floats, best: Floats) -> Floats:
        """Without the changes that hardly help, which would be told as faults."""
        given, risk = setting[self._changeable], 1 - self._openness(setting, best[None])[0]
        while len(changed := np.flatnonzero(best != given)) > 1:
            tries = np.where(np.arange(len(best)) == changed[:, None], given, best)
            risks = 1 - self._openness(setting, tries)
            if risks.min() > min(1.3 * risk, risk + 0.03):
                break
            best = tries[risks.argmin()]
        return best

    def _with_margin(self, setting: Floats, best: Floats) -> Floats:
        """The nearest point of a learned edge is the likeliest to lie outside the true one."""
        given = setting[self._changeable]
        way = np.sign(best - given) * ~self._is_category
        further = best + way * self._spans * _MARGIN_SPANS / max(np.count_nonzero(way), 1)
        both = np.vstack([best, self._towards(given, further[None], np.ones(1))])
        return both[self._openness(setting, both).argmax()]

    def _climbed(
        self, setting: Floats, anchors: Floats, scores: Floats, random: np.random.Generator
    ) -> tuple[Floats, Floats]:
        for number in range(_ROUNDS):
            starts = anchors[random.choice(np.argsort(scores)[-4:], _TRIES)]
            steps = random.normal(0, 0.2 * 0.8**number, starts.shape) * self._spans
            tries = self._allowed(starts + steps * (random.random(starts.shape) < 0.6))
            anchors = np.vstack([anchors, tries])
            scores = np.concatenate([scores, self._openness(setting, tries)])
            if _target(scores) == SAFE:
                break
        return anchors, scores

    def _around(
        self, given: Floats, best: Floats, reach: float, random: np.random.Generator
    ) -> Floats:
        """Settings near `best`, with some changes undone, some lessened and some traded."""
        size = (_TRIES, len(best))
        length = np.abs((best - given) / self._spans)[~self._is_category].max(initial=0)
        nudges = random.normal(0, 0.3 * reach * length, size) * self._spans * ~self._is_category
        shares = 1.0 - reach * random.random(size) ** 2 * (random.random(size) < 0.6)
        ends = best + nudges * (random.random(size) < 0.4)
        undone = random.random(size) < 0.5 / len(best)
        return np.where(undone, given, self._towards(given, ends, shares))

    def _towards(self, given: Floats, ends: Floats, shares: Floats) -> Floats:
        between = np.where(self._is_category, ends, given + shares * (ends - given))
        return np.where(ends == given, given, self._allowed(between))

    def _allowed(self, values: Floats) -> Floats:
        allowed = [c.allowed(v) for c, v in zip(self._columns, values.T, strict=True)]
        return np.reshape(allowed, values.T.shape).T

    def _distance(self, given: Floats, values: Floats) -> Floats:
        """In spans of each column. Each change also costs a little, so that few are told."""
        changed = values != given
        each = np.where(self._is_category, _CATEGORY_DISTANCE, abs(values - given) / self._spans)
        return ((each + _DISTANCE_PER_CHANGE) * changed).sum(axis=-1)

    def _openness(self, setting: Floats, values: Floats) -> Floats:
        settings = np.tile(setting, (len(values), 1))
        settings[:, self._changeable] = values
        return self._model.openness(settings)


def _target(scores: Floats) -> float:
    """A model from few trials is sure of nothing, and only the very middle would satisfy it."""
    best = float(scores.max())
    return min(SAFE, max(1 - 8 * (1 - best), 0.9 * best))

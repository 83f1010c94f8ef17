"""Find the causes of one outcome by permutation importance, with those that bins hide.

A column is a cause if shuffling it among held-out trials makes a smooth model predict them worse.
That holds for any model, good or bad, provided that the column was set independently of the others.
One that was not must also be missed when the model is fitted without it.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial

import numpy as np

from explainer.causal.columns import Floats
from explainer.causal.evidence import Evidence, Fit, log_losses
from explainer.causal.gate_fitting import Shape
from explainer.causal.pockets import pocket_columns

_SCREENING = (Shape(12, 0.6), Shape(0, 0.6))
_SHAPES = (Shape(12, 0.06), Shape(12, 0.25), Shape(0, 0.1), Shape(0, 0.5))
_HEAD_START_Z = 2.5
"""A bonus for a column that is known to act through an earlier outcome."""
_SHUFFLES = 24
_SUSPECT_Z, _CAUSE_Z, _MISSED_Z = 1.5, 4.5, 2.5
_CLEARLY_Z = 2.0
"""The lead that a larger model needs. Gates win ties, since their corrections are smaller."""
_FEWEST_FOR_RIVALS = 30
"""Boosting and the perceptron are tried only with this many trials of the rarer result."""


def find_causes(
    evidence: Evidence,
    candidates: Sequence[int],
    parents: Collection[int],
    dependent: Collection[int],
    known: Collection[int] = (),
) -> Fit:
    """Fit the causes. `dependent` columns go with another; `known` ones cause a prior outcome."""
    suspects = {*parents, *known}
    for shape in _SCREENING:
        scores = _scores(evidence, evidence.fit(candidates, shape))
        suspects |= {n for n, z in scores.items() if z > _SUSPECT_Z}
    fit = _eliminated(evidence, partial(best_fit, evidence), suspects, dependent, known)
    if pocket := set(pocket_columns(evidence, fit, candidates)):
        wider = _eliminated(
            evidence, partial(best_fit, evidence), {*fit.causes, *pocket}, dependent, known
        )
        fit = wider if wider.lead_z(fit) > _CLEARLY_Z else fit
    rarer = min(evidence.successes.sum(), (1 - evidence.successes).sum())
    if rarer < _FEWEST_FOR_RIVALS or not candidates:
        return fit
    boost = cache(evidence.boost)
    for columns in dict.fromkeys((tuple(candidates), tuple(sorted({*fit.causes, *pocket})))):
        if columns and boost(columns).lead_z(fit) > 0:
            boosted = _eliminated(evidence, boost, columns, dependent, known)
            fit = boosted if boosted.lead_z(fit) > _CLEARLY_Z else fit
    if fit.causes and (rival := evidence.fit_perceptron(fit.causes)).lead_z(fit) > _CLEARLY_Z:
        return rival
    return fit


def _eliminated(
    evidence: Evidence,
    fit_to: Callable[[Sequence[int]], Fit],
    suspects: Collection[int],
    dependent: Collection[int],
    known: Collection[int],
) -> Fit:
    def refit(causes: Sequence[int]) -> Fit:
        return fit_to(tuple(causes)) if causes else best_fit(evidence, causes)

    fit = refit(sorted(suspects))
    while scores := _scores(evidence, fit, known):
        weakest = sorted(scores, key=scores.__getitem__)
        # One at a time near the bar, since each false cause blurs the true ones.
        doubtful = [n for n in weakest if scores[n] < _SUSPECT_Z] or weakest[:1]
        if scores[doubtful[0]] >= _CAUSE_Z:
            break
        fit = refit([n for n in fit.causes if n not in doubtful])
    for column in sorted(set(scores) & set(dependent), key=scores.__getitem__):
        without = refit([n for n in fit.causes if n != column])
        if fit.lead_z(without) <= _MISSED_Z:
            fit = without
    return fit


def best_fit(evidence: Evidence, causes: Sequence[int]) -> Fit:
    shapes = _SHAPES if causes else _SHAPES[-1:]
    return min((evidence.fit(causes, shape) for shape in shapes), key=lambda fit: fit.loss)


def shuffle_score(
    predict: Callable[[Floats], Floats], settings: Floats, successes: Floats, column: int
) -> float:
    """By how many standard deviations shuffling a column raises the loss."""
    random, shuffled, losses = np.random.default_rng(column), settings.copy(), []
    for _ in range(_SHUFFLES):
        random.shuffle(shuffled[:, column])
        losses.append(log_losses(successes, predict(shuffled)).sum())
    rise = np.mean(losses) - log_losses(successes, predict(settings)).sum()
    # The half nat keeps a column that the model all but ignores from scoring by rounding.
    return float(rise / (np.std(losses) + 0.5))


def _scores(evidence: Evidence, fit: Fit, known: Collection[int] = ()) -> dict[int, float]:
    predict = partial(evidence.held_out, fit.predictor, fit.causes)
    trials = evidence.settings[evidence.judged], evidence.successes[evidence.judged]
    return {
        n: shuffle_score(predict, *trials, n) + _HEAD_START_Z * (n in known) for n in fit.causes
    }

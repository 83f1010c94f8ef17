"""A 90% interval for each chance of success.

The true chance is given a beta distribution. Its spread is that of other models which fit the
trials, and never less than so few trials allow. `benchmarks.intervals` measures the coverage.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from explainer.causal.columns import Floats, features_of
from explainer.causal.model import CausalModel, Mechanism, Method
from world_model.english import percent

_TAIL = 0.05
_SPREAD = 1.3
"""Inflates the variance, since the other models share their errors. Tuned on made-up tasks."""
_WIDEST_TOLD = 0.5


@dataclass(frozen=True)
class Chance:
    likeliest: float
    low: float
    high: float

    @property
    def is_open(self) -> bool:
        """Whether the trials do not even tell if success or failure is likelier."""
        return self.low < 0.5 < self.high and self.high - self.low > _WIDEST_TOLD

    def __str__(self) -> str:
        return f"{percent(self.likeliest)} ({100 * self.low:.0f} to {self.high:.0%})"


def chances_of(model: CausalModel, settings: Floats, method: Method) -> list[Chance]:
    likeliest = model.probability(settings, method)
    members = [_members(model, mechanism, settings) for mechanism in model.mechanisms]
    count = min(map(len, members))
    others = np.prod([chances[:count] for chances in members], axis=0)
    trials = np.array([m.trials + m.prior_trials for m in model.mechanisms])
    rates = np.array([m.success_rate for m in model.mechanisms])
    low, high = _bounds(likeliest, others, (trials * rates).min(), (trials * (1 - rates)).max())
    for n in model.causes:
        is_guess = model.columns[n].is_beyond(settings[:, n])
        low[is_guess], high[is_guess] = 0, 1
    return [Chance(*three) for three in np.column_stack([likeliest, low, high]).tolist()]


def _bounds(
    likeliest: Floats, others: Floats, successes: float, failures: float
) -> tuple[Floats, Floats]:
    """The interval's ends, rounded outwards to per cent. `others` is by member and setting."""
    mean = np.clip((likeliest + others.mean(axis=0)) / 2, 1e-4, 1 - 1e-4)
    variance = (((others - mean) ** 2).mean(axis=0) + (likeliest - mean) ** 2) / 2
    unknown = np.clip(
        _SPREAD * variance / (mean * (1 - mean)) + 1 / (successes + failures), 1e-6, 0.95
    )
    weight = 1 / unknown - 1
    low, high = (betaincinv(mean * weight, (1 - mean) * weight, q) for q in (_TAIL, 1 - _TAIL))
    # The rule of three: n trials that all went one way leave room for a rate of 3 in n.
    low = np.minimum(low, likeliest).clip(max=successes / (successes + 3))
    high = np.maximum(high, likeliest).clip(min=3 / (failures + 3))
    return np.floor(100 * low) / 100, np.ceil(100 * high) / 100


def _members(model: CausalModel, mechanism: Mechanism, settings: Floats) -> Floats:
    """The alternative models' chances. An older stored model has only its own ensemble."""
    doubt = mechanism.doubt
    numbers, predictor = (
        (doubt.columns, doubt.gates) if doubt else (mechanism.causes, mechanism.predictor)
    )
    return predictor.probability(
        features_of([model.columns[n] for n in numbers], settings[:, numbers])
    )

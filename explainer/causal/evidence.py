"""The trials that bear on one outcome, and smooth models that are cross-validated on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explainer.causal.bins import Indices
from explainer.causal.boosting import Boosted, fit_boosted
from explainer.causal.columns import Column, Floats, features_of
from explainer.causal.gate_fitting import Shape, fit_gates
from explainer.causal.gates import Gates
from explainer.causal.model import Learner, Score
from explainer.causal.perceptron import fit_perceptrons

FOLDS = 5
_MOST_JUDGED = 20_000
_TRIALS_PER_STEP, _MOST_STEPS = 5, 4000


@dataclass(frozen=True)
class SyntheticTrials:
    """A prior, as trials that it has predicted. Together they count as `worth` real ones."""

    settings: Floats
    chances: Floats
    worth: float


@dataclass(frozen=True)
class Fit:
    causes: tuple[int, ...]
    shape: Shape | None
    """None unless the learner is the gates."""
    predictor: Gates | Boosted
    chances: Floats
    """For each judged trial, from the member that was fitted without it."""
    losses: Floats
    prior: SyntheticTrials | None = None
    learner: Learner = Learner.GATES

    @property
    def loss(self) -> float:
        return float(self.losses.sum())

    def lead_z(self, other: "Fit") -> float:
        """By how many standard errors it predicts the same held-out trials better."""
        gains = other.losses - self.losses
        return float(gains.sum() / (gains.std() * np.sqrt(len(gains)) + 1e-9))


@dataclass(frozen=True)
class Evidence:
    columns: tuple[Column, ...]
    settings: Floats
    successes: Floats

    @cached_property
    def folds(self) -> Indices:
        """Each trial's fold, stratified by success."""
        shuffled = np.random.default_rng(0).permutation(len(self.successes))
        order = shuffled[np.argsort(self.successes[shuffled], kind="stable")]
        return np.argsort(order) % FOLDS

    @cached_property
    def judged(self) -> Indices:
        """The trials on which models are scored. A sample is enough, and is quicker."""
        return np.sort(np.random.default_rng(1).permutation(len(self.successes))[:_MOST_JUDGED])

    def fit(self, causes: Sequence[int], shape: Shape, prior: SyntheticTrials | None = None) -> Fit:
        settings, successes = self.settings, self.successes
        weights = self._is_in.astype(float)
        if prior:
            settings = np.vstack([settings, prior.settings])
            successes = np.concatenate([successes, prior.chances])
            each = prior.worth / len(prior.chances)
            weights = np.hstack([weights, np.full((FOLDS, len(prior.chances)), each)])
        steps = min(max(shape.steps, len(successes) // _TRIALS_PER_STEP), _MOST_STEPS)
        features = self.features(causes, settings)
        gates = fit_gates(features, successes, weights, replace(shape, steps=steps))
        return replace(self._judge(causes, shape, gates), prior=prior)

    def boost(self, causes: Sequence[int]) -> Fit:
        features = self.features(causes, self.settings)
        boosted = fit_boosted(features, self.successes, self._is_in)
        return replace(self._judge(causes, None, boosted), learner=Learner.BOOSTING)

    def fit_perceptron(self, causes: Sequence[int]) -> Fit:
        features = self.features(causes, self.settings)
        perceptrons = fit_perceptrons(features, self.successes, self._is_in)
        return replace(self._judge(causes, None, perceptrons), learner=Learner.PERCEPTRON)

    @cached_property
    def _is_in(self) -> NDArray[np.bool_]:
        """Whether each member is trained on each trial."""
        return np.not_equal(self.folds, np.arange(FOLDS)[:, None])

    def _judge(self, causes: Sequence[int], shape: Shape | None, predictor: Gates | Boosted) -> Fit:
        chances = self.held_out(predictor, causes, self.settings[self.judged])
        losses = log_losses(self.successes[self.judged], chances)
        return Fit(tuple(causes), shape, predictor, chances, losses)

    def held_out(
        self, predictor: Gates | Boosted, causes: Sequence[int], settings: Floats
    ) -> Floats:
        """Predict each judged trial's row of `settings` by the member not trained on it."""
        features, chances = self.features(causes, settings), np.empty(len(settings))
        members: Sequence[Gates | Boosted] = predictor.members
        for fold, member in enumerate(members):
            rows = self.folds[self.judged] == fold
            chances[rows] = member.probability(features[rows])[0]
        return chances

    def score(self, chances: Floats) -> Score:
        successes = self.successes[self.judged]
        accuracy = np.mean((chances > 0.5) == (successes > 0.5))
        return Score(float(accuracy), float(log_losses(successes, chances).mean()))

    def features(self, causes: Sequence[int], settings: Floats) -> Floats:
        return features_of([self.columns[n] for n in causes], settings[:, list(causes)])


def log_losses(successes: Floats, chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-3, 1 - 1e-3)
    return -successes * np.log(chances) - (1 - successes) * np.log(1 - chances)

"""Start from another task's model, trusted as far as the new trials agree with it.

The prior predicts synthetic trials of the new task, which join the real ones at a total weight: the
equivalent sample size of a Dirichlet prior. Held-out real trials choose it, and it may be 0.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explainer.causal.causes import shuffle_score
from explainer.causal.columns import Column, Floats
from explainer.causal.evidence import Evidence, Fit, SyntheticTrials
from explainer.causal.gate_fitting import Shape
from explainer.causal.model import CausalModel, Mechanism

_SYNTHETIC_TRIALS = 1000
_WORTHS = (15, 60, 250, 1000)
_SHAPES = (Shape(12, 0.25), Shape(0, 0.2))
_PLAIN_Z = 9


@dataclass(frozen=True)
class Prior:
    model: CausalModel
    mechanism: Mechanism
    matches: dict[int, int]
    """From its causes to the new task's columns."""

    def chances(self, columns: Sequence[Column], settings: Floats) -> Floats:
        """What the new task does not have is drawn at random, and so averaged over."""
        random = np.random.default_rng(0)
        own = np.column_stack([_drawn(c, len(settings), random) for c in self.model.columns])
        for old, new in self.matches.items():
            codes = settings[:, new]
            if labels := [label.lower() for label in self.model.columns[old].labels]:
                keys = (label.lower() for label in columns[new].labels)
                indices = np.array([labels.index(key) if key in labels else -1 for key in keys])
                codes = indices[codes.astype(int)]
                codes = np.where(codes < 0, own[:, old], codes)
            else:
                codes = self.model.columns[old].code(columns[new].number(codes))
            own[:, old] = codes
        return self.model.chance(self.mechanism, own, self.model.method)


def prior_for(model: CausalModel, outcome: str, columns: Sequence[Column]) -> Prior | None:
    """Columns match by name. From `success_1` to `success_2`, `drop_cm_1` becomes `drop_cm_2`."""
    same = (m for m in model.mechanisms if m.outcome.lower() == outcome.lower())
    mechanism = next(same, model.mechanisms[-1])
    old, new = (re.findall(r"\d{1,9}", name)[-1:] for name in (mechanism.outcome, outcome))
    shift = int(new[0]) - int(old[0]) if old and new else 0
    places = {(column.name.lower(), bool(column.labels)): n for n, column in enumerate(columns)}
    matches = {}
    for cause in mechanism.causes:
        name, is_category = model.columns[cause].name.lower(), bool(model.columns[cause].labels)
        later = re.sub(r"\d{1,9}(?=\D*$)", lambda number: str(int(number[0]) + shift), name)
        if found := [places[n, is_category] for n in (later, name) if (n, is_category) in places]:
            matches[cause] = found[0]
    return Prior(model, mechanism, matches) if matches else None


def with_prior(evidence: Evidence, alone: Fit, prior: Prior) -> Fit:
    """The better of `alone` and the fits that the prior takes part in."""
    random, columns = np.random.default_rng(0), evidence.columns
    settings = np.column_stack([_drawn(c, _SYNTHETIC_TRIALS, random) for c in columns])
    chances = prior.chances(columns, settings)
    causes = sorted({*alone.causes, *_unrefuted(evidence, prior)})
    fits = (
        evidence.fit(causes, shape, SyntheticTrials(settings, chances, worth))
        for shape in dict.fromkeys(((alone.causes and alone.shape) or _SHAPES[0], *_SHAPES))
        for worth in _WORTHS
    )
    return min(alone, *fits, key=lambda fit: fit.loss)


def _unrefuted(evidence: Evidence, prior: Prior) -> list[int]:
    """The prior's causes, but for those that so many trials would have shown plainly."""

    def predict(settings: Floats) -> Floats:
        return prior.chances(evidence.columns, settings)

    settings = evidence.settings[evidence.judged]
    return [
        column
        for column in prior.matches.values()
        if shuffle_score(predict, settings, predict(settings), column) < _PLAIN_Z
    ]


def _drawn(column: Column, count: int, random: np.random.Generator) -> Floats:
    if column.levels:
        return random.choice(column.levels, count).astype(float)
    return random.uniform(column.low, column.high, count)

"""Model uncertainty: other models that fit the trials, and effects too small to have shown."""

from collections.abc import Sequence

import numpy as np

from explainer.causal.bins import bins_of
from explainer.causal.evidence import Evidence, Fit
from explainer.causal.gate_fitting import Shape, fit_gates
from explainer.causal.model import AlternativeModels

_MEMBERS = 10
_SHAPE = Shape(12, 0.15)
_MOST_OTHER_COLUMNS = 8
_BOUND_Z = 1.96


def fit_alternatives(
    evidence: Evidence, fit: Fit, candidates: Sequence[int], effects: Sequence[float]
) -> AlternativeModels:
    """Fit an ensemble by the Bayesian bootstrap, also over columns that are no known cause."""
    others = sorted((n for n in candidates if n not in fit.causes), key=lambda n: -effects[n])
    columns = sorted([*fit.causes, *others[:_MOST_OTHER_COLUMNS]])
    rows = evidence.judged
    features = evidence.features(columns, evidence.settings[rows])
    weights = np.random.default_rng(0).exponential(size=(_MEMBERS, len(rows)))
    return AlternativeModels(
        tuple(columns), fit_gates(features, evidence.successes[rows], weights, _SHAPE)
    )


def missed_effects(evidence: Evidence, fit: Fit) -> tuple[float, ...]:
    """By column, an upper bound on how the success rate differs among its thirds or categories."""
    residuals = evidence.successes[evidence.judged] - fit.chances
    bounds = []
    for column, codes in zip(evidence.columns, evidence.settings[evidence.judged].T, strict=True):
        places = np.searchsorted(bins_of(column, codes, 3).edges, codes, side="right")
        groups = [residuals[places == place] for place in np.unique(places)]
        means = np.array([group.mean() for group in groups])
        # One more residual of 1, for a rare kind of failure that a group has not yet shown.
        variances = np.array([(group.var() * len(group) + 1) / len(group) ** 2 for group in groups])
        gaps = means[:, None] - means + _BOUND_Z * np.sqrt(variances[:, None] + variances)
        np.fill_diagonal(gaps, 0)
        bounds.append(round(min(float(gaps.max()), 1.0), 3) if groups[1:] else 1.0)
    return tuple(bounds)

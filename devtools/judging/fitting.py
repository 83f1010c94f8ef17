"""Fit the two models. Each is tried on one repository's clips at a time, fitted without those."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from demo_capture.objects.judge.pairs import SpatialRelation
from demo_capture.objects.perceptron import Perceptron
from devtools.judging.examples import RENDERED, Examples
from world_model.motion import Floats

_TEMPERATURES = np.arange(0.8, 4, 0.1).round(1).tolist()
_SURE = 0.85


def fit_relations(features: Floats, relations: Floats) -> Perceptron:
    model = MLPClassifier((96, 48), alpha=0.02, early_stopping=True, random_state=0)
    model.fit(features, relations)
    print(
        f"Stances: {model.best_validation_score_:.1%} right of simulated pairs that were held out."
    )
    return Perceptron([np.vstack(own) for own in zip(model.coefs_, model.intercepts_, strict=True)])


def calibrate(model: Perceptron, examples: Sequence[Examples]) -> Perceptron:
    rows = [(own.source, *row) for own in examples for row in own.relations]
    sources, features, bears = map(np.array, zip(*rows, strict=True))
    chances = {
        t: replace(model, temperature=t)
        .chances(features)[:, : SpatialRelation.BEHIND]
        .sum(axis=1)
        .clip(0, 1)
        for t in _TEMPERATURES
    }

    def best(among: Floats) -> float:
        return float(min(chances, key=lambda t: log_loss(bears[among], chances[t][among])))

    told = np.array([chances[best(sources != source)][n] for n, source in enumerate(sources)])
    is_right, is_sure = (told > 0.5) == bears, np.maximum(told, 1 - told) > _SURE
    print(
        f"Supports: {is_right.sum()} of {len(rows)} real pairs right, and "
        f"{is_right[is_sure].sum()} of the {is_sure.sum()} given over {_SURE}."
    )
    return replace(model, temperature=best(sources != ""))


def fit_changes(examples: Sequence[Examples]) -> Perceptron:
    rows = [(own.source, *row) for own in examples for row in own.changes]
    sources, evidence, grades = map(np.array, zip(*rows, strict=True))
    chances, is_real = np.zeros(len(rows)), sources != RENDERED
    for source in set(sources):
        own = sources == source
        chances[own] = 1 - _logistic(evidence[~own], grades[~own]).chances(evidence[own])[:, 0]
    precision = average_precision_score(grades[is_real] > 0, chances[is_real])
    print(f"Changes: an average precision of {precision:.3f} on {is_real.sum()} real outlines.")
    return _logistic(evidence, grades)


def _logistic(evidence: Floats, grades: Floats) -> Perceptron:
    scaler = StandardScaler().fit(evidence)
    model = LogisticRegression(C=0.05).fit(scaler.transform(evidence), grades)
    weights = model.coef_ / scaler.scale_
    return Perceptron([np.vstack([weights.T, model.intercept_ - weights @ scaler.mean_])])

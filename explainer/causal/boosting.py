"""Gradient-boosted trees, for outcomes that gates fit badly. They are kept as plain numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from explainer.causal.columns import Floats

_DEPTH, _TREES = 4, 120
_ROWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees in one list. A leaf's children are itself."""

    baseline: float
    roots: tuple[int, ...]
    features: tuple[int, ...]
    thresholds: tuple[float, ...]
    children: tuple[tuple[int, int], ...]
    """Each node's child for values up to its threshold, and its child for those above."""
    logits: tuple[float, ...]

    @cached_property
    def _arrays(self) -> tuple[NDArray[Any], ...]:
        parts = self.roots, self.features, self.thresholds, self.children, self.logits
        return tuple(np.ravel(part) for part in parts)

    def probability(self, rows: Floats) -> Floats:
        roots, features, thresholds, children, logits = self._arrays
        totals = [np.empty(0)]
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            nodes, offsets = roots[None], block.shape[1] * np.arange(len(block))[:, None]
            for _ in range(_DEPTH):
                is_above = block.take(offsets + features[nodes]) > thresholds[nodes]
                nodes = children[2 * nodes + is_above]
            totals.append(logits[nodes].sum(axis=1))
        return 1 / (1 + np.exp(-self.baseline - np.concatenate(totals)))


@dataclass(frozen=True)
class Boosted:
    """An ensemble of boosted forests, with the same interface as `Gates`."""

    forests: tuple[Forest, ...]

    @cached_property
    def members(self) -> tuple["Boosted", ...]:
        return tuple(Boosted((forest,)) for forest in self.forests)

    def probability(self, features: Floats) -> Floats:
        """The chance of success, by member and row."""
        return np.array([forest.probability(features) for forest in self.forests])

    def openness(self, features: Floats) -> Floats:
        """The same as `probability`, since trees have no model of label noise."""
        return self.probability(features)


def booster() -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier  # It takes a second to import.

    return HistGradientBoostingClassifier(
        learning_rate=0.12,
        max_iter=_TREES,
        max_depth=_DEPTH,
        min_samples_leaf=5,
        l2_regularization=1,
        early_stopping=False,
        random_state=0,
    )


def fit_boosted(features: Floats, successes: Floats, is_in: NDArray[np.bool_]) -> Boosted:
    """`is_in` says, by member, which rows it learns from."""
    members = [booster() for _ in is_in]
    # OpenMP's threads stall on busy cores. A limit binds only the libraries that are loaded by now.
    with threadpool_limits(1):
        fitted = (m.fit(features[r], successes[r]) for m, r in zip(members, is_in, strict=True))
        return Boosted(tuple(map(forest_of, fitted)))


def nodes_of(fitted: Any) -> list[NDArray[Any]]:
    """Each tree's nodes. They are private in scikit-learn, so a test compares the predictions."""
    return [tree.nodes for (tree,) in fitted._predictors]


def forest_of(fitted: Any) -> Forest:
    trees = nodes_of(fitted)
    sizes = list(map(len, trees))
    nodes, roots = np.concatenate(trees), np.cumsum([0, *sizes[:-1]])
    children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
    children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
    return Forest(
        float(fitted._baseline_prediction.item()),
        tuple(roots.tolist()),
        tuple(nodes["feature_idx"].tolist()),
        tuple(nodes["num_threshold"].round(6).tolist()),
        tuple(map(tuple, children.tolist())),
        tuple(nodes["value"].round(5).tolist()),
    )

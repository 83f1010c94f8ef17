"""The decision tree that labels frames. scikit-learn fits it; it is kept and run as plain data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from segmentation.features import Feature
from world_model.motion import Floats
from world_model.ontology import Activity

_FEATURES = tuple(Feature)
_MOST_LEAVES = 4
"""In one situation, unless it has more labels. A person should be able to read the tree."""
_LEAST_GAIN_FRAMES = 6
"""A split must set about so many frames right, or it only follows the errors of the labels."""
_ALIKE = 0.1


@dataclass(frozen=True)
class Leaf:
    frames: dict[str, int]
    """How many training frames of each activity ended here."""

    @property
    def activity(self) -> str:
        return max(self.frames, key=self.frames.__getitem__)

    @property
    def share(self) -> float:
        return self.frames[self.activity] / sum(self.frames.values())


@dataclass(frozen=True)
class Split:
    feature: Feature
    threshold: float
    at_most: "Split | Leaf"
    above: "Split | Leaf"


Tree = Split | Leaf


_Situations = tuple[Feature, "_Situations", "_Situations"] | None
_SITUATIONS: _Situations = (
    Feature.HOLDING,
    (Feature.PRESSING, (Feature.ARRIVED, None, None), (Feature.SLIDING, None, None)),
    (Feature.AIRBORNE, (Feature.LANDED, None, None), None),
)
"""How a hand can stand to an object, as a feature and what follows if it is false and if true.

Each situation is fitted by itself. From a few labels, a tree would otherwise tell them apart by
speeds that happen to differ, and cut the next demonstration at the wrong moments.
"""


def fit(features: Floats, labels: Sequence[str], fallback: Tree | None = None) -> Tree:
    """`fallback` decides in the situations for which there are no labels."""
    return _fitted(features, np.array(labels), _SITUATIONS, fallback) or Leaf({})


def _fitted(
    features: Floats, labels: NDArray[np.str_], situations: _Situations, fallback: Tree | None
) -> Tree | None:
    if not len(labels):
        return fallback
    if situations is None:
        return _grown(features, labels)
    feature = situations[0]
    is_true = features[:, _FEATURES.index(feature)] > 0.5
    no, yes = (
        _fitted(
            features[is_true == value],
            labels[is_true == value],
            rest,
            fallback and given(fallback, feature, value),
        )
        for value, rest in zip((False, True), situations[1:], strict=True)
    )
    return _joined(feature, 0.5, no, yes) if no and yes else no or yes


def _grown(features: Floats, labels: NDArray[np.str_]) -> Tree:
    from sklearn.tree import DecisionTreeClassifier  # Takes a second, and only training needs it.

    counts = Counter(labels.tolist())
    # Otherwise a brief activity would not be worth a leaf.
    weights = [counts[label] ** -0.5 for label in labels]
    model = DecisionTreeClassifier(
        max_leaf_nodes=max(_MOST_LEAVES, 2 * len(counts)),
        min_samples_leaf=2,
        min_impurity_decrease=_LEAST_GAIN_FRAMES / max(len(labels), 20 * _LEAST_GAIN_FRAMES),
        random_state=0,
    )
    nodes, ends = model.fit(features, labels, weights).tree_, model.apply(features)

    def subtree(node: int) -> Tree:
        if nodes.children_left[node] < 0:
            return _leaf(Counter(labels[ends == node].tolist()))
        feature, threshold = _FEATURES[nodes.feature[node]], round(float(nodes.threshold[node]), 6)
        return _joined(
            feature,
            threshold,
            subtree(nodes.children_left[node]),
            subtree(nodes.children_right[node]),
        )

    return subtree(0)


def _joined(feature: Feature, threshold: float, low: Tree, high: Tree) -> Tree:
    if (
        isinstance(low, Leaf)
        and isinstance(high, Leaf)
        and low.activity == high.activity
        and abs(low.share - high.share) < _ALIKE
    ):
        return _leaf(Counter(low.frames) + Counter(high.frames))
    return Split(feature, threshold, low, high)


def given(tree: Tree, feature: Feature, value: float) -> Tree:
    """What is left of a tree once one feature is known."""
    if isinstance(tree, Leaf):
        return tree
    low, high = given(tree.at_most, feature, value), given(tree.above, feature, value)
    if tree.feature == feature:
        return high if value > tree.threshold else low
    return replace(tree, at_most=low, above=high)


def _leaf(frames: Mapping[str, int]) -> Leaf:
    return Leaf(dict(sorted(frames.items())))


def probabilities(tree: Tree, features: Floats, activities: Sequence[str]) -> Floats:
    """A row for each of `features`, and a column for each activity. NaN goes down both branches."""
    counts = _counts(tree, features, activities)
    return counts / counts.sum(axis=1, keepdims=True)


def _counts(tree: Tree, features: Floats, activities: Sequence[str]) -> Floats:
    counts = np.zeros((len(features), len(activities)))
    if isinstance(tree, Leaf):
        return counts + [tree.frames.get(activity, 0) for activity in activities]
    values = features[:, _FEATURES.index(tree.feature)]
    for branch, excluded in (
        (tree.at_most, values > tree.threshold),
        (tree.above, values <= tree.threshold),
    ):
        counts[~excluded] += _counts(branch, features[~excluded], activities)
    return counts


def rules(tree: Tree) -> list[str]:
    """A sentence for each leaf, with the built-in activities first."""
    sentences = []
    for leaf, bounds in sorted(leaves(tree, {}), key=lambda found: in_order(found[0].activity)):
        conditions = " and ".join(f.condition(*bounds[f]) for f in _FEATURES if f in bounds)
        total = sum(leaf.frames.values())
        support = f"{leaf.share:.0%} of {total:,} frames"
        sentences.append(
            f"{leaf.activity} {'if ' + conditions if bounds else 'always'} ({support})"
        )
    return sentences


def in_order(activity: str) -> tuple[int, str]:
    return [*Activity, activity].index(activity), activity


_Bounds = dict[Feature, tuple[float, float]]


def leaves(tree: Tree, bounds: _Bounds) -> Iterator[tuple[Leaf, _Bounds]]:
    if isinstance(tree, Leaf):
        yield tree, bounds
    else:
        low, high = bounds.get(tree.feature, (-np.inf, np.inf))
        yield from leaves(tree.at_most, bounds | {tree.feature: (low, tree.threshold)})
        yield from leaves(tree.above, bounds | {tree.feature: (tree.threshold, high)})

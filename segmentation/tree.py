"""The decision tree that labels frames. scikit-learn fits it; it is kept and run as plain data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from segmentation.features import Feature
from world_model.motion import Floats
from world_model.ontology import Activity

_FEATURES = tuple(Feature)
MOST_LEAVES = 16
"""So that a person can read it."""


@dataclass(frozen=True)
class Leaf:
    frames: dict[str, int]
    """How many training frames of each activity ended here."""

    @property
    def activity(self) -> str:
        return max(self.frames, key=self.frames.__getitem__)


@dataclass(frozen=True)
class Split:
    feature: Feature
    threshold: float
    at_most: "Split | Leaf"
    above: "Split | Leaf"


Tree = Split | Leaf


def fit(features: Floats, labels: Sequence[str]) -> Tree:
    from sklearn.tree import DecisionTreeClassifier  # Takes a second, and only training needs it.

    names, counts = np.array(labels), Counter(labels)
    # Otherwise a brief activity would not be worth a leaf.
    weights = [counts[label] ** -0.5 for label in labels]
    model = DecisionTreeClassifier(max_leaf_nodes=MOST_LEAVES, min_samples_leaf=2, random_state=0)
    nodes, ends = model.fit(features, names, weights).tree_, model.apply(features)

    def subtree(node: int) -> Tree:
        if nodes.children_left[node] < 0:
            return _leaf(Counter(names[ends == node].tolist()))
        low, high = subtree(nodes.children_left[node]), subtree(nodes.children_right[node])
        if isinstance(low, Leaf) and isinstance(high, Leaf) and low.activity == high.activity:
            return _leaf(Counter(low.frames) + Counter(high.frames))
        return Split(
            _FEATURES[nodes.feature[node]], round(float(nodes.threshold[node]), 6), low, high
        )

    return subtree(0)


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
        support = f"{leaf.frames[leaf.activity] / total:.0%} of {total:,} frames"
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

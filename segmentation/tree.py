"""The decision tree that labels frames. scikit-learn fits it; it is kept and run as plain data."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from segmentation.features import Feature
from world_model.motion import Floats
from world_model.ontology import Activity

_FEATURES = tuple(Feature)
_LEAST_GAIN_FRAMES = 6
"""A split must set about so many frames right, or it only follows the errors of the labels."""
_LEAST_GAIN = 0.0008
RARITY_WEIGHT = 0.3
"""A frame counts by its activity's rarity to this power, or a brief one would never be found."""
_ALIKE = 0.2
Labels = NDArray[np.str_]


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


def grown(
    features: Floats,
    labels: Labels,
    most_leaves: int,
    among: Sequence[Feature] = _FEATURES,
    fewest: int = 2,
) -> Tree:
    from sklearn.tree import DecisionTreeClassifier  # Takes a second, and only training needs it.

    counts, features = Counter(labels.tolist()), features[:, list(map(_FEATURES.index, among))]
    weights = [counts[label] ** -RARITY_WEIGHT for label in labels]
    model = DecisionTreeClassifier(
        max_leaf_nodes=most_leaves,
        min_samples_leaf=fewest,
        min_impurity_decrease=max(
            _LEAST_GAIN_FRAMES / max(len(labels), 10 * _LEAST_GAIN_FRAMES), _LEAST_GAIN
        ),
        random_state=0,
    )
    nodes, ends = model.fit(features, labels, weights).tree_, model.apply(features)

    def subtree(node: int) -> Tree:
        if nodes.children_left[node] < 0:
            return _leaf(Counter(labels[ends == node].tolist()))
        feature, threshold = among[nodes.feature[node]], round(float(nodes.threshold[node]), 6)
        return _joined(
            feature,
            threshold,
            subtree(nodes.children_left[node]),
            subtree(nodes.children_right[node]),
        )

    return subtree(0)


def regrown(
    tree: Tree, features: Floats, labels: Labels, grow: Callable[[Leaf, Floats, Labels], Tree]
) -> Tree:
    """With each leaf replaced by what `grow` makes of it, and of the frames that reach it."""
    if isinstance(tree, Leaf):
        return grow(tree, features, labels)
    is_above = features[:, _FEATURES.index(tree.feature)] > tree.threshold
    low, high = (
        regrown(branch, features[is_own], labels[is_own], grow)
        for branch, is_own in ((tree.at_most, ~is_above), (tree.above, is_above))
    )
    return _joined(tree.feature, tree.threshold, low, high)


def _joined(feature: Feature, threshold: float, low: Tree, high: Tree) -> Tree:
    if (
        isinstance(low, Leaf)
        and isinstance(high, Leaf)
        and low.activity == high.activity
        and abs(low.share - high.share) < _ALIKE
    ):
        return _leaf(Counter(low.frames) + Counter(high.frames))
    return Split(feature, threshold, low, high)


def _leaf(frames: Mapping[str, int]) -> Leaf:
    return Leaf(dict(sorted(frames.items())))


def probabilities(tree: Tree, features: Floats, activities: Sequence[str]) -> Floats:
    """A row for each of `features`, and a column for each activity."""
    found = np.zeros((len(features), len(activities)))
    waiting = [(tree, np.arange(len(features)))]
    for node, rows in waiting:
        if isinstance(node, Leaf):
            counts = [node.frames.get(activity, 0) for activity in activities]
            found[rows] = np.divide(counts, sum(counts))
        elif len(rows):
            is_above = features[rows, _FEATURES.index(node.feature)] > node.threshold
            waiting += [(node.at_most, rows[~is_above]), (node.above, rows[is_above])]
    return found


def rules(tree: Tree) -> list[str]:
    """A sentence for each leaf, with the built-in activities first, and each one's main rule."""
    sentences = []
    by_size = sorted(leaves(tree, {}), key=lambda found: -sum(found[0].frames.values()))
    for leaf, bounds in sorted(by_size, key=lambda found: in_order(found[0].activity)):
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

"""The decision tree that labels frames. scikit-learn fits it; it is kept and run as plain data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from pydantic import TypeAdapter

from segmentation.features import Feature
from world_model.motion import Floats
from world_model.ontology import Activity

ACTIVITIES = tuple(Activity)
_FEATURES = tuple(Feature)
_MOST_LEAVES = 12


@dataclass(frozen=True)
class Leaf:
    frames: dict[Activity, int]
    """How many training frames of each activity ended here."""

    @property
    def activity(self) -> Activity:
        return max(ACTIVITIES, key=lambda activity: self.frames.get(activity, 0))


@dataclass(frozen=True)
class Split:
    feature: Feature
    threshold: float
    at_most: "Split | Leaf"
    above: "Split | Leaf"


Tree = Split | Leaf
_JSON: TypeAdapter[Tree] = TypeAdapter(Tree)


def shipped_tree() -> Tree:
    return _JSON.validate_json(files(__package__).joinpath("activity_tree.json").read_bytes())


def tree_json(tree: Tree) -> bytes:
    return _JSON.dump_json(tree, indent=1) + b"\n"


def fit(features: Floats, labels: Sequence[Activity]) -> Tree:
    """A tree that is small enough to read."""
    from sklearn.tree import DecisionTreeClassifier  # Takes a second, and only training needs it.

    model = DecisionTreeClassifier(max_leaf_nodes=_MOST_LEAVES, min_samples_leaf=2, random_state=0)
    nodes = model.fit(features, [label.value for label in labels]).tree_

    def subtree(node: int) -> Tree:
        if nodes.children_left[node] < 0:
            counts = np.rint(nodes.value[node, 0] * nodes.n_node_samples[node]).astype(int).tolist()
            return Leaf({Activity(c): n for c, n in zip(model.classes_, counts, strict=True) if n})
        return Split(
            _FEATURES[nodes.feature[node]],
            round(float(nodes.threshold[node]), 3),
            subtree(nodes.children_left[node]),
            subtree(nodes.children_right[node]),
        )

    return subtree(0)


def probabilities(tree: Tree, features: Floats) -> Floats:
    """A row for each row of `features`, and a column for each of `ACTIVITIES`."""
    if isinstance(tree, Leaf):
        counts = np.array([tree.frames.get(activity, 0) for activity in ACTIVITIES], float)
        return np.tile(counts / max(counts.sum(), 1), (len(features), 1))
    low = features[:, _FEATURES.index(tree.feature)] <= tree.threshold
    result = np.empty((len(features), len(ACTIVITIES)))
    result[low] = probabilities(tree.at_most, features[low])
    result[~low] = probabilities(tree.above, features[~low])
    return result


def rules(tree: Tree) -> list[str]:
    """A sentence for each leaf, in the order in which a hand goes through the activities."""
    leaves = sorted(_leaves(tree, {}), key=lambda found: ACTIVITIES.index(found[0].activity))
    sentences = []
    for leaf, bounds in leaves:
        conditions = " and ".join(f.condition(*bounds[f]) for f in _FEATURES if f in bounds)
        total = sum(leaf.frames.values())
        support = f"{leaf.frames[leaf.activity] / total:.0%} of {total:,} frames"
        sentences.append(
            f"{leaf.activity} {'if ' + conditions if bounds else 'always'} ({support})"
        )
    return sentences


_Bounds = dict[Feature, tuple[float, float]]


def _leaves(tree: Tree, bounds: _Bounds) -> Iterator[tuple[Leaf, _Bounds]]:
    if isinstance(tree, Leaf):
        yield tree, bounds
    else:
        low, high = bounds.get(tree.feature, (-np.inf, np.inf))
        yield from _leaves(tree.at_most, bounds | {tree.feature: (low, tree.threshold)})
        yield from _leaves(tree.above, bounds | {tree.feature: (tree.threshold, high)})

"""Find the few thresholds and values that a controller's choices turn on.

A decision tree proposes them. It sets its first thresholds before it knows the rest of the rule,
and mends them later with stray ones, often on idle columns. So each is moved to its best place,
and is kept only if it shortens the description of the log (minimum description length).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from explainer.policy.covers.clauses import Counts, Truths
from explainer.policy.variables import Condition, Variable

_MOST_ROWS = 6000
"""For the search. The thresholds are then set from all rows."""
_MOST_PROPOSED = 48
_ROUNDS = 3
_CONCENTRATION = 0.2
"""Of the Dirichlet prior on a leaf's actions. Low, as most controllers are deterministic."""


def telling_conditions(
    variables: Sequence[Variable], given: Truths, taken: Counts
) -> tuple[list[Condition], list[int]]:
    """Those that are needed beside the `given` predicates, and which of those are needed too."""
    rows = _sample(taken)
    few = [replace(variable, values=variable.values[rows]) for variable in variables]
    fit = _Search(few, given[rows], taken[rows]).best()
    whole = dict(zip(few, variables, strict=True))
    conditions = [replace(c, variable=whole[c.variable]) for c in fit.conditions]
    conditions = _tuned(fit.tree, conditions, given, taken)
    used = fit.tree.used
    needed = [c for number, c in enumerate(conditions, start=given.shape[1]) if number in used]
    return needed, sorted(number for number in used if number < given.shape[1])


class _Tree:
    """Grown in full, and then pruned to the shortest description."""

    def __init__(self, features: NDArray[Any], taken: Counts, split_nats: float) -> None:
        from sklearn.tree import DecisionTreeClassifier  # It takes a second to import.

        grower = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=256, random_state=0)
        self._nodes = nodes = grower.fit(features.astype(np.float32), taken).tree_
        shares = nodes.value[:, 0] / nodes.value[:, 0].sum(axis=1, keepdims=True)
        counts, each = shares * nodes.n_node_samples[:, None], _CONCENTRATION / shares.shape[1]
        nats = gammaln(nodes.n_node_samples + _CONCENTRATION) - gammaln(_CONCENTRATION)
        nats -= (gammaln(counts + each) - gammaln(each)).sum(axis=1)
        children = np.column_stack([nodes.children_left, nodes.children_right]).tolist()
        inner = [node for node, (left, _) in enumerate(children) if left >= 0]
        is_split = np.zeros(len(nats), dtype=bool)
        for node in reversed(inner):
            parted = split_nats + nats[children[node]].sum()
            is_split[node], nats[node] = parted < nats[node], min(parted, nats[node])
        self._actions = grower.classes_[shares.argmax(axis=1)]
        for node in inner:
            if not is_split[node]:
                is_split[children[node]] = False
                self._actions[children[node]] = self._actions[node]
        self.nats = float(nats[0])
        self.splits: list[tuple[int, float]] = [
            (int(nodes.feature[node]), float(nodes.threshold[node]))
            for node in sorted(np.flatnonzero(is_split), key=lambda n: -nodes.n_node_samples[n])
        ]
        """Each one's feature and threshold, the weightiest first."""
        self.used = {feature for feature, _ in self.splits}

    def actions(self, features: NDArray[Any]) -> Counts:
        found: Counts = self._actions[self._nodes.apply(features.astype(np.float32))]
        return found


@dataclass(frozen=True)
class _Fit:
    conditions: list[Condition]
    tree: _Tree
    nats: float


class _Search:
    def __init__(self, variables: Sequence[Variable], given: Truths, taken: Counts) -> None:
        self._given, self._taken = given, taken
        self._levels = {v: np.unique(v.values[~v.blanks]) for v in variables if not v.labels}
        self._values = [Condition(v, float(n)) for v in variables for n in range(len(v.labels))]
        self._values += [Condition(v, None) for v in variables if v.blanks.any()]
        self._split_nats = math.log(2 * (given.shape[1] + len(self._levels) + len(self._values)))

    def best(self) -> _Fit:
        best = self._fit([])
        for round_number in range(_ROUNDS):
            proposed = list(dict.fromkeys([*best.conditions, *self._proposed(best, round_number)]))
            fit = self._thinned(self._refit(proposed[:_MOST_PROPOSED]))
            best = fit if fit.nats < best.nats else best
            if (best.tree.actions(_features(best.conditions, self._given)) == self._taken).all():
                break
        return best

    def _proposed(self, known: _Fit, round_number: int) -> Iterator[Condition]:
        """Later rounds tell one action from the rest, which shows splits that the whole hides."""
        numbers, values = list(self._levels), self._values
        # Ranks, since the tree rounds to 32 bits. Blanks come last, as they are below nothing.
        ranks = [np.searchsorted(self._levels[v], v.values) for v in numbers]
        columns = [*ranks, *(c.truths for c in (*values, *known.conditions)), self._given]
        features, targets = np.column_stack(columns), [self._taken]
        if round_number == 1:
            missed = known.tree.actions(_features(known.conditions, self._given)) != self._taken
            commonest = np.argsort(-np.bincount(self._taken[missed], minlength=1))[:3]
            targets = [(self._taken == action).astype(np.intp) for action in commonest]
        for target in targets:
            for feature, threshold in _Tree(features, target, self._split_nats).splits:
                if feature < len(numbers):
                    levels, above = self._levels[numbers[feature]], int(threshold) + 1
                    if above < len(levels):
                        yield Condition(numbers[feature], float(levels[above]))
                elif feature < len(numbers) + len(values):
                    yield values[feature - len(numbers)]

    def _thinned(self, fit: _Fit) -> _Fit:
        """Drop conditions, the least used first, while that does no harm."""
        tried: set[Condition] = set()
        while left := [c for c in reversed(fit.conditions) if c not in tried]:
            tried.add(left[0])
            rest = [c for c in fit.conditions if c != left[0]]
            if (fewer := self._refit(rest, left[0].variable)).nats <= fit.nats:
                fit = fewer
        return self._refit(fit.conditions)

    def _refit(self, conditions: list[Condition], moved: Variable | None = None) -> _Fit:
        fit = self._fit(conditions)
        tuned = _tuned(fit.tree, conditions, self._given, self._taken, moved)
        fit = fit if tuned == conditions else min(self._fit(tuned), fit, key=lambda f: f.nats)
        first = self._given.shape[1]
        order = dict.fromkeys(feature - first for feature, _ in fit.tree.splits if feature >= first)
        used = [fit.conditions[number] for number in order]
        return fit if len(used) == len(fit.conditions) else self._fit(used)

    def _fit(self, conditions: list[Condition]) -> _Fit:
        tree = _Tree(_features(conditions, self._given), self._taken, self._split_nats)
        choices = (len(self._levels[c.variable]) if c.is_threshold else 2 for c in conditions)
        # Half a parameter's worth, or a log of twenty rows could never afford a threshold.
        return _Fit(conditions, tree, tree.nats + sum(math.log(n) / 2 + 1 for n in choices))


def _features(conditions: Sequence[Condition], given: Truths) -> Truths:
    """The last column never varies, so that there is always one."""
    return np.column_stack([given, *(c.truths for c in conditions), np.zeros(len(given), bool)])


def _tuned(
    tree: _Tree,
    conditions: Sequence[Condition],
    given: Truths,
    taken: Counts,
    only: Variable | None = None,
) -> list[Condition]:
    """Each threshold where the tree errs least, between its neighbours on the same variable."""
    done, features = list(conditions), _features(conditions, given)
    for number, condition in enumerate(conditions):
        variable, value, column = condition.variable, condition.value, given.shape[1] + number
        if value is None or variable.labels or only not in (None, variable):
            continue
        others = [c.value for c in done if c.variable is variable and c.value is not None]
        low = max((other for other in others if other < value), default=-np.inf)
        high = min((other for other in others if other > value), default=np.inf)
        rows = np.flatnonzero((low <= variable.values) & (variable.values < high))
        trial, gains = features[rows], np.zeros(len(rows))
        for is_below, sign in ((True, 1), (False, -1)):
            trial[:, column] = is_below
            gains += sign * (tree.actions(trial) == taken[rows])
        levels, places = np.unique(variable.values[rows][gains != 0], return_inverse=True)
        if len(levels) > 1:
            last = int(np.cumsum(np.bincount(places, gains[gains != 0]))[:-1].argmax())
            done[number] = Condition(variable, roundest(levels[last], levels[last + 1]))
            features[:, column] = done[number].truths
    return done


def roundest(above: float, up_to: float) -> float:
    """The number of fewest digits in that gap, and of those the nearest to its middle."""
    if above < 0 <= up_to:
        return 0.0
    middle, first = (above + up_to) / 2, -math.ceil(math.log10(max(abs(above), abs(up_to))))
    for digits in range(first, first + 17):
        nearest = round(float(middle), digits)
        for number in (nearest, round(nearest + 10.0**-digits, digits)):
            if above < number <= up_to:
                return number
    return float(up_to)


def _sample(taken: Counts) -> Counts:
    """Rare actions keep all their rows."""
    if len(taken) <= _MOST_ROWS:
        return np.arange(len(taken))
    counts = np.bincount(taken)
    quotas = np.maximum(counts * _MOST_ROWS / len(taken), _MOST_ROWS / 4 / len(counts))
    chances = (quotas / np.maximum(counts, 1))[taken]
    return np.flatnonzero(np.random.default_rng(0).random(len(taken)) < chances)

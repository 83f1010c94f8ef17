"""The behavioural model: which action a controller took in which state, and how to say both."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explainer.policy.covers.clauses import Counts, Truths, distinct, literals_of
from explainer.policy.variables import Condition, Variable

_MOST_VALUES_OFFERED = 8


@dataclass(frozen=True)
class Predicate:
    """A communicable predicate."""

    name: str
    when_true: str
    when_false: str
    synonyms: tuple[str, ...] = ()
    """Other ways to say that it is true."""


@dataclass(frozen=True)
class Action:
    name: str
    """With any arguments and result that were recorded, as in `move(north)`."""
    english: str
    """It follows "I"."""
    synonyms: tuple[str, ...] = ()
    is_foreseen: bool = False
    """Whether its decisions were planned, and none was observed."""

    @property
    def family(self) -> str:
        return self.name.partition("(")[0]


@dataclass(frozen=True)
class Behaviour:
    predicates: tuple[Predicate, ...]
    actions: tuple[Action, ...]
    """Some may never have been taken."""
    situations: Truths
    """By decision and predicate. The last decision is now."""
    taken: Counts
    """Each decision's action."""
    steps: Counts
    """Each decision's number. Those of rows that were left out are missing."""
    variables: tuple[Variable, ...] = ()
    left_out: tuple[str, ...] = ()
    """The log's columns that could not be used."""

    @property
    def learned(self) -> list[Condition]:
        return self._telling[0]

    @cached_property
    def in_predicates(self) -> "Behaviour":
        """With the conditions that matter as predicates, in place of the variables."""
        conditions, kept = self._telling
        if not conditions:
            return self
        # Any of a category's values may give a shorter rule than those that the tree chose.
        categories = (
            c.variable for c in conditions if len(c.variable.labels) <= _MOST_VALUES_OFFERED
        )
        values = (Condition(v, float(n)) for v in categories for n in range(len(v.labels)))
        conditions = sorted(
            {*conditions, *values}, key=lambda c: (self.variables.index(c.variable), c.name)
        )
        learned = (Predicate(c.name, c.in_english(True), c.in_english(False)) for c in conditions)
        return replace(
            self,
            predicates=(*learned, *(self.predicates[number] for number in kept)),
            situations=np.column_stack([*(c.truths for c in conditions), self.situations[:, kept]]),
            variables=(),
        )

    def among(self, decisions: Truths) -> "Behaviour":
        situations, taken = self.situations[decisions], self.taken[decisions]
        return Behaviour(self.predicates, self.actions, situations, taken, self.steps[decisions])

    @cached_property
    def _telling(self) -> tuple[list[Condition], list[int]]:
        if not (raw := [variable for variable in self.variables if not variable.is_worded]):
            return [], []
        from explainer.policy.thresholds import telling_conditions  # SciPy is slow to import.

        return telling_conditions(raw, self.situations, self.taken)

    @cached_property
    def _distinct(self) -> tuple[Truths, Counts]:
        return distinct(self.situations)

    @property
    def states(self) -> Truths:
        return self._distinct[0]

    def state_at(self, decision: int) -> int:
        return int(self._distinct[1][decision])

    @cached_property
    def literals(self) -> Truths:
        return literals_of(self.states)

    @cached_property
    def visits(self) -> Counts:
        return np.bincount(self._distinct[1])

    def times(self, actions: Collection[int]) -> Counts:
        """By state, how often any of the actions was taken."""
        places = self._distinct[1][np.isin(self.taken, list(actions))]
        return np.bincount(places, minlength=len(self.states))

    def region(self, actions: Collection[int]) -> Truths:
        """Algorithm 2: the states in which no other action was taken more often."""
        is_rival, count = ~np.isin(self.taken, list(actions)), len(self.actions)
        pairs = self._distinct[1][is_rival] * count + self.taken[is_rival]
        pairs, times = np.unique(pairs, return_counts=True)
        most = np.ones(len(self.states), dtype=np.intp)
        np.maximum.at(most, pairs // count, times)
        return self.times(actions) >= most

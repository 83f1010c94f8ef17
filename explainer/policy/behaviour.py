"""The behavioural model: which action a controller took in which state, and how to say both."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explainer.policy.covers.clauses import Counts, Truths, distinct, literals_of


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
    object_names: tuple[str, ...] = ()
    """Words in a question that the model is lifted over."""

    @cached_property
    def _distinct(self) -> tuple[Truths, Counts]:
        return distinct(self.situations)

    @property
    def states(self) -> Truths:
        return self._distinct[0]

    @property
    def now(self) -> int:
        return int(self._distinct[1][-1])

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

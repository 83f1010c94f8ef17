"""A learned causal model: the causes of each outcome, and its chance given them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from explainer.causal.bins import Bins, binned
from explainer.causal.boosting import Boosted
from explainer.causal.collinearity import CollinearColumn
from explainer.causal.columns import Column, Floats, features_of
from explainer.causal.gates import Gates
from world_model.english import listed


class Method(StrEnum):
    SMOOTH = "smooth"
    BINNED = "binned"


class Learner(StrEnum):
    """Of the smooth method."""

    GATES = "gates"
    BOOSTING = "boosting"
    PERCEPTRON = "perceptron"


@dataclass(frozen=True)
class Score:
    """Of predictions for trials that were held out of the fit."""

    accuracy: float
    log_loss: float


@dataclass(frozen=True)
class AlternativeModels:
    """Other models that fit the trials about as well, also over columns that are no known cause."""

    columns: tuple[int, ...]
    gates: Gates


@dataclass(frozen=True)
class Mechanism:
    """How one outcome comes about, once those that it needs have succeeded."""

    outcome: str
    needs: tuple[str, ...]
    """Earlier outcomes."""
    causes: tuple[int, ...]
    """Indices of the model's columns."""
    gates: Gates
    table: tuple[float, ...]
    """The network's chance for each combination of the causes' bins, the last changing fastest."""
    otherwise: float
    """Its chance once an outcome that it needs has failed."""
    trials: int
    """Those that got as far as this outcome."""
    success_rate: float
    smooth: Score
    binned: Score
    prior_trials: float = 0
    """How many trials the prior was found to be worth."""
    learner: Learner = Learner.GATES
    boosted: Boosted | None = None
    """It stands in for the gates where it predicts clearly better."""
    doubt: AlternativeModels | None = None
    missed_effects: tuple[float, ...] = ()
    """By column, how far the success rate may yet differ between its values, beside the causes."""

    @property
    def predictor(self) -> Gates | Boosted:
        return self.boosted or self.gates


@dataclass(frozen=True)
class CausalModel:
    columns: tuple[Column, ...]
    bins: tuple[Bins, ...]
    fixed: tuple[str, ...]
    mechanisms: tuple[Mechanism, ...]
    """In time order."""
    method: Method
    examples: tuple[tuple[float, ...], ...]
    """Settings with which every outcome succeeded."""
    leaks: tuple[str, ...] = ()
    """Columns that give an outcome away, and so may have been measured after it."""
    twins: tuple[CollinearColumn, ...] = ()
    """Of the causes."""
    left_out: tuple[str, ...] = ()
    """The table's columns that could not be used."""

    @cached_property
    def causes(self) -> tuple[int, ...]:
        return tuple(sorted({n for mechanism in self.mechanisms for n in mechanism.causes}))

    @cached_property
    def changeable(self) -> tuple[int, ...]:
        return tuple(
            n for n in self.causes if set(self.fixed).isdisjoint(self.names(self.group(n)))
        )

    def group(self, column: int) -> list[int]:
        """The column, and those that always moved with it."""
        return [column, *(follower.column for follower in self.twins if follower.leader == column)]

    @property
    def caveats(self) -> list[str]:
        """What no use of the model should leave unsaid."""
        groups = (self.names(self.group(n)) for n in self.causes if self.group(n)[1:])
        together = [
            f"{listed(names)} always moved together, so the trials cannot tell which is the cause."
            for names in groups
        ]
        unread = f"This leaves out {listed(self.left_out)}, which may hide a cause."
        return [*together, *[unread] * bool(self.left_out)]

    def names(self, indices: Sequence[int]) -> list[str]:
        return [self.columns[n].name for n in indices]

    def parents(self, mechanism: Mechanism) -> list[str]:
        return [*self.names(mechanism.causes), *mechanism.needs]

    def root_causes(self, mechanism: Mechanism) -> tuple[int, ...]:
        """Its own, and those that act through the outcomes it needs."""
        earlier = (self.root_causes(m) for m in self.mechanisms if m.outcome in mechanism.needs)
        return tuple(sorted(set(mechanism.causes).union(*earlier)))

    def chance(self, mechanism: Mechanism, settings: Floats, method: Method) -> Floats:
        if method == Method.SMOOTH:
            return mechanism.predictor.probability(self._features(mechanism, settings)).mean(axis=0)
        bins = [self.bins[n] for n in mechanism.causes]
        table = self._tables[mechanism.outcome].reshape([1, *map(len, bins)])
        places = binned(bins, settings[:, mechanism.causes])
        return table[(np.zeros(len(settings), int), *places.T)]

    def probability(self, settings: Floats, method: Method) -> Floats:
        """That every outcome succeeds."""
        return np.prod([self.chance(m, settings, method) for m in self.mechanisms], axis=0)

    def openness(self, settings: Floats) -> Floats:
        """The smooth probability but for flukes, such as wrong labels, which nothing prevents."""
        each = (m.predictor.openness(self._features(m, settings)) for m in self.mechanisms)
        return np.prod([members.mean(axis=0) for members in each], axis=0)

    @cached_property
    def _tables(self) -> dict[str, Floats]:
        return {mechanism.outcome: np.array(mechanism.table) for mechanism in self.mechanisms}

    def _features(self, mechanism: Mechanism, settings: Floats) -> Floats:
        columns = [self.columns[n] for n in mechanism.causes]
        return features_of(columns, settings[:, mechanism.causes])

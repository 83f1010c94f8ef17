"""Comparisons of size, which are unknown for an object whose size was not given."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

from world_model.logic import Atom, Parameter
from world_model.ontology import Entity, Kind
from world_model.predicates.definition import Arguments, Violation
from world_model.snapshot import Snapshot

_LEAST_ERROR_M = 0.001
"""The error of a measurement with a ruler."""


def width_m(entity: Entity) -> float | None:
    """The longer of its two level sides, since it may be turned either way."""
    return max(entity.size_m[:2]) if entity.size_m else None


def error_m(entity: Entity) -> float:
    return max(entity.size_error_m, _LEAST_ERROR_M)


def is_narrower(one: Entity, other: Entity) -> bool | None:
    """Whether one is narrower by more than both widths' errors. None if either is unknown."""
    one_m, other_m = width_m(one), width_m(other)
    if one_m is None or other_m is None:
        return None
    return round(other_m - one_m - error_m(one) - error_m(other), 9) > 0


@dataclass(frozen=True)
class _Narrower:
    name: str = "narrower"
    parameters: tuple[Parameter, ...] = (
        Parameter("?one", Kind.SUPPORT),
        Parameter("?other", Kind.SUPPORT),
    )

    def __call__(self, *arguments: str) -> Atom:
        return Atom(self.name, arguments)

    def holds(self, snapshot: Snapshot, *arguments: str) -> bool | None:
        return is_narrower(*(snapshot.scene.entities.get(n, Entity(n)) for n in arguments))

    def true_of(self, snapshot: Snapshot) -> Iterable[Arguments]:
        pairs = permutations(snapshot.scene.entities, 2)
        return (pair for pair in pairs if self.holds(snapshot, *pair))

    def violations(self, snapshot: Snapshot) -> Iterable[Violation]:
        return ()

    def english(self, positive: bool, *, as_robot: bool = False) -> str:
        return "{0} is narrower than {1}" if positive else "{0} is not narrower than {1}"


NARROWER = _Narrower()

"""Comparisons of size, which are unknown for an object whose size was not given."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

from world_model.logic import Atom, Parameter
from world_model.ontology import Entity, Kind
from world_model.predicates.definition import Arguments, Violation
from world_model.snapshot import Snapshot

_LEAST_RATIO = 1.1 - 1e-9
"""Wider by a tenth. Less may be an error of measurement, or two things meant to be alike."""


def width_m(entity: Entity) -> float | None:
    """The longer of its two level sides, since it may be turned either way."""
    return max(entity.size_m[:2]) if entity.size_m else None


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
        entities = snapshot.scene.entities
        one, other = (width_m(entities[name]) if name in entities else None for name in arguments)
        return None if one is None or other is None else other >= _LEAST_RATIO * one

    def true_of(self, snapshot: Snapshot) -> Iterable[Arguments]:
        pairs = permutations(snapshot.scene.entities, 2)
        return (pair for pair in pairs if self.holds(snapshot, *pair))

    def violations(self, snapshot: Snapshot) -> Iterable[Violation]:
        return ()

    def english(self, positive: bool, *, as_robot: bool = False) -> str:
        return "{0} is narrower than {1}" if positive else "{0} is not narrower than {1}"


NARROWER = _Narrower()

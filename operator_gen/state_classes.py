"""The class that a state word defines: what has been seen to be open, say, can be shut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from world_model.ontology import Entity, Hierarchy


class Membership(NamedTuple):
    is_member: bool
    is_assumed: bool
    """Nothing settles it, so the stricter reading is taken."""


@dataclass(frozen=True)
class StateClasses:
    shown: Mapping[str, Sequence[Entity]]
    """Each demonstration's objects, with all the words that they can have there."""
    hierarchy: Hierarchy

    def membership(self, entity: Entity, word: str, demo: str | None = None) -> Membership:
        """By the nearest evidence: the object itself, its type, or the untyped of its kind.

        `demo` is the demonstration that the object is from, if it is from one.
        """
        kin = [e for own in self.shown.values() for e in own if e.kind == entity.kind]
        same = [e for e in kin if (e.name, e.type) == (entity.name, entity.type)]
        settling = [
            [e for e in same if e in self.shown.get(demo or "", ())],
            same,
            [e for e in kin if entity.type and e.type == entity.type],
        ]
        related = (
            [e for e in kin if above in self.hierarchy.lineage(e.pddl_type)]
            for above in self.hierarchy.lineage(entity.pddl_type)
        )
        groups = [*settling, *related, [e for e in kin if not e.type]]
        for rank, group in enumerate(groups):
            if values := {word in e.words for e in group}:
                is_settled = rank < len(settling) and len(values) == 1
                return Membership(True in values, True in values and not is_settled)
        return Membership(False, False)

    def has_type(self, type_name: str, word: str) -> bool:
        return any(e.type == type_name and word in e.words for s in self.shown.values() for e in s)

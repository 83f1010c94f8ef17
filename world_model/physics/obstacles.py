"""The physical reasons for which something cannot be done, and their English."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from world_model.english import briefly_listed, centimetres
from world_model.ontology import Entity, Size


class Law(StrEnum):
    """A physical constraint. Beside each are an obstacle's `host`, and then its `others`."""

    COVERED = "covered"
    """A container; what lies on it."""
    SHUT = "shut"
    """A container; the thing to be reached."""
    CARRIES_ITSELF = "carries itself"
    """A container; the support that it carries."""
    TOO_LARGE = "too large"
    """A container; a thing that does not go through its opening."""
    NO_ROOM = "no room"
    """A container or surface; its contents."""
    STICKS_OUT = "sticks out"
    """A container that is covered or shut; its contents."""
    FALLS_IN = "falls in"
    """A container; what is to lie on it."""
    UNEVEN = "uneven"
    """A bridge; its two piers."""
    TOO_SHORT = "too short"
    """A bridge; its two piers."""
    TOO_HIGH = "too high"
    """A thing that this robot fails to move at such a height; the same."""


@dataclass(frozen=True)
class Obstacle:
    law: Law
    host: Entity
    others: tuple[Entity, ...]
    """Each has the size of itself with its load. A pier's height is that of its top."""
    laden: frozenset[str] = frozenset()
    """The names of those among `others` whose size includes a load."""
    gap_m: float | None = None
    """The distance between the piers, if their positions are known."""

    def is_refuted_by(self, precedent: "Obstacle") -> bool:
        """Whether as much was seen to work with things of the same types and sizes."""
        own, seen = (Counter(map(_shape, each.others)) for each in (self, precedent))
        is_alike = (self.law, _shape(self.host)) == (precedent.law, _shape(precedent.host))
        return is_alike and own <= seen

    def __str__(self) -> str:
        host, (first, *more) = self.host, self.others
        match self.law:
            case Law.COVERED:
                return f"no hand can reach into {host.name} while {first.name} covers it"
            case Law.SHUT:
                return f"no hand can reach into {host.name} while it is shut"
            case Law.CARRIES_ITSELF:
                return f"{host.name} itself carries {first.name}"
            case Law.TOO_HIGH:
                return f"the robot fails to move {host.name} at such a height"
            case Law.TOO_LARGE:
                return f"{self._sized(first)} does not fit into {self._sized(host)}"
            case Law.NO_ROOM:
                return f"{self._sized(host)} has no room for {self._contents()} together"
            case Law.STICKS_OUT:
                return f"{self._sized(host)} cannot be closed over {self._contents()}"
            case Law.FALLS_IN:
                lid, container = map(self._sized, (first, host))
                return f"{lid} is too small to cover {container}, and would fall in"
            case Law.UNEVEN if not (first.size_m and more[0].size_m):
                return (
                    f"{host.name} would not lie level on {first.name} and {more[0].name}, if the "
                    "things whose sizes are not given are equally tall"
                )
            case Law.UNEVEN:
                tops = (f"{e.name} at {centimetres(e.size_m[2])}" for e in self.others if e.size_m)
                return f"{host.name} would not lie level, with the top of {' and of '.join(tops)}"
        apart = "" if self.gap_m is None else f", which stand {centimetres(self.gap_m)} apart"
        return f"{self._sized(host)} is too short to span {self._contents()}{apart}"

    def _contents(self) -> str:
        return briefly_listed(list(map(self._sized, self.others)))

    def _sized(self, entity: Entity) -> str:
        load = ", with what it carries" * (entity.name in self.laden)
        return entity.name + (f" ({centimetres(*entity.size_m)}{load})" if entity.size_m else "")


def _shape(entity: Entity) -> tuple[str, Size | None]:
    return entity.pddl_type, entity.size_m

"""Objects and their places at one moment, and moves from one place to another."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum
from functools import cached_property

from world_model.english import listed
from world_model.ontology import TABLE, Entity, Kind, spoken

Supports = Mapping[str, str]
"""What each object stands on or lies in. One that is left out is in the air or, in a goal, free."""


class Relation(StrEnum):
    ON = "on"
    IN = "in"


class Manner(StrEnum):
    """How a hand deals with an object."""

    CARRY = "carry"
    PUSH = "push"
    TOUCH = "touch"


@dataclass(frozen=True, order=True)
class Place:
    support: str = TABLE
    relation: Relation = Relation.ON
    also_on: str | None = None
    """The second support of a bridge."""

    @property
    def supports(self) -> tuple[str, ...]:
        return (self.support,) if self.also_on is None else (self.support, self.also_on)

    def renamed(self, names: Mapping[str, str]) -> "Place":
        first, *second = (names.get(name, name) for name in self.supports)
        return Place(first, self.relation, *second)

    def in_english(self, *, moving: bool = False) -> str:
        return f"{self.relation}{'to' if moving else ''} {listed(list(map(spoken, self.supports)))}"

    def __str__(self) -> str:
        return f"{self.relation} {listed(self.supports)}"


@dataclass(frozen=True)
class Move:
    """An object going from one place to another."""

    block: str
    source: str
    onto: str
    _: KW_ONLY
    relation: Relation = Relation.ON
    also_onto: str | None = None
    how: Manner = Manner.CARRY

    @property
    def place(self) -> Place:
        return Place(self.onto, self.relation, self.also_onto)


def move_to(block: str, source: str, place: Place, how: Manner = Manner.CARRY) -> Move:
    return Move(
        block, source, place.support, relation=place.relation, also_onto=place.also_on, how=how
    )


@dataclass(frozen=True)
class Scene:
    entities: Mapping[str, Entity]
    places: Mapping[str, Place]
    """Surfaces have none, and nor has an object that is in the air."""

    @staticmethod
    def of_blocks(on: Supports, surfaces: Iterable[str] = ()) -> "Scene":
        entities = [*map(Entity, on), *(Entity(name, Kind.SURFACE) for name in surfaces)]
        return Scene({e.name: e for e in entities}, {b: Place(below) for b, below in on.items()})

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: entity.kind for name, entity in self.entities.items()}

    @cached_property
    def on(self) -> dict[str, str]:
        """Each block's first support, or its container."""
        return {n: p.support for n, p in self.places.items() if self.kinds[n] == Kind.BLOCK}

    @property
    def surfaces(self) -> tuple[str, ...]:
        return self.of_kind(Kind.SURFACE)

    @property
    def tallest(self) -> int:
        """The most blocks in one tower."""
        return max(map(len, self.towers()), default=0)

    def of_kind(self, kind: Kind) -> tuple[str, ...]:
        return tuple(name for name, own in self.kinds.items() if own == kind)

    def towers(self) -> list[list[str]]:
        return towers_of(self.on)

    def with_place(self, name: str, place: Place | None) -> "Scene":
        """With no place, the object is in the air."""
        places = {**self.places, name: place}
        return replace(self, places={n: p for n, p in places.items() if p is not None})

    def with_word(self, name: str, word: str, value: bool) -> "Scene":
        words = set(self.entities[name].words) - {word} | ({word} if value else set())
        changed = replace(self.entities[name], words=tuple(sorted(words)))
        return replace(self, entities={**self.entities, name: changed})

    def __str__(self) -> str:
        """As a user would type it."""
        bearing = {support for place in self.places.values() for support in place.supports}
        untold, parts = dict(self.places), []
        tops = [tower[-1] for tower in self.towers() if tower[-1] not in bearing]
        for name in (*tops, *self.places):
            if name not in untold:
                continue
            words = [name]
            while (place := untold.pop(name, None)) is not None:
                words.append(str(place))
                name = place.support if place.also_on is None else TABLE
            parts.append(" ".join(words))
        states = (f"{e.name} is {word}" for e in self.entities.values() for word in e.words)
        return ", ".join([*parts, *states])


def towers_of(on: Supports) -> list[list[str]]:
    """Each tower's blocks, lowest first."""
    above = {support: block for block, support in on.items() if support in on}
    towers = [[block] for block, support in on.items() if support not in on]
    for tower in towers:
        while tower[-1] in above:
            tower.append(above[tower[-1]])
    return towers


def scenes_along(scene: Scene, moves: Iterable[Move]) -> Iterator[Scene]:
    """`scene`, and what it is after each move."""
    yield scene
    for move in moves:
        scene = scene.with_place(move.block, move.place)
        yield scene

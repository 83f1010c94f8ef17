"""A state: entities, their poses and the atoms that relate them. Places and towers are views."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Annotated

from pydantic import PlainSerializer

from world_model.english import listed
from world_model.logic import Atom
from world_model.ontology import TABLE, Entity, Kind, spoken
from world_model.poses import Cuboid

Supports = Mapping[str, str]
"""What each object stands on or lies in. One that is left out is in the air or, in a goal, free."""


class Relation(StrEnum):
    ON = "on"
    IN = "in"

    @property
    def predicate(self) -> str:
        return "on-top" if self == Relation.ON else "inside"


PLACING = tuple(relation.predicate for relation in Relation)


class ContactMode(StrEnum):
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

    def __post_init__(self) -> None:
        if self.also_on is not None and self.also_on < self.support:  # They have no order.
            vars(self).update(support=self.also_on, also_on=self.support)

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
    how: ContactMode = ContactMode.CARRY
    position: Atom | None = None
    """Among its new neighbours, such as that it is left of one, if that is the move's point."""

    @property
    def place(self) -> Place:
        return Place(self.onto, self.relation, self.also_onto)

    @property
    def ending(self) -> str:
        """Such as "onto mat, left of plate"."""
        beside = f", {whereabouts(self.position)}" if self.position else ""
        return self.place.in_english(moving=True) + beside


def move_to(
    block: str,
    source: str,
    place: Place,
    how: ContactMode = ContactMode.CARRY,
    position: Atom | None = None,
) -> Move:
    return Move(
        block,
        source,
        place.support,
        relation=place.relation,
        also_onto=place.also_on,
        how=how,
        position=position,
    )


def place_atoms(name: str, place: Place) -> list[Atom]:
    return [Atom(place.relation.predicate, (name, support)) for support in place.supports]


def places_in(atoms: Iterable[Atom]) -> dict[str, Place]:
    """Each object's place according to the atoms. It is the inverse of `place_atoms`."""
    found, places = defaultdict(list), {}
    for word, names in sorted((a.predicate, a.arguments) for a in atoms if a.predicate in PLACING):
        if word == PLACING[0]:
            found[names[0]].append(names[1])
        else:
            places[names[0]] = Place(names[1], Relation.IN)
    return places | {n: Place(first, Relation.ON, *more[:1]) for n, (first, *more) in found.items()}


def whereabouts(position: Atom) -> str:
    """Such as "left of plate". A position's predicate is named by its English."""
    return f"{position.predicate.replace('-', ' ')} {listed(position.arguments[1:])}"


@dataclass(frozen=True)
class Scene:
    entities: Mapping[str, Entity]
    atoms: Annotated[frozenset[Atom], PlainSerializer(sorted, list[Atom])]
    """What is on or in what, and the positions. They are stored in order, for files to repeat."""
    poses: Mapping[str, Cuboid] = field(default_factory=dict, compare=False)
    """The poses of the objects that were measured and have not been moved since."""

    @staticmethod
    def of(
        entities: Mapping[str, Entity], places: Mapping[str, Place], positions: Iterable[Atom] = ()
    ) -> "Scene":
        placing = (atom for name, place in places.items() for atom in place_atoms(name, place))
        among = (atom for atom in positions if entities.keys() >= set(atom.arguments))
        return Scene(entities, frozenset([*placing, *among]))

    @staticmethod
    def of_blocks(on: Supports, surfaces: Iterable[str] = ()) -> "Scene":
        entities = [*map(Entity, on), *(Entity(name, Kind.SURFACE) for name in surfaces)]
        return Scene.of({e.name: e for e in entities}, {b: Place(below) for b, below in on.items()})

    @cached_property
    def places(self) -> dict[str, Place]:
        """Surfaces have none, and nor has an object that is in the air."""
        found = places_in(self.atoms)
        return {name: found[name] for name in self.entities if name in found} | found

    @cached_property
    def positions(self) -> list[Atom]:
        return sorted(atom for atom in self.atoms if atom.predicate not in PLACING)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: entity.kind for name, entity in self.entities.items()}

    @property
    def types(self) -> dict[str, str]:
        return {name: entity.pddl_type for name, entity in self.entities.items()}

    @property
    def has_bridge(self) -> bool:
        return any(place.also_on for place in self.places.values())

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

    def is_lid(self, place: Place) -> bool:
        """Whether an object in that place covers a container."""
        return place.relation == Relation.ON and self.kinds.get(place.support) == Kind.CONTAINER

    def towers(self) -> list[list[str]]:
        return towers_of(self.on)

    def with_place(self, name: str, place: Place | None, position: Atom | None = None) -> "Scene":
        """The scene with an object moved, or in the air if `place` is None. Its positions end."""
        left = place_atoms(name, self.places[name]) if name in self.places else []
        left += (atom for atom in self.positions if name in atom.arguments)
        taken = [*(place_atoms(name, place) if place else ()), *filter(None, [position])]
        poses = {other: pose for other, pose in self.poses.items() if other != name}
        return Scene(self.entities, self.atoms.difference(left).union(taken), poses)

    def with_word(self, name: str, word: str, value: bool) -> "Scene":
        words = set(self.entities[name].words) - {word} | ({word} if value else set())
        changed = replace(self.entities[name], words=tuple(sorted(words)))
        return replace(self, entities={**self.entities, name: changed})

    def __str__(self) -> str:
        """The scene in the words that a user would type."""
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
        parts += (f"{atom.arguments[0]} {whereabouts(atom)}" for atom in self.positions)
        states = (f"{e.name} is {word}" for e in self.entities.values() for word in e.words)
        return ", ".join([*parts, *states])


def towers_of(on: Supports) -> list[list[str]]:
    """Each tower's blocks, lowest first. A block that carries two is in both their towers."""
    above = defaultdict(list)
    for block, support in on.items():
        above[support].append(block)
    towers = [[block] for block, support in on.items() if support not in on]
    for tower in towers:
        while loads := above[tower[-1]]:
            towers += ([*tower, load] for load in loads[1:])
            tower.append(loads[0])
    return towers


def scenes_along(scene: Scene, moves: Iterable[Move]) -> Iterator[Scene]:
    """`scene`, and what it is after each move."""
    yield scene
    for move in moves:
        scene = scene.with_place(move.block, move.place, move.position)
        yield scene

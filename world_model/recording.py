"""What happened in a demonstration: a first scene, and each change that was read off its tracks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from world_model.doubts import Doubt
from world_model.logic import Atom
from world_model.ontology import TABLE, Entity, Kind
from world_model.poses import Cuboid, Point
from world_model.predicates.states import OPEN
from world_model.scene import ContactMode, Move, Place, Scene
from world_model.tracks import Box, Rest, SceneObject, StateChange, Tracks

_WIDE = 1.7
"""A block is wide if it is this many times as wide as the median block in the picture."""


@dataclass(frozen=True)
class ObservedMove(Move):
    """A move with four moments: the hand arrives, the object starts, it stops, the hand leaves."""

    hand: str
    grasp_s: float
    lift_s: float
    land_s: float
    release_s: float
    origin: Point
    destination: Point
    box: Box | None = None
    """Around the object where it landed, in a video."""
    passed_from: str | None = None
    """The other hand, if that one picked the object up and passed it over."""
    passed_s: float | None = None
    helped_by: str | None = None
    """The other hand, if both carry the object."""
    is_meant: bool = False
    """Set if the user has said that it was no slip, and its position no accident."""
    is_dictated: bool = False
    """Set if the user has said where it went, so that no position is measured for it."""

    def to(self, place: Place) -> "ObservedMove":
        return replace(self, onto=place.support, relation=place.relation, also_onto=place.also_on)


@dataclass(frozen=True)
class Touch:
    """A hand bears on an object that keeps its place."""

    block: str
    hand: str
    start_s: float
    end_s: float
    slid_to: Point | None = None
    """Set if it slides as its state changes, which takes it to no other place."""


@dataclass(frozen=True)
class Use:
    """A held object acts on another, as in pouring or wiping."""

    block: str
    target: str
    time_s: float


@dataclass(frozen=True)
class Fall:
    """An object comes to another place with no hand at it."""

    block: str
    time_s: float
    place: Place | None
    """None if it has left the table."""
    destination: Point = ()


@dataclass(frozen=True, kw_only=True)
class History:
    """What happened to the objects."""

    objects: tuple[SceneObject, ...]
    moves: tuple[ObservedMove, ...]
    """In order of release."""
    touches: tuple[Touch, ...] = ()
    falls: tuple[Fall, ...] = ()
    uses: tuple[Use, ...] = ()
    events: tuple[StateChange, ...] = ()
    facts: tuple[Atom, ...] = ()
    """The user's own, which never change."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self.doubts))

    @property
    def first_scene(self) -> Scene:
        return self.scene_at(-math.inf)

    @property
    def last_scene(self) -> Scene:
        """The final scene, without the objects that have fallen off the table."""
        scene = self.scene_at(math.inf)
        kept = (*scene.places, *scene.surfaces)
        return replace(scene, entities={name: scene.entities[name] for name in kept})

    def scene_at(self, time_s: float) -> Scene:
        resting = places_at(self.objects, self.moves, time_s, self.falls).values()
        places = {item.name: item.place for item in resting if item.kind != Kind.SURFACE}
        scene = Scene.of(self._entities, places, self._positions_at(time_s))
        values = {(e.block, e.word): e.value for e in self.events if e.time_s < time_s}
        for (name, word), value in values.items():
            scene = scene.with_word(name, word, value)
        return scene

    @cached_property
    def _entities(self) -> dict[str, Entity]:
        """The objects as entities. A picture gives no sizes, but it shows which blocks are wide."""
        blocks = (item for item in self.objects if item.kind == Kind.BLOCK)
        widths = {item.name: item.box[2] - item.box[0] for item in blocks if item.box}
        usual = sorted(widths.values())[(len(widths) - 1) // 2] if widths else math.inf
        return {
            item.name: replace(
                item.entity,
                is_wide=widths.get(item.name, 0) > _WIDE * usual,
                slide=item.slide or self._slide_of(item),
            )
            for item in self.objects
        }

    def _slide_of(self, item: SceneObject) -> Point | None:
        """The direction in which a drawer opens, from its motion in a track log."""
        end = next((t.slid_to for t in self.touches if t.block == item.name and t.slid_to), None)
        if end is None or len(item.position) != 3:
            return None
        sign = -1 if OPEN in item.words else 1
        return tuple(round(sign * (end[axis] - item.position[axis]), 3) for axis in (0, 1))

    def poses_at(self, time_s: float) -> dict[str, Cuboid]:
        """The poses in metres. A log measures them, and a picture estimates those on the table."""
        poses = {}
        slid = {t.block: t.slid_to for t in self.touches if t.slid_to and t.end_s < time_s}
        standing = [item for item in self.objects if item.on == TABLE and not item.slide]
        for name, item in places_at(self.objects, self.moves, time_s, self.falls).items():
            if len(item.position) == 3:
                poses[name] = Cuboid(slid.get(name, item.position), item.size_m or (0, 0, 0))
            elif item.on == TABLE and standing and not item.slide:
                known = next((own for own in standing if own.name == name), standing[0])
                poses |= {name: pose} if (pose := item.pose_beside(known)) else {}
        return poses

    def _positions_at(self, time_s: float) -> Iterator[Atom]:
        """The positions that moves have given. Each lasts until one of its objects is moved."""
        for move in self.moves:
            if move.position and move.land_s < time_s:
                moved = (
                    (m.block, m.lift_s if m.how == ContactMode.CARRY else m.land_s)
                    for m in self.moves
                )
                leaving = (*moved, *((fall.block, fall.time_s) for fall in self.falls))
                if not any(
                    name in move.position.arguments and move.land_s < left_s < time_s
                    for name, left_s in leaving
                ):
                    yield move.position


@dataclass(frozen=True, kw_only=True)
class Recording(History, Tracks):
    """Tracks with their history. A correction edits the history."""


def places_at(
    objects: Iterable[SceneObject],
    moves: Iterable[ObservedMove],
    time_s: float,
    falls: Iterable[Fall] = (),
) -> dict[str, SceneObject]:
    """Each object where it last came to rest. One that is in the air or gone is left out."""
    latest: dict[str, ObservedMove | Fall] = {}
    changes: list[tuple[float, ObservedMove | Fall]] = [
        *((move.lift_s, move) for move in moves),
        *((fall.time_s, fall) for fall in falls),
    ]
    for start_s, change in sorted(changes, key=lambda pair: pair[0]):
        if isinstance(change, ObservedMove) and change.how == ContactMode.PUSH:
            start_s = change.land_s  # It never leaves its support.
        if start_s < time_s:
            latest[change.block] = change
    resting = {}
    for item in objects:
        match latest.get(item.name):
            case None:
                resting[item.name] = item
            case ObservedMove() as move if move.land_s < time_s:
                landed = replace(item, position=move.destination, box=move.box)
                resting[item.name] = landed.at(move.place)
            case Fall(place=Place() as place, destination=position):
                resting[item.name] = replace(item, position=position, box=None).at(place)
    return resting


def rests_of(
    objects: Iterable[SceneObject], moves: Sequence[ObservedMove], end_s: float
) -> dict[str, tuple[Rest, ...]]:
    """Reconstruct each object's rests from the moves alone, with no path between them."""
    found = {}
    for item in (item for item in objects if item.position):
        rests = [Rest(0, end_s, item.position, item.place)]
        for move in (move for move in moves if move.block == item.name and move.destination):
            rests[-1] = replace(rests[-1], end_s=move.lift_s)
            rise, unseen_s = 0 if move.how == ContactMode.PUSH else None, (move.lift_s, move.land_s)
            rests.append(
                Rest(move.land_s, end_s, move.destination, move.place, rise=rise, unseen_s=unseen_s)
            )
        found[item.name] = tuple(rests)
    return found

"""What perception makes of a demonstration, whatever device it came from.

A recording is a sequence of snapshots, kept as the first one and each change. Times are seconds
from the first frame, and a change shows just after its own time. Positions are in the source's own
units: pixels of the first frame as displayed, for a video.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from world_model.colours import NAMED_COLOURS
from world_model.doubts import Doubt
from world_model.errors import NothingDemonstratedError
from world_model.logic import Atom
from world_model.ontology import Entity, Kind, Size
from world_model.progress import Progress
from world_model.scene import Manner, Move, Place, Relation, Scene

if TYPE_CHECKING:
    from world_model.motion import Floats

MAX_DURATION_S = 3600

Point = tuple[float, ...]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@dataclass(frozen=True)
class SceneObject:
    """An object as it was in the first frame."""

    name: str
    kind: Kind
    on: str
    position: Point
    box: Box | None = None
    _: KW_ONLY
    relation: Relation = Relation.ON
    also_on: str | None = None
    type: str | None = None
    size_m: Size | None = None
    words: tuple[str, ...] = ()
    colour: str | None = None
    """The word for it, if a picture showed it."""
    size_error_m: float = 0.0

    @property
    def entity(self) -> Entity:
        colour = NAMED_COLOURS.get(self.colour or "")
        return Entity(
            self.name,
            self.kind,
            self.type,
            self.size_m,
            self.words,
            colour,
            None,
            self.size_error_m,
        )

    @property
    def place(self) -> Place:
        return Place(self.on, self.relation, self.also_on)

    def at(self, place: Place) -> "SceneObject":
        return replace(self, on=place.support, relation=place.relation, also_on=place.also_on)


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
    is_meant: bool = False
    """Set if the user has said that it was no slip."""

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
class Fall:
    """An object comes to another place with no hand at it."""

    block: str
    time_s: float
    place: Place | None
    """None if it has left the table."""
    destination: Point = ()


@dataclass(frozen=True)
class StateChange:
    block: str
    word: str
    value: bool
    time_s: float

    def alters(self, scene: Scene) -> bool:
        return (self.word in scene.entities[self.block].words) != self.value

    @property
    def verb_phrase(self) -> str:
        return f"{'became' if self.value else 'stopped being'} {self.word}"

    def __str__(self) -> str:
        return f"{self.block} {self.verb_phrase}"


@dataclass(frozen=True, kw_only=True)
class History:
    """What happened to the objects."""

    objects: tuple[SceneObject, ...]
    moves: tuple[ObservedMove, ...]
    """In order of release."""
    touches: tuple[Touch, ...] = ()
    falls: tuple[Fall, ...] = ()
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
        """Without what has fallen off the table."""
        scene = self.scene_at(math.inf)
        kept = (*scene.places, *scene.surfaces)
        return replace(scene, entities={name: scene.entities[name] for name in kept})

    def scene_at(self, time_s: float) -> Scene:
        resting = places_at(self.objects, self.moves, time_s, self.falls).values()
        scene = Scene(
            {item.name: item.entity for item in self.objects},
            {item.name: item.place for item in resting if item.kind != Kind.SURFACE},
        )
        values = {(e.block, e.word): e.value for e in self.events if e.time_s < time_s}
        for (name, word), value in values.items():
            scene = scene.with_word(name, word, value)
        return scene


@dataclass(frozen=True, kw_only=True)
class Recording(History):
    times_s: tuple[float, ...]
    block_width: float
    """The unit of distance. In a video, it is more than a block where the hand dwarfs them."""
    hands: Mapping[str, tuple[Point | None, ...]]
    """Each hand's grasp point in each frame; None where it was not seen."""
    views: tuple[tuple[float, tuple[float, ...]], ...] = ()
    """Whenever a camera has moved: the time, and the homography from the first frame, by rows."""

    def path(self, hand: str) -> "Floats":
        """A row for each frame, in block widths; NaN where the hand was not seen."""
        import numpy as np  # Slow to import, and planning reads no path.

        points = self.hands[hand]
        unseen = (np.nan,) * max(len(point or ()) for point in points)
        return np.array([point or unseen for point in points]) / self.block_width


class Perceiver(Protocol):
    """Reads one kind of source."""

    def check(self, source: Path) -> None:
        """Raise `InputError` quickly for what `perceive` would refuse after long work."""

    def perceive(self, source: Path, progress: Progress) -> Recording: ...

    def why_nothing(self, source: Path, recording: Recording) -> NothingDemonstratedError:
        """For a recording that has no move: the likely cause, and what would help."""


def as_points(path: "Floats", decimals: int) -> tuple[Point | None, ...]:
    rows = path.round(decimals).tolist()
    return tuple(None if math.isnan(row[0]) else tuple(row) for row in rows)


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
        if isinstance(change, ObservedMove) and change.how == Manner.PUSH:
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

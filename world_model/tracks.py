"""What perception gives, whatever the device: where hands and objects are, and nothing of moves.

Times are seconds from the first frame, and a change shows just after its own time. Points are in
the source's own units: pixels of the first frame as displayed, for a video.
"""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from world_model.colours import NAMED_COLOURS
from world_model.doubts import Doubt
from world_model.errors import NothingDemonstratedError
from world_model.ontology import CAMERA_PITCH_DEGREES, Entity, Estimate, Kind, Size
from world_model.poses import Cuboid, Point
from world_model.progress import Progress
from world_model.scene import Place, Relation, Scene

if TYPE_CHECKING:
    from world_model.motion import Floats

MAX_DURATION_S = 3600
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
    noun: str | None = None
    """What a picture showed it to be. Unlike a type, it binds no rule."""
    estimate: Estimate | None = None
    slide: Point | None = None
    """The way that a picture showed it to slide open, to the right and away from the viewer."""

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
            size_error_m=self.size_error_m,
            estimate=self.estimate,
            slide=self.slide,
        )

    @property
    def place(self) -> Place:
        return Place(self.on, self.relation, self.also_on)

    def extent(self, block_width: float) -> Point:
        """Along each axis of the source."""
        if self.box:
            return self.box[2] - self.box[0], self.box[3] - self.box[1]
        return self.entity.extent(block_width)

    def pose_beside(self, known: "SceneObject") -> Cuboid | None:
        """Estimate its pose from its box, relative to an object whose position is known."""
        if not (self.box and self.estimate and known.box and known.estimate):
            return None
        width_m, depth_m, height_m = self.estimate.size_m
        m_per_px = known.estimate.size_m[0] / (known.box[2] - known.box[0])
        right_px = (self.box[0] + self.box[2] - known.box[0] - known.box[2]) / 2
        away_px = (known.box[3] - self.box[3]) / math.sin(math.radians(CAMERA_PITCH_DEGREES))
        x, y = known.estimate.position_m
        y += m_per_px * away_px + (depth_m - known.estimate.size_m[1]) / 2
        return Cuboid((x + m_per_px * right_px, y, height_m / 2), (width_m, depth_m, height_m))

    def at(self, place: Place) -> "SceneObject":
        return replace(self, on=place.support, relation=place.relation, also_on=place.also_on)


@dataclass(frozen=True)
class StateChange:
    block: str
    word: str
    value: bool
    time_s: float
    tool: str | None = None
    """In a plan, the held thing that brings it about."""

    def alters(self, scene: Scene) -> bool:
        return (self.word in scene.entities[self.block].words) != self.value

    @property
    def verb_phrase(self) -> str:
        return f"{'became' if self.value else 'stopped being'} {self.word}"

    def __str__(self) -> str:
        return f"{self.block} {self.verb_phrase}"


@dataclass(frozen=True)
class Rest:
    """A stretch in which an object is seen to keep its position. It may be in a hand."""

    start_s: float
    end_s: float
    position: Point
    place: Place | None
    """None if it has left the table."""
    _: KW_ONLY
    box: Box | None = None
    is_aloft: bool = False
    """Whether nothing that is tracked bears it."""
    way: tuple[Point, ...] = ()
    """Each detection since the rest before, as a time and then a point."""
    rise: float | None = None
    """How far that way went above a straight line, in block widths, if that could be seen."""
    unseen_s: tuple[float, float] | None = None
    """If it came unseen: the latest that it can have left, and the earliest that it came here."""
    doubts: tuple[Doubt, ...] = ()
    """Doubts about this place, which matter only if the object was set down here."""


@dataclass(frozen=True, kw_only=True)
class Tracks:
    times_s: tuple[float, ...]
    block_width: float
    """The unit of distance. In a video, it is more than a block where the hand dwarfs them."""
    hands: Mapping[str, tuple[Point | None, ...]]
    """Each hand's grasp point in each frame; None where it was not seen."""
    objects: tuple[SceneObject, ...]
    rests: Mapping[str, tuple[Rest, ...]] = field(default_factory=dict)
    """Each object's, in order."""
    events: tuple[StateChange, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    views: tuple[tuple[float, tuple[float, ...]], ...] = ()
    """Whenever a camera has moved: the time, and the homography from the first frame, by rows."""

    @property
    def is_pictured(self) -> bool:
        """A picture has no depth, so a hand that seems to be at an object may not be."""
        return any(item.box for item in self.objects)

    def path(self, hand: str) -> "Floats":
        """A row for each frame, in block widths; NaN where the hand was not seen."""
        import numpy as np  # Slow to import, and planning reads no path.

        points = self.hands[hand]
        positions = (*points, *(item.position for item in self.objects))
        unseen = (np.nan,) * max(len(point or ()) for point in positions)
        return np.array([point or unseen for point in points]) / self.block_width


class Perceiver(Protocol):
    """Reads one kind of source."""

    def check(self, source: Path) -> None:
        """Raise `InputError` quickly for what `perceive` would refuse after long work."""

    def perceive(self, source: Path, progress: Progress) -> Tracks: ...

    def why_nothing(self, source: Path, tracks: Tracks) -> NothingDemonstratedError:
        """For tracks in which no move is found: the likely cause, and what would help."""


def as_points(path: "Floats", decimals: int) -> tuple[Point | None, ...]:
    rows = path.round(decimals).tolist()
    return tuple(None if math.isnan(row[0]) else tuple(row) for row in rows)

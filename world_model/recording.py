"""What perception makes of a demonstration, whatever device it came from.

Times are seconds from the first frame. Places are in the source's own units: pixels of the first
frame as displayed, for a video. `Recording.block_width` turns them into block widths.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from world_model.motion import Floats
from world_model.ontology import Kind
from world_model.scene import Move, Supports

MAX_DURATION_S = 3600

Point = tuple[float, ...]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""


@dataclass(frozen=True)
class SceneObject:
    """A block or a surface, as it was in the first frame."""

    name: str
    kind: Kind
    on: str
    position: Point
    box: Box | None = None


@dataclass(frozen=True)
class ObservedMove(Move):
    """A move with its four events: grasp, lift-off, landing and release, in that order."""

    hand: str
    grasp_s: float
    lift_s: float
    land_s: float
    release_s: float
    origin: Point
    destination: Point
    box: Box | None = None
    """Around the block where it landed, in a video."""
    passed_from: str | None = None
    """The other hand, if that one picked the block up and passed it over."""


@dataclass(frozen=True)
class Doubt:
    """A warning, with the block and moment that it is about, so that a correction can end it."""

    text: str
    block: str | None = None
    time_s: float = 0.0


@dataclass(frozen=True)
class Recording:
    times_s: tuple[float, ...]
    block_width: float
    """The unit of distance. In a video, it is more than a block where the hand dwarfs them."""
    hands: Mapping[str, tuple[Point | None, ...]]
    """Each hand's grasp point in each frame; None where it was not seen."""
    objects: tuple[SceneObject, ...]
    moves: tuple[ObservedMove, ...]
    """In order of release."""
    doubts: tuple[Doubt, ...] = ()

    def path(self, hand: str) -> Floats:
        """A row for each frame, in block widths; NaN where the hand was not seen."""
        points = self.hands[hand]
        unseen = (np.nan,) * max(len(point or ()) for point in points)
        return np.array([point or unseen for point in points]) / self.block_width


def as_points(path: Floats, decimals: int) -> tuple[Point | None, ...]:
    rows = np.round(path, decimals).tolist()
    return tuple(None if math.isnan(row[0]) else tuple(row) for row in rows)


def supports_at(
    objects: Iterable[SceneObject], moves: Iterable[ObservedMove], time_s: float
) -> Supports:
    """What each block rests on at a moment. An event counts from just after its own time."""
    resting = places_at(objects, moves, time_s).values()
    return {item.name: item.on for item in resting if item.kind == Kind.BLOCK}


def places_at(
    objects: Iterable[SceneObject], moves: Iterable[ObservedMove], time_s: float
) -> dict[str, SceneObject]:
    """Each object where it has last landed by a moment. A block in the air is left out."""
    resting = {item.name: item for item in objects}
    for move in sorted(moves, key=lambda move: move.lift_s):
        if move.land_s < time_s:
            resting[move.block] = SceneObject(
                move.block, Kind.BLOCK, move.onto, move.destination, move.box
            )
        elif move.lift_s < time_s:
            resting.pop(move.block, None)
    return resting

"""A container's drawer or hinged lid: its two bodies, the joint between them, and its knob.

While it is shut, both bodies have the container's frame. A share is of the joint's travel.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import UP, Pose, Vector
from executor.simulation.dimensions import WALL_M
from executor.simulation.parts import Box, cylinder, triple
from executor.simulation.shapes import KNOB_M, Shape
from world_model.ontology import Kind

_SWING_RAD = math.radians(130)
_PLAY_M = 0.003
"""Between the parts that move past each other."""
_PANEL_M, _STEM_M = 0.008, 0.01
_STAND_OFF_M = 0.032
"""From the front to the middle of the knob, for the fingers."""
_KNOB_BELOW_TOP_M, _LEAST_CABINET_M = 0.026, 0.054
"""The widest palm then passes over the cabinet, and the fingertips over the table."""
_LID_KG = 0.05
_SHADE = 0.82


@dataclass(frozen=True, eq=False)
class Closure:
    name: str
    """Of the container."""
    shape: Shape
    fixture: Shape
    """The cabinet, or the lid."""
    outwards: Vector
    """The level direction from the container to its knob."""
    knob_m: Vector
    travel: float
    """In metres for a slide, and in radians for a hinge."""
    pivot_m: Vector | None = None
    """A point of the hinge."""

    @property
    def slides(self) -> bool:
        return self.pivot_m is None

    @property
    def fixture_name(self) -> str:
        return f"{self.name}'s {'cabinet' if self.slides else 'lid'}"

    @property
    def moving(self) -> str:
        return self.name if self.slides else self.fixture_name

    @property
    def fixed(self) -> str:
        return self.fixture_name if self.slides else self.name

    @property
    def moving_shape(self) -> Shape:
        return self.shape if self.slides else self.fixture

    @property
    def across(self) -> Vector:
        """The direction along which the fingers close on the knob."""
        return np.cross(self.outwards, UP)

    @property
    def axis(self) -> Vector:
        return self.outwards if self.slides else self.across

    def motion(self, share: float) -> Pose:
        """The pose of the moving body, in the frame of the fixed one."""
        way = share * self.travel * self.axis
        if self.pivot_m is None:
            return Pose(way, Rotation.identity())
        turn = Rotation.from_rotvec(way)
        return Pose(self.pivot_m - turn.apply(self.pivot_m), turn)

    def share_of(self, motion: Pose) -> float:
        way = motion.position_m if self.slides else motion.rotation.as_rotvec()
        return float(way @ self.axis / self.travel)

    def knob_at_m(self, share: float) -> Vector:
        return (self.motion(share) @ Pose(self.knob_m, Rotation.identity())).position_m

    def tray_at_m(self, share: float) -> Vector:
        """How far the container and its contents are then from where they are when shut."""
        return self.motion(share).position_m if self.slides else np.zeros(3)

    @property
    def swept_m(self) -> Vector:
        """The least and the greatest corner of all the room that it needs."""
        corners_m = [self.shape.corners_m, self.fixture.corners_m]
        for motion in map(self.motion, np.linspace(0, 1, 12)):
            corners_m.append(motion.rotation.apply(self.moving_shape.corners_m) + motion.position_m)
        points_m = np.concatenate(corners_m)
        return np.array([points_m.min(axis=0), points_m.max(axis=0)])


def drawer(name: str, tray: Shape, outwards: Vector, headroom_m: float) -> Closure:
    """`headroom_m` is the height over the table that its contents need."""
    length_m, breadth_m = _sides_m(tray, outwards)
    foot_m, outer_m = -tray.size_m[2] / 2, breadth_m + 2 * (_PLAY_M + _PANEL_M)
    tall_m = max(max(tray.size_m[2], headroom_m) + _PLAY_M + _PANEL_M, _LEAST_CABINET_M)
    middle_m, front_m, back_m = foot_m + tall_m / 2, length_m / 2, -length_m / 2 - _PLAY_M
    deep_m, along_m = length_m, -_PLAY_M
    side_m, inner_m = (outer_m - _PANEL_M) / 2, tall_m - _PANEL_M
    walls = [
        ((deep_m, outer_m, _PANEL_M), (along_m, 0, foot_m + tall_m - _PANEL_M / 2)),
        ((_PANEL_M, outer_m, tall_m), (back_m - _PANEL_M / 2, 0, middle_m)),
        *(
            ((deep_m, _PANEL_M, inner_m), (along_m, side * side_m, foot_m + inner_m / 2))
            for side in (-1, 1)
        ),
    ]
    cabinet = Shape(
        Kind.SUPPORT,
        tray.size_m,
        triple(_SHADE * np.array(tray.colour)),
        tuple(_box(outwards, *wall) for wall in walls),
    )
    front = _box(outwards, (WALL_M, outer_m, tall_m), (front_m + WALL_M / 2, 0, middle_m))
    stem, knob = _knob(outwards, front_m + WALL_M, foot_m + tall_m - _KNOB_BELOW_TOP_M)
    shape = replace(tray, parts=(*tray.parts, front, stem, knob), handles=(knob,))
    return Closure(name, shape, cabinet, outwards, np.array(knob.centre_m), length_m - WALL_M)


def hinged(name: str, body: Shape, outwards: Vector) -> Closure:
    length_m, top_m = _sides_m(body, outwards)[0], body.size_m[2] / 2
    size_m, middle_m = (*body.size_m[:2], _PANEL_M), top_m + _PANEL_M / 2
    plate = cylinder(size_m, middle_m) if body.is_round else Box(size_m, (0, 0, middle_m))
    stem, knob = _knob(outwards, length_m / 2, top_m + _STEM_M / 2)
    colour = triple(_SHADE * np.array(body.colour))
    lid = Shape(Kind.SUPPORT, body.size_m, colour, (plate, stem, knob), (knob,), _LID_KG)
    pivot_m = top_m * UP - length_m / 2 * outwards
    knob_m = np.array(knob.centre_m)
    return Closure(name, replace(body, handles=()), lid, outwards, knob_m, _SWING_RAD, pivot_m)


def _sides_m(shape: Shape, outwards: Vector) -> tuple[float, float]:
    """Along a direction, and across it."""
    depth_m, width_m, _ = shape.size_m
    return (depth_m, width_m) if outwards[0] else (width_m, depth_m)


def _knob(outwards: Vector, front_m: float, z_m: float) -> tuple[Box, Box]:
    stem_m = _STAND_OFF_M - KNOB_M / 2
    return (
        _box(outwards, (stem_m, _STEM_M, _STEM_M), (front_m + stem_m / 2, 0, z_m)),
        _box(outwards, (KNOB_M,) * 3, (front_m + _STAND_OFF_M, 0, z_m)),
    )


def _box(outwards: Vector, size_m: tuple[float, ...], centre_m: tuple[float, ...]) -> Box:
    """From measures outwards, across and up."""
    axes = np.array([outwards, np.cross(UP, outwards), UP])
    return Box(triple(size_m @ np.abs(axes)), triple(centre_m @ axes))

"""Solid blocks, hollow containers and flat surfaces, square or round, and knobs to grip them by.

In an object's own frame, the origin is the centre of its outline and its longer side lies along y.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from executor.motion.poses import Vector
from executor.simulation.dimensions import BLOCK_MASS_KG, BLOCK_SIZE_M, WALL_M
from executor.simulation.forms import Form
from executor.simulation.parts import Box as Box
from executor.simulation.parts import Part, Triple, ball, cylinder, round_wall
from world_model.colours import Rgb
from world_model.ontology import Kind

KNOB_M = 0.024
FINGER_SLACK_M = 0.008
"""How much wider than a thing the fingers must open."""
_TAB_LENGTH_M = 0.035
_TAB_HEIGHT_M = 0.03
_MASS_RANGE_KG = (0.02, 0.2)
_TABBED_MASS_KG = 0.05
"""Light, since it is held far from its centre."""
_WAIST_M = 0.044
"""The height of a ball's handle at most, so that the fingers close on its widest part."""


@dataclass(frozen=True)
class Shape:
    kind: Kind
    size_m: Triple
    """Of the outline, without any knob."""
    colour: Rgb
    parts: tuple[Part, ...]
    handles: tuple[Box, ...] = ()
    """Where the fingers can go around it."""
    mass_kg: float = 0.0
    """With none, it is fixed."""
    is_flush: bool = False
    """Set for a surface that is level with the table, so that things can slide onto it."""
    form: Form = Form.BOX

    @cached_property
    def corners_m(self) -> Vector:
        return np.concatenate([part.corners_m for part in self.parts])

    @cached_property
    def radius_m(self) -> float:
        return float(np.linalg.norm(self.corners_m, axis=1).max())

    @property
    def extent_m(self) -> Vector:
        """Of a box about its centre that holds all its parts."""
        return 2 * np.abs(self.corners_m).max(axis=0)

    @property
    def is_square(self) -> bool:
        """Whether a quarter turn leaves it as it was."""
        return abs(self.extent_m[0] - self.extent_m[1]) < 0.002

    @property
    def is_round(self) -> bool:
        return self.form != Form.BOX

    @property
    def is_ball(self) -> bool:
        return self.form in (Form.BALL, Form.OBLONG)

    @property
    def is_cube(self) -> bool:
        is_cubic = np.allclose(self.size_m, BLOCK_SIZE_M, atol=0.001)
        return self.kind == Kind.BLOCK and is_cubic and not self.is_round


class Grip(Enum):
    """How the robot is to take hold of a thing."""

    NONE = auto()
    WHOLE = auto()
    KNOB = auto()
    """On a block's top, or in the middle of a container."""
    TABS = auto()
    """At its sides, since its top must stay free."""
    RIM = auto()


def slab(size_m: Sequence[float], colour: Rgb) -> Shape:
    """A fixed box."""
    depth, width, height = size_m
    return Shape(Kind.SUPPORT, (depth, width, height), colour, (Box((depth, width, height)),))


def block(size_m: Triple, colour: Rgb, grip: Grip, form: Form = Form.BOX) -> Shape:
    (depth, width, height), whole = size_m, Box(size_m)
    body = whole if form == Form.BOX else cylinder(size_m)
    if form in (Form.BALL, Form.OBLONG):
        body, whole = ball(size_m), Box((depth, width, min(height, _WAIST_M)))
    mass_kg = float(np.clip(BLOCK_MASS_KG * np.prod(size_m) / BLOCK_SIZE_M**3, *_MASS_RANGE_KG))
    knobs: tuple[Box, ...] = ()
    if grip == Grip.KNOB:
        knobs = (Box((KNOB_M,) * 3, (0, 0, (height + KNOB_M) / 2)),)
    elif grip == Grip.TABS:
        mass_kg, out_m = min(mass_kg, _TABBED_MASS_KG), (depth + _TAB_LENGTH_M) / 2
        tab_m = (_TAB_LENGTH_M, KNOB_M, min(height, _TAB_HEIGHT_M))
        knobs = tuple(Box(tab_m, (x, 0, (height - tab_m[2]) / 2)) for x in (-out_m, out_m))
    return Shape(Kind.BLOCK, size_m, colour, (body, *knobs), knobs or (whole,), mass_kg, form=form)


def container(size_m: Triple, colour: Rgb, grip: Grip, floor_m: Vector | None = None) -> Shape:
    """It is round if `floor_m` is given, which is the depth and width of that, inside."""
    depth, width, height = size_m
    inner_depth, inner_width = depth - 2 * WALL_M, width - 2 * WALL_M
    walls = [
        *(Box((WALL_M, width, height), (s * (depth - WALL_M) / 2, 0, 0)) for s in (-1, 1)),
        *(Box((inner_depth, WALL_M, height), (0, s * (width - WALL_M) / 2, 0)) for s in (-1, 1)),
    ]
    floor_z_m = (WALL_M - height) / 2
    parts: list[Part] = [Box((inner_depth, inner_width, WALL_M), (0, 0, floor_z_m)), *walls]
    if floor_m is not None:
        # The wall stands on the floor, as a contact with the table for each piece would be slow.
        deep, wide = floor_m + 2 * WALL_M
        wall = round_wall((depth, width, height / 2), (deep, wide, WALL_M - height / 2), WALL_M)
        parts = [cylinder((deep, wide, WALL_M), floor_z_m), *wall]
    rims = [Box((*w.size_m[:2], height - WALL_M), (*w.centre_m[:2], WALL_M / 2)) for w in walls]
    handles = {Grip.WHOLE: [Box(size_m)], Grip.RIM: rims}.get(grip, [])
    if grip == Grip.KNOB:
        handles = [Box((KNOB_M, KNOB_M, height - WALL_M - 0.001), (0, 0, (WALL_M - 0.001) / 2))]
        parts += handles
    mass_kg, form = _MASS_RANGE_KG[1], Form.BOX if floor_m is None else Form.CYLINDER
    return Shape(Kind.CONTAINER, size_m, colour, tuple(parts), tuple(handles), mass_kg, form=form)


def surface(size_m: Triple, colour: Rgb, grip: Grip, form: Form, *, is_flush: bool) -> Shape:
    """To reach for one is to bring the fingers just over its middle."""
    above = Box((KNOB_M,) * 3, (0, 0, (size_m[2] + KNOB_M) / 2 + WALL_M))
    handles = () if grip == Grip.NONE else (above,)
    parts = (Box(size_m) if form == Form.BOX else cylinder(size_m),)
    return Shape(Kind.SURFACE, size_m, colour, parts, handles, is_flush=is_flush, form=form)

"""How everything moved during a simulated run, so that it can be drawn without the simulator.

Metres in the robot's frame: x ahead, y to its left, z up from the table top.
"""

from dataclasses import dataclass
from enum import StrEnum

from world_model.colours import Rgb

Point = tuple[float, float, float]
Keyframe = tuple[int, float, float, float, float, float, float, float]
"""A frame's number, a position, and a quaternion as x, y, z, w. It holds until the next one."""


class Part(StrEnum):
    OBJECT = "object"
    ROBOT = "robot"
    FIXTURE = "fixture"
    TABLE = "table"
    SCENERY = "scenery"


@dataclass(frozen=True)
class Solid:
    """The convex hull of some points, in the frame of its body."""

    vertices_m: tuple[Point, ...]
    colour: Rgb


@dataclass(frozen=True)
class AnimatedBody:
    name: str
    part: Part
    solids: tuple[Solid, ...]
    keyframes: tuple[Keyframe, ...]


@dataclass(frozen=True)
class Animation:
    frames_per_s: int
    frames: int
    bodies: tuple[AnimatedBody, ...]

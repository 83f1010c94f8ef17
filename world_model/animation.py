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
    is_round: bool = False
    """Set for a piece of a round thing, whose edges are not drawn."""


@dataclass(frozen=True)
class AnimatedBody:
    name: str
    part: Part
    solids: tuple[Solid, ...]
    keyframes: tuple[Keyframe, ...]
    states: tuple[tuple[int, tuple[str, ...]], ...] = ()
    """Each a frame's number, and the state words that are true of it from then on."""
    owner: str | None = None
    """The container whose cabinet or lid it is."""

    def label_at(self, frame: int, longest_name: int | None = None) -> str:
        """Its name, with its state words."""
        name, words = self.name, next((w for n, w in reversed(self.states) if n <= frame), ())
        if longest_name and len(name) > longest_name:
            name = f"{name[: longest_name - 3]}..."
        return f"{name}: {', '.join(words)}" if words else name


@dataclass(frozen=True)
class Animation:
    frames_per_s: int
    frames: int
    bodies: tuple[AnimatedBody, ...]

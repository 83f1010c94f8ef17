"""Where an object is, as an upright box in the viewer's frame: x to the right, y away and z up."""

import math
from dataclasses import dataclass

from world_model.ontology import Size

Point = tuple[float, ...]
Footprint = tuple[float, float]
"""Width and depth."""


@dataclass(frozen=True)
class Cuboid:
    """An upright box, in metres. For an outline in a picture it is in pixels, and has no height."""

    centre: Point
    size: Size
    yaw_rad: float = 0.0
    is_round: bool = False
    """Whether its outline from above is the ellipse within the box."""

    @property
    def top(self) -> float:
        return self.centre[2] + self.size[2] / 2

    @property
    def bottom(self) -> float:
        return self.centre[2] - self.size[2] / 2

    @property
    def footprint(self) -> Footprint:
        """The width and depth of its bounding box along the viewer's axes."""
        cosine, sine = abs(math.cos(self.yaw_rad)), abs(math.sin(self.yaw_rad))
        width, depth, _ = self.size
        return width * cosine + depth * sine, width * sine + depth * cosine

    def beyond(self, point: Point) -> float:
        """How far a point is outside its outline, seen from above; negative inside."""
        x, y = point[0] - self.centre[0], point[1] - self.centre[1]
        cosine, sine = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        along, across = x * cosine + y * sine, y * cosine - x * sine
        if self.is_round:
            share = math.hypot(2 * along / self.size[0], 2 * across / self.size[1])
            return (share - 1) * min(self.size[:2]) / 2
        return max(abs(along) - self.size[0] / 2, abs(across) - self.size[1] / 2)

    def offset_to(self, other: "Cuboid") -> float:
        """The horizontal distance between the two centres."""
        return math.dist(self.centre[:2], other.centre[:2])


def share_of_the_way(box: Cuboid, one: Cuboid, other: Cuboid) -> tuple[float, float]:
    """From above: how far a centre is along the line between two others, and how far off it."""
    start, end, point = (complex(*each.centre[:2]) for each in (one, other, box))
    relative = (point - start) / (end - start or 1e-9)
    return relative.real, abs(relative.imag * (end - start))

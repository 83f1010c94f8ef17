"""Pictures, and patches of pixels in them. Colour pictures are BGR, as OpenCV has them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from world_model.motion import Floats

Image = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Window = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Patch:
    """Some pixels of a picture: a mask that is tight around them, and where its corner lies."""

    left: int
    top: int
    mask: Mask

    @staticmethod
    def around(mask: Mask, left: int = 0, top: int = 0) -> "Patch":
        x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
        return Patch(left + x, top + y, mask[y : y + height, x : x + width].copy())

    @staticmethod
    def of_box(box: Sequence[float] | Floats, shape: tuple[int, ...]) -> "Patch":
        """The part of a box that is inside a picture; at least a pixel."""
        left, top = (int(np.clip(round(box[i]), 0, shape[1 - i] - 1)) for i in (0, 1))
        right = int(np.clip(round(box[2]), left + 1, shape[1]))
        bottom = int(np.clip(round(box[3]), top + 1, shape[0]))
        return Patch(left, top, np.ones((bottom - top, right - left), np.bool_))

    @staticmethod
    def union(patches: Sequence["Patch"]) -> "Patch":
        left, top = min(p.left for p in patches), min(p.top for p in patches)
        shape = max(p.bottom for p in patches) - top, max(p.right for p in patches) - left
        mask = np.zeros(shape, np.bool_)
        for patch in patches:
            patch.shifted(-left, -top).paint(mask, True)
        return Patch(left, top, mask)

    def shifted(self, right_px: int, down_px: int) -> "Patch":
        return Patch(self.left + right_px, self.top + down_px, self.mask)

    def stretched(self, factor: float) -> "Patch":
        size = max(1, round(factor * self.width)), max(1, round(factor * self.height))
        return Patch(self.left, self.top, cv2.resize(self.mask.astype(np.uint8), size) > 0)

    @property
    def width(self) -> int:
        return int(self.mask.shape[1])

    @property
    def height(self) -> int:
        return int(self.mask.shape[0])

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def foot(self) -> tuple[float, float]:
        return self.centre[0], self.bottom

    def box_times(self, scale: float) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * scale) for edge in self.box)
        return left, top, right, bottom

    def edges_touched(self, shape: tuple[int, ...], margin_px: int) -> int:
        gaps = self.left, self.top, shape[1] - self.right, shape[0] - self.bottom
        return sum(gap < margin_px for gap in gaps)

    def lowest(self, share: float, least_px: float = 0) -> "Patch":
        """Of each column, as many pixels as that share of its height."""
        rows = np.cumsum(self.mask[::-1], axis=0)[::-1]
        return Patch(self.left, self.top, self.mask & (rows <= max(least_px, share * self.height)))

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def size(self) -> float:
        """The side of a square of the same area."""
        return math.sqrt(self.area)

    @cached_property
    def solidity(self) -> float:
        """The share of its convex hull that it fills."""
        return self.area / self.hull.area

    @cached_property
    def hull(self) -> "Patch":
        corners = cv2.convexHull(cv2.findNonZero(self.mask.astype(np.uint8)))
        filled = cv2.fillConvexPoly(np.zeros(self.mask.shape, np.uint8), corners, 1)
        return Patch(self.left, self.top, filled.view(np.bool_))

    @property
    def innermost(self) -> tuple[float, float]:
        """The point that is farthest from its edge."""
        depth = cv2.distanceTransform(np.pad(self.mask, 1).astype(np.uint8), cv2.DIST_L2, 3)
        x, y = cv2.minMaxLoc(depth)[3]
        return self.left + x - 0.5, self.top + y - 0.5

    def window(self, margin: float = 0) -> Window:
        """The rows and columns of its box, widened by `margin` pixels."""
        pad = round(margin)
        return (
            slice(max(0, self.top - pad), self.bottom + pad),
            slice(max(0, self.left - pad), self.right + pad),
        )

    def pixels(self, picture: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(picture[self.window()][self.mask])

    def paint(self, picture: NDArray[Any], value: int) -> None:
        picture[self.window()][self.mask] = value

    def on_canvas(self, shape: tuple[int, ...]) -> Mask:
        """What reaches past the picture's edge is left out."""
        return Patch(0, 0, np.ones(shape[:2], np.bool_)).overlap(self)

    def surroundings(self, shape: tuple[int, ...], near: float, far: float) -> "Patch":
        """The pixels that lie between `near` and `far` pixels away from it."""
        window = self.window(far + 1)
        outside = ~self.on_canvas(shape)[window]
        distance = cv2.distanceTransform(outside.astype(np.uint8), cv2.DIST_L2, 3)
        return Patch.around((distance > near) & (distance <= far), window[1].start, window[0].start)

    def overlap(self, other: "Patch") -> Mask:
        """Which pixels of this patch's mask `other` has too."""
        shared = np.zeros_like(self.mask)
        left, top = max(self.left, other.left), max(self.top, other.top)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        if left < right and top < bottom:
            theirs = other.mask[
                top - other.top : bottom - other.top, left - other.left : right - other.left
            ]
            shared[top - self.top : bottom - self.top, left - self.left : right - self.left] = (
                theirs
            )
        return shared & self.mask

    def share_in(self, other: "Patch") -> float:
        """How much of this patch `other` has too."""
        if other.left >= self.right or other.right <= self.left:
            return 0.0
        return int(np.count_nonzero(self.overlap(other))) / max(1, self.area)

    def without(self, other: "Patch") -> "Patch":
        """It may have no pixels left."""
        return Patch.around(self.mask & ~self.overlap(other), self.left, self.top)

    def within(self, other: "Patch") -> "Patch":
        return Patch(self.left, self.top, self.overlap(other))

    def holds(self, point: Sequence[float] | Floats) -> bool:
        x, y = int(point[0]) - self.left, int(point[1]) - self.top
        return 0 <= x < self.width and 0 <= y < self.height and bool(self.mask[y, x])

    def grown(self, radius: float) -> "Patch":
        """It may reach past the picture's edge."""
        pad = max(1, round(radius))
        mask = reshaped(np.pad(self.mask, pad), cv2.MORPH_DILATE, pad)
        return Patch(self.left - pad, self.top - pad, mask)

    def likeness(self, other: "Patch") -> float:
        """Intersection over union."""
        shared = int(np.count_nonzero(self.overlap(other)))
        return shared / max(1, self.area + other.area - shared)

    def adjoins(self, other: "Patch") -> bool:
        """Whether the two touch, but for a blurred edge or a crease of shadow."""
        gap = 2 + round(min(self.size, other.size) / 15)
        apart = np.abs(np.subtract(self.centre, other.centre)) * 2 - 2 * gap
        if apart[0] > self.width + other.width or apart[1] > self.height + other.height:
            return False
        return bool(self.grown(gap).overlap(other).any())

    def distances_to(self, points: Floats) -> Floats:
        """From each `(x, y)` to the box; zero inside it."""
        outside = np.abs(points - self.centre) - (self.width / 2, self.height / 2)
        return np.asarray(np.linalg.norm(np.maximum(outside, 0), axis=-1))


def blobs(mask: Mask, least_area: float, left: int = 0, top: int = 0) -> list[Patch]:
    """The connected parts of `mask`, whose corner is at `left` and `top`; largest first."""
    count, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    found = [
        Patch(left + x, top + y, parts[y : y + height, x : x + width] == part)
        for part, (x, y, width, height, area) in zip(range(count), stats.tolist(), strict=True)
        if part and area >= least_area
    ]
    return sorted(found, key=lambda patch: -patch.area)


def reshaped(mask: Mask, operation: int, radius: float) -> Mask:
    """`mask` opened, closed, eroded or dilated, by at least a pixel."""
    side = 2 * max(1, round(radius)) + 1
    kernel = np.ones((side, side), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), operation, kernel)).view(np.bool_)

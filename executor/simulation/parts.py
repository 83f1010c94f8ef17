"""The convex parts that bodies are made of, each in the frame of its body."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from executor.motion.poses import Vector

Triple = tuple[float, float, float]

_SIDES, _BALL_SIDES = 24, 16
"""Multiples of four, so that a flat side faces along each axis, for the fingers."""
_LATITUDES_RAD = np.radians([-66, -50, -31, -11, 11, 31, 50, 66])
"""A ball is cut off at the outermost, which leaves it a foot to stand on."""


@dataclass(frozen=True)
class Box:
    size_m: Triple
    centre_m: Triple = (0.0, 0.0, 0.0)

    @property
    def corners_m(self) -> Vector:
        return self.centre_m + np.array(list(product((-0.5, 0.5), repeat=3))) * self.size_m


@dataclass(frozen=True)
class Hull:
    """A round solid, or a piece of one."""

    vertices_m: tuple[Triple, ...]

    @cached_property
    def corners_m(self) -> Vector:
        return np.array(self.vertices_m)

    @property
    def size_m(self) -> Triple:
        return triple(np.ptp(self.corners_m, axis=0))

    @property
    def centre_m(self) -> Triple:
        return triple((self.corners_m.min(axis=0) + self.corners_m.max(axis=0)) / 2)


Part = Box | Hull


def triple(values: Iterable[float]) -> Triple:
    x, y, z = map(float, values)
    return x, y, z


def cylinder(size_m: Triple, centre_z_m: float = 0.0) -> Hull:
    """Upright, with the ellipse within its depth and width as its outline."""
    ends_m = (centre_z_m + side * size_m[2] / 2 for side in (-1, 1))
    return _hull(_ring_m(np.array(size_m[:2]), z_m, _SIDES) for z_m in ends_m)


def ball(size_m: Triple) -> Hull:
    shares, heights = np.cos(_LATITUDES_RAD), np.sin(_LATITUDES_RAD)
    return _hull(
        _ring_m(share * np.array(size_m[:2]), height * size_m[2] / 2, _BALL_SIDES)
        for share, height in zip(shares / shares.max(), heights / heights.max(), strict=True)
    )


def round_wall(rim_m: Triple, foot_m: Triple, wall_m: float) -> Iterator[Hull]:
    """In pieces, since a hollow is not convex. Each end is a depth, a width and a z."""
    rings_m = np.array(
        [
            _ring_m(np.subtract(end_m[:2], 2 * inset_m), end_m[2], _SIDES)
            for end_m, inset_m in product((foot_m, rim_m), (0, wall_m))
        ]
    )
    for ends in pairwise([*range(_SIDES), 0]):
        yield _hull(rings_m[:, list(ends)])


def _ring_m(size_m: Vector, z_m: float, sides: int) -> Vector:
    angles_rad = (np.arange(sides) + 0.5) * math.tau / sides
    circle = np.column_stack([np.cos(angles_rad), np.sin(angles_rad)]) / math.cos(math.pi / sides)
    return np.column_stack([circle * size_m / 2, np.full(sides, z_m)])


def _hull(groups_m: Iterable[Vector]) -> Hull:
    return Hull(tuple(map(triple, np.concatenate(list(groups_m)))))

"""Positions with rotations. Metres in the robot's frame: x ahead, y to its left, z up."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Vector = NDArray[np.float64]

UP = np.array([0.0, 0.0, 1.0])
TOP_DOWN = Rotation.from_matrix([[0, 1, 0], [1, 0, 0], [0, 0, -1]])
"""A gripper's fingers point along its z and close along its x: here down, and along our y."""


@dataclass(frozen=True)
class Pose:
    position_m: Vector
    rotation: Rotation

    def __matmul__(self, other: "Pose") -> "Pose":
        """`other`, given in this pose's frame, in the frame that this pose is given in."""
        position_m = self.position_m + self.rotation.apply(other.position_m)
        return Pose(position_m, self.rotation * other.rotation)

    def inverse(self) -> "Pose":
        back = self.rotation.inv()
        return Pose(-back.apply(self.position_m), back)

    def shifted(self, by_m: Vector) -> "Pose":
        return Pose(self.position_m + by_m, self.rotation)

    def at_height(self, z_m: float) -> "Pose":
        return self.shifted((z_m - self.position_m[2]) * UP)

    def turn_rad_to(self, other: "Pose") -> float:
        return float((other.rotation * self.rotation.inv()).magnitude())

    def towards(self, end: "Pose", shares: Vector) -> list["Pose"]:
        """The poses at shares of the straight way to `end`."""
        way_m = end.position_m - self.position_m
        turn = (end.rotation * self.rotation.inv()).as_rotvec()
        shares = shares[:, None]
        rotations = Rotation.from_rotvec(shares * turn) * self.rotation
        return [Pose(m, rotations[n]) for n, m in enumerate(self.position_m + shares * way_m)]


def by_steepness(rotation: Rotation) -> list[Vector]:
    """A box's three axes, the most level first."""
    return sorted(rotation.as_matrix().T, key=lambda axis: abs(axis[2]))


def heading_rad(rotation: Rotation) -> float:
    """Of a box's most level axis, seen from above."""
    x, y, _ = by_steepness(rotation)[0]
    return math.atan2(y, x)

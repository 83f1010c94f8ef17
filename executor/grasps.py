"""The ways to hold a block, and to set it down, that suit how it lies. The plainest come first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from executor.poses import TOP_DOWN, UP, Pose, Vector

WIDE_M, NARROW_M = 0.08, 0.059
"""Gaps between the fingers. The wide one lets a badly placed block fall freely."""

# Leaning about the closing axis keeps the pads flat, and takes the palm away from a tall neighbour.
_LEANS_RAD = tuple(map(math.radians, (0, 18, -18, 35, -35)))
# Gripping a little high keeps the fingertips off whatever the block stands on.
_GRIP_OFFSET_M = 0.003 * UP


@dataclass(frozen=True)
class Grasp:
    pose: Pose
    """Of the gripper."""
    opening_m: float


def grasps(block: Pose) -> list[Grasp]:
    """Across either of the block's two most level pairs of faces."""
    poses = []
    for axis, sign in product(_by_steepness(block.rotation)[:2], (1, -1)):
        closing = sign * axis
        pointing = _unit((closing @ UP) * closing - UP)
        upright = Rotation.from_matrix(
            np.column_stack([closing, np.cross(pointing, closing), pointing])
        )
        leaning = (Rotation.from_rotvec(lean * closing) * upright for lean in _LEANS_RAD)
        poses += [Pose(block.position_m + _GRIP_OFFSET_M, rotation) for rotation in leaning]
    return _plainest_first(poses)


def placings(block: Pose, gripper: Pose, resting: Pose) -> list[Grasp]:
    """Those that bring a held block level to the position of `resting`, and square with it."""
    upright = _by_steepness(block.rotation)[2]
    levelling = Rotation.align_vectors([UP], [upright * np.sign(upright[2])])[0]
    level = levelling * block.rotation
    askew_rad = _heading_rad(resting.rotation) - _heading_rad(level)
    turns = (Rotation.from_rotvec((askew_rad + quarter * math.pi / 2) * UP) for quarter in range(4))
    grip = block.inverse() @ gripper
    return _plainest_first(Pose(resting.position_m, turn * level) @ grip for turn in turns)


def _plainest_first(poses: Iterable[Pose]) -> list[Grasp]:
    def awkwardness(grasp: Grasp) -> float:
        rotation = grasp.pose.rotation
        lean_rad = math.acos(min(1.0, -rotation.apply(UP)[2]))
        turn_rad = (rotation * TOP_DOWN.inv()).magnitude()
        # Rounded, so that the last digits of a measurement do not choose between equals.
        return round(turn_rad + 8 * lean_rad + 2 * (grasp.opening_m == NARROW_M), 1)

    return sorted((Grasp(p, gap) for p in poses for gap in (WIDE_M, NARROW_M)), key=awkwardness)


def _by_steepness(rotation: Rotation) -> list[Vector]:
    """A cube's three axes, the most level first."""
    return sorted(rotation.as_matrix().T, key=lambda axis: abs(axis[2]))


def _heading_rad(rotation: Rotation) -> float:
    x, y, _ = _by_steepness(rotation)[0]
    return math.atan2(y, x)


def _unit(vector: Vector) -> Vector:
    return vector / np.linalg.norm(vector)

"""The ways to hold a block, and to set it down, that suit how it lies. The plainest come first."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from executor.poses import TOP_DOWN, UP, Pose, Vector, by_steepness, heading_rad

WIDE_M, NARROW_M = 0.08, 0.059
"""Gaps between the fingers. The wide one lets a badly placed block fall freely."""

_PLAIN_CLOSING = TOP_DOWN.as_matrix()[:, 0]
_AS_IT_IS = Pose(np.zeros(3), Rotation.identity())
# Leaning about the closing axis keeps the pads flat, and takes the palm away from a tall neighbour.
_LEANS_DEGREES = (18, -18, 35, -35)
# Gripping a little high keeps the fingertips off whatever the block stands on.
_GRIP_OFFSET_M = 0.003 * UP
# In the gripper's frame: by either edge of the block, or by its top, for one that is hemmed in.
_EDGE_GRIPS_M = np.array([(0, 0.013, -0.004), (0, -0.013, -0.004), (0, 0, -0.014)])


@dataclass(frozen=True)
class Grasp:
    pose: Pose
    """Of the gripper."""
    opening_m: float


def grasps(block: Pose) -> Iterator[Grasp]:
    """Across either of the block's two most level pairs of faces."""
    upright = []
    for axis, sign in product(by_steepness(block.rotation)[:2], (1, -1)):
        closing = sign * axis
        pointing = _unit((closing @ UP) * closing - UP)
        axes = np.column_stack([closing, np.cross(pointing, closing), pointing])
        upright.append(Pose(block.position_m + _GRIP_OFFSET_M, Rotation.from_matrix(axes)))
    leans = [Pose(np.zeros(3), Rotation.from_euler("x", d, degrees=True)) for d in _LEANS_DEGREES]
    edges = [Pose(shift_m, Rotation.identity()) for shift_m in _EDGE_GRIPS_M]
    for changes in ([_AS_IT_IS], edges, leans, [lean @ edge for lean in leans for edge in edges]):
        yield from _plainest_first(pose @ change for pose in upright for change in changes)


def placings(block: Pose, gripper: Pose, resting: Pose) -> list[Grasp]:
    """Those that bring a held block level to the position of `resting`, and square with it."""
    upright = by_steepness(block.rotation)[2]
    levelling = Rotation.align_vectors([UP], [upright * np.sign(upright[2])])[0]
    level = levelling * block.rotation
    askew_rad = heading_rad(resting.rotation) - heading_rad(level)
    turns = (Rotation.from_rotvec((askew_rad + quarter * math.pi / 2) * UP) for quarter in range(4))
    grip = block.inverse() @ gripper
    return _plainest_first(Pose(resting.position_m, turn * level) @ grip for turn in turns)


def _plainest_first(poses: Iterable[Pose]) -> list[Grasp]:
    ranked = []
    for pose in poses:
        closing, _, pointing = pose.rotation.as_matrix().T
        turn_rad, lean_rad = np.arccos(np.clip([closing @ _PLAIN_CLOSING, -pointing[2]], -1, 1))
        # Rounded, so that the last digits of a measurement do not choose between equals.
        awkwardness = round(turn_rad + 8 * lean_rad, 1)
        ranked += [(awkwardness, Grasp(pose, WIDE_M)), (awkwardness + 2, Grasp(pose, NARROW_M))]
    return [grasp for _, grasp in sorted(ranked, key=lambda pair: pair[0])]


def _unit(vector: Vector) -> Vector:
    return vector / np.linalg.norm(vector)

"""The ways to hold an object, and to set it down, that suit how it lies. The plainest are first."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import TOP_DOWN, UP, Pose, Vector, by_steepness
from executor.simulation.robots import Gripper
from executor.simulation.shapes import FINGER_SLACK_M, KNOB_M, Box, Shape

_SLACKS_M = {0.03: 0, 0.009: 2, 0.006: 4}
"""Between the open fingers and the object, each with its awkwardness. The widest lets a badly
placed object fall freely."""
_PLAIN_CLOSING = TOP_DOWN.as_matrix()[:, 0]
_AS_IT_IS = Pose(np.zeros(3), Rotation.identity())
# Leaning about the closing axis keeps the pads flat, and takes the palm away from a tall neighbour.
_LEANS_DEGREES = (18, -18, 35, -35)
_GRIP_DEPTH_M = 0.022
"""Below the handle's top."""
_TIPS_ABOVE_FOOT_M = 0.0045
# In the gripper's frame: by either edge of a handle, or by its top, for one that is hemmed in.
_EDGE_GRIPS_M = np.array([(0, 0.013, -0.004), (0, -0.013, -0.004), (0, 0, -0.014)])
_SAME_LENGTH_M = 0.002
_LEAST_BITE_M = 0.004
_ROLLED_COSINE = math.cos(math.radians(20))


@dataclass(frozen=True)
class Grasp:
    pose: Pose
    """Of the gripper."""
    opening_m: float
    width_m: float
    """Between the fingers, once they have closed."""


def grasps(pose: Pose, shape: Shape, gripper: Gripper, margin_m: float = 0.0) -> Iterator[Grasp]:
    """Across either of a handle's two most level pairs of faces. `margin_m` is for sensor noise."""
    pose = _as_if_level(pose, shape)
    upright = [g for handle in shape.handles for g in _upright(pose, handle, gripper, margin_m)]
    leans = [Pose(np.zeros(3), Rotation.from_euler("x", d, degrees=True)) for d in _LEANS_DEGREES]
    edges = [Pose(shift_m, Rotation.identity()) for shift_m in _EDGE_GRIPS_M]
    if shape.is_round and shape.handles[:1] and shape.handles[0].size_m[0] == shape.size_m[0]:
        edges = [] if shape.is_ball else edges[2:]  # Off its middle, it would slip out.
    for changes in ([_AS_IT_IS], edges, leans, [lean @ edge for lean in leans for edge in edges]):
        ways = (
            (grip @ change, width_m)
            for (grip, width_m, bite_m), change in product(upright, changes)
            if bite_m + change.position_m[2] > _LEAST_BITE_M or change is _AS_IT_IS
        )
        yield from plainest_first(ways, gripper)


def pinches(knob_m: Vector, across: Vector, gripper: Gripper) -> list[Grasp]:
    """Of the knob of a drawer or a lid, with the fingers closing along `across`."""
    leans = (Rotation.from_euler("x", d, degrees=True) for d in (0, *_LEANS_DEGREES[:2]))
    turns = (pointing_down(side * across) * lean for lean in leans for side in (1, -1))
    return plainest_first(((Pose(knob_m, turn), KNOB_M) for turn in turns), gripper)


def placings(
    held: Pose, shape: Shape, grip: Grasp, base_pose: Pose, gripper: Gripper
) -> list[Grasp]:
    """Those that bring a held object level, with its foot at `base_pose` and square with that."""
    held = _as_if_level(held, shape)
    upright = by_steepness(held.rotation)[2]
    level = Rotation.align_vectors([UP], [upright * np.sign(upright[2])])[0] * held.rotation
    axes = level.as_matrix()
    centre_m = base_pose.position_m + np.abs(axes[2]) @ shape.size_m / 2 * UP
    # The longer of its level sides is to lie along that pose's y.
    short, long = sorted(
        np.argsort(np.abs(axes[2]))[:2], key=lambda axis: shape.size_m[axis] + 1e-6 * axis
    )
    is_square = abs(shape.extent_m[short] - shape.extent_m[long]) < _SAME_LENGTH_M
    own_rad = math.atan2(axes[1, long], axes[0, long]) - math.pi / 2
    quarters = range(0, 4, 1 if is_square else 2)
    askew_rad = base_pose.rotation.as_rotvec()[2] - own_rad
    turns = (Rotation.from_rotvec((askew_rad + quarter * math.pi / 2) * UP) for quarter in quarters)
    in_hand = held.inverse() @ grip.pose
    ways = ((Pose(centre_m, turn * level) @ in_hand, grip.width_m) for turn in turns)
    return plainest_first(ways, gripper)


def pointing_down(closing: Vector) -> Rotation:
    """As nearly as fingers that close along `closing` can."""
    pointing = (closing @ UP) * closing - UP
    pointing /= np.linalg.norm(pointing)
    return Rotation.from_matrix(np.column_stack([closing, np.cross(pointing, closing), pointing]))


def awkwardness(pose: Pose) -> float:
    closing, _, pointing = pose.rotation.as_matrix().T
    turn_rad, lean_rad = np.arccos(np.clip([closing @ _PLAIN_CLOSING, -pointing[2]], -1, 1))
    # Rounded, so that the last digits of a measurement do not choose between equals.
    return round(float(turn_rad + 8 * lean_rad), 1)


def plainest_first(ways: Iterable[tuple[Pose, float]], gripper: Gripper) -> list[Grasp]:
    """Each pose and width gives a grasp for each opening of the fingers."""
    ranked = [
        (awkwardness(pose) + cost, Grasp(pose, min(width_m + slack_m, gripper.widest_m), width_m))
        for pose, width_m in ways
        for slack_m, cost in _SLACKS_M.items()
    ]
    return [grasp for _, grasp in sorted(ranked, key=lambda pair: pair[0])]


def _as_if_level(pose: Pose, shape: Shape) -> Pose:
    """A ball that has rolled is gripped and set down as it lies."""
    length, up = pose.rotation.as_matrix().T[1:]
    if not shape.is_ball or up[2] > _ROLLED_COSINE:
        return pose
    heading_rad = math.atan2(length[1], length[0]) - math.pi / 2
    return Pose(pose.position_m, Rotation.from_rotvec(heading_rad * UP))


def _upright(
    pose: Pose, handle: Box, gripper: Gripper, margin_m: float
) -> Iterator[tuple[Pose, float, float]]:
    """Each pose, the width between the fingers, and how far down the handle their tips come."""
    axes = pose.rotation.as_matrix()
    centre_m = pose.position_m + axes @ handle.centre_m
    half_height_m = float((handle.size_m / np.maximum(np.abs(axes[2]), 1e-6)).min() / 2)
    lowest_m = gripper.fingertip_m + min(_TIPS_ABOVE_FOOT_M + margin_m, half_height_m)
    above_centre_m = max(half_height_m - _GRIP_DEPTH_M, lowest_m - half_height_m)
    bite_m = half_height_m - above_centre_m + gripper.fingertip_m
    for index, sign in product(np.argsort(np.abs(axes[2]), kind="stable")[:2], (1, -1)):
        if handle.size_m[index] <= gripper.widest_m - FINGER_SLACK_M + 1e-9:
            rotation = pointing_down(sign * axes[:, index])
            yield Pose(centre_m + above_centre_m * UP, rotation), handle.size_m[index], bite_m

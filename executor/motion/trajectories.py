"""Straight lines of the gripper, as postures."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from executor.kinematics import Kinematics, OutOfReachError
from executor.poses import Pose, Vector

HIGH_TORSO_M = 0.335
"""Close to the body, the elbow cannot fold enough unless the shoulder is high."""
_SPACING_M, _SPACING_RAD = 0.02, 0.15


@dataclass(frozen=True)
class Leg:
    """Evenly spaced poses, each with its joint positions."""

    poses: tuple[Pose, ...]
    postures: Vector

    @classmethod
    def staying(cls, pose: Pose, posture: Vector) -> "Leg":
        return cls((pose,), np.array([posture]))


def leg_after(kinematics: Kinematics, last: Leg, end: Pose, torso_m: float | None) -> Leg:
    """With `torso_m`, the torso goes evenly to that height and the arm makes up for it."""
    start, arm_only = last.poses[-1], torso_m is not None
    poses, postures = [start], [last.postures[-1]]
    lift_m = 0.0 if torso_m is None else torso_m - postures[0][0]
    length_m = max(math.dist(start.position_m, end.position_m), abs(lift_m))
    turn_rad = start.turn_rad_to(end)
    if length_m > 1e-4 or turn_rad > 1e-3:
        count = math.ceil(max(length_m / _SPACING_M, turn_rad / _SPACING_RAD))
        for pose in start.line_to(end, count):
            near = postures[-1].copy()
            near[0] += lift_m / count
            poses.append(pose)
            postures.append(
                kinematics.solve(pose.position_m, near, pose.rotation, arm_only=arm_only)
            )
    return Leg(tuple(poses), np.array(postures))


def any_leg_after(kinematics: Kinematics, last: Leg, end: Pose) -> Leg:
    """Whatever the torso must do for it."""
    for torso_m in (None, last.postures[-1][0]):
        with suppress(OutOfReachError):
            return leg_after(kinematics, last, end, torso_m)
    return leg_after(kinematics, last, end, HIGH_TORSO_M)

"""Straight lines of the gripper, as postures."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from executor.motion.ik import Kinematics, OutOfReachError
from executor.motion.poses import Pose, Vector

_SPACING_M, _SPACING_RAD = 0.02, 0.15


@dataclass(frozen=True)
class Trajectory:
    """Evenly spaced poses, each with its joint positions."""

    poses: tuple[Pose, ...]
    postures: Vector

    @classmethod
    def staying(cls, pose: Pose, posture: Vector) -> "Trajectory":
        return cls((pose,), np.array([posture]))

    def postures_at(self, shares: Vector) -> Vector:
        """At shares of the way, from 0 to 1."""
        waypoints = np.linspace(0, 1, len(self.postures))
        return np.column_stack([np.interp(shares, waypoints, joint) for joint in self.postures.T])

    def stopped_at(self, share: float) -> "Trajectory":
        pose = self.poses[0].towards(self.poses[-1], np.array([share]))[0]
        return Trajectory.staying(pose, self.postures_at(np.array([share]))[0])


def line_after(
    kinematics: Kinematics, last: Trajectory, end: Pose, torso_m: float | None
) -> Trajectory:
    """With `torso_m`, the torso goes evenly to that height and the arm makes up for it."""
    start = last.poses[-1]
    poses, postures = [start], [last.postures[-1]]
    lift_m = 0.0 if torso_m is None else torso_m - postures[0][0]
    length_m = max(math.dist(start.position_m, end.position_m), abs(lift_m))
    turn_rad = start.turn_rad_to(end)
    if length_m > 1e-4 or turn_rad > 1e-3:
        count = math.ceil(max(length_m / _SPACING_M, turn_rad / _SPACING_RAD))
        for pose in start.towards(end, np.linspace(0, 1, count + 1)[1:]):
            near = postures[-1].copy()
            near[0] += lift_m / count
            poses.append(pose)
            postures.append(kinematics.solve(pose, near, arm_only=torso_m is not None))
    return Trajectory(tuple(poses), np.array(postures))


def any_line_after(kinematics: Kinematics, last: Trajectory, end: Pose) -> Trajectory:
    """Whatever a torso must do for it."""
    high_m = kinematics.model.high_torso_m
    for torso_m in () if high_m is None else (None, last.postures[-1][0]):
        with suppress(OutOfReachError):
            return line_after(kinematics, last, end, torso_m)
    return line_after(kinematics, last, end, high_m)

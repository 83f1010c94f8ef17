"""Drive the robot's motors. Blocks move only because the fingers press on them."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from executor.kinematics import READY_POSTURE, Kinematics
from executor.physics import Physics
from executor.robot_model import ARM_JOINTS, load_robot
from executor.tabletop import Vector

TIME_STEP_S = 1 / 240

_STEPS_PER_COMMAND = 4
_WAYPOINT_SPACING_M = 0.02
_GRIPPER_SPEED_M_S = 0.45
_SHORTEST_MOTION_S = 0.3
_GRIP_FORCE_N = 20.0
_OPEN_FINGER_M = 0.04
# A minimum-jerk motion peaks at this multiple of its mean speed.
_PEAK_TO_MEAN_SPEED = 1.875
_EYE_ABOVE_NECK_M = 0.17


class Robot:
    def __init__(
        self, physics: Physics, kinematics: Kinematics, start_m: Vector, tick: Callable[[], None]
    ) -> None:
        """Stand the robot up with its gripper at `start_m`. `tick` advances one time step."""
        self._physics = physics
        self._kinematics = kinematics
        self._tick = tick
        self.body, self.joints = load_robot(physics)
        self._arm = [self.joints[name] for name in ARM_JOINTS]
        self._fingers = [self.joints["left_finger"], self.joints["right_finger"]]
        self._posture = kinematics.solve(start_m, np.array(READY_POSTURE))
        self.aim_m = start_m
        """Where the grasp point was last sent."""

        for joint, position in zip(self._arm, self._posture, strict=True):
            physics.resetJointState(self.body, joint.index, position)
        for finger in self._fingers:
            physics.resetJointState(self.body, finger.index, _OPEN_FINGER_M)
            physics.changeDynamics(
                self.body,
                finger.index,
                lateralFriction=1.0,
                spinningFriction=0.005,
                frictionAnchor=True,
            )
        self._couple_fingers()
        self._command_arm(self._posture, np.zeros(len(self._arm)))
        self._command_fingers(_OPEN_FINGER_M)

    @property
    def grasp_point_m(self) -> Vector:
        link = self._physics.getLinkState(self.body, self.joints["grasp_point"].index)
        return np.array(link[4])

    def move_through(self, corners_m: Iterable[Vector]) -> None:
        """Take the grasp point along straight lines, stopping at each corner."""
        for corner in corners_m:
            length_m = float(np.linalg.norm(corner - self.aim_m))
            if length_m < 1e-4:
                continue
            postures = [self._posture]
            count = math.ceil(length_m / _WAYPOINT_SPACING_M)
            for waypoint in np.linspace(self.aim_m, corner, count + 1)[1:]:
                postures.append(self._kinematics.solve(waypoint, postures[-1]))
            self._follow(np.array(postures), length_m)
            self._posture, self.aim_m = postures[-1], corner

    def close_gripper(self) -> None:
        self._command_fingers(0.0)
        self.wait(0.3)

    def open_gripper(self) -> None:
        self._command_fingers(_OPEN_FINGER_M)
        self.wait(0.25)

    def look_at(self, point_m: Vector) -> None:
        """Start turning the head; it gets there while the arm works."""
        pan, tilt = self.joints["head_pan"], self.joints["head_tilt"]
        ahead, left, up = point_m - self._physics.getLinkState(self.body, pan.index)[4]
        angles = (
            math.atan2(left, ahead),
            math.atan2(up - _EYE_ABOVE_NECK_M, math.hypot(ahead, left)),
        )
        for joint, angle in zip((pan, tilt), angles, strict=True):
            self._physics.setJointMotorControl2(
                self.body,
                joint.index,
                self._physics.POSITION_CONTROL,
                # A glance, not a stare: the full angle would bury the face in the arm.
                targetPosition=np.clip(angle * 0.6, joint.lower, joint.upper),
                force=joint.max_effort,
                maxVelocity=joint.max_speed / 3,
            )

    def wait(self, duration_s: float) -> None:
        for _ in range(round(duration_s / TIME_STEP_S)):
            self._tick()

    def _follow(self, postures: Vector, length_m: float) -> None:
        """Pass evenly spaced postures with minimum jerk, no faster than the slowest joint may."""
        legs = len(postures) - 1
        joint_travel = np.abs(np.diff(postures, axis=0)).max(axis=0) * legs
        joint_time_s = max(joint_travel / [joint.max_speed for joint in self._arm])
        duration_s = max(
            _PEAK_TO_MEAN_SPEED * joint_time_s, length_m / _GRIPPER_SPEED_M_S + _SHORTEST_MOTION_S
        )
        period_s = _STEPS_PER_COMMAND * TIME_STEP_S
        phase = np.linspace(0, 1, math.ceil(duration_s / period_s) + 1)
        along = legs * (10 * phase**3 - 15 * phase**4 + 6 * phase**5)
        targets = np.column_stack([np.interp(along, range(legs + 1), q) for q in postures.T])
        for target, velocity in zip(targets[1:], np.diff(targets, axis=0) / period_s, strict=True):
            self._command_arm(target - velocity * period_s / 2, velocity)
            self.wait(period_s)
        self._command_arm(postures[-1], np.zeros(len(self._arm)))
        self.wait(0.05)

    def _command_arm(self, posture: Vector, velocity: Sequence[float] | Vector) -> None:
        self._physics.setJointMotorControlArray(
            self.body,
            [joint.index for joint in self._arm],
            self._physics.POSITION_CONTROL,
            targetPositions=posture,
            targetVelocities=velocity,
            forces=[joint.max_effort for joint in self._arm],
        )

    def _command_fingers(self, opening_m: float) -> None:
        for finger in self._fingers:
            self._physics.setJointMotorControl2(
                self.body,
                finger.index,
                self._physics.POSITION_CONTROL,
                targetPosition=opening_m,
                force=_GRIP_FORCE_N,
                maxVelocity=finger.max_speed,
            )

    def _couple_fingers(self) -> None:
        """Gear the fingers to each other; two free fingers let a held block drift sideways."""
        left, right = (finger.index for finger in self._fingers)
        origin = (0, 0, 0)
        gear = self._physics.createConstraint(
            self.body, left, self.body, right, self._physics.JOINT_GEAR, (1, 0, 0), origin, origin
        )
        self._physics.changeConstraint(gear, gearRatio=-1, erp=0.1, maxForce=100)

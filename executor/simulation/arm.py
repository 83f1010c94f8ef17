"""Drive the robot's motors. Blocks move only because the fingers press on them."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from executor.grasps import WIDE_M
from executor.kinematics import READY_POSTURE, Kinematics
from executor.legs import Leg
from executor.physics import TIME_STEP_S, Physics
from executor.poses import TOP_DOWN, Pose, Vector
from executor.robot_model import ARM_JOINTS, FINGER_JOINTS, link_pose, load_robot

_STEPS_PER_COMMAND = 4
_GRIPPER_SPEED_M_S = 0.35
_SPEED_SHARE = 0.85
"""Of a joint's limit. The rest is for its motor to catch up with."""
_SHORTEST_MOTION_S = 0.3
_GRIP_FORCE_N = 20.0
# A minimum-jerk motion peaks at this multiple of its mean speed.
_PEAK_TO_MEAN_SPEED = 1.875
_EYE_ABOVE_NECK_M = 0.17


class Robot:
    def __init__(
        self, physics: Physics, kinematics: Kinematics, start_m: Vector, tick: Callable[[], None]
    ) -> None:
        """Stand the robot up with its gripper at `start_m`. `tick` advances one time step."""
        self._physics = physics
        self._tick = tick
        self.body, self.joints = load_robot(physics)
        self._arm = [self.joints[name] for name in ARM_JOINTS]
        self._fingers = [self.joints[name] for name in FINGER_JOINTS]
        self._grasp_link = self.joints["grasp_point"].index
        posture = kinematics.solve(start_m, np.array(READY_POSTURE))
        self.last_leg = Leg.staying(Pose(start_m, TOP_DOWN), posture)

        for joint, position in zip(self._arm, posture, strict=True):
            physics.resetJointState(self.body, joint.index, position)
        for finger in self._fingers:
            physics.resetJointState(self.body, finger.index, WIDE_M / 2)
            physics.changeDynamics(
                self.body,
                finger.index,
                lateralFriction=1.0,
                spinningFriction=0.005,
                frictionAnchor=True,
            )
        self._couple_fingers()
        self._command_arm(posture, np.zeros(len(self._arm)))
        self._command_fingers(WIDE_M)

    @property
    def aim(self) -> Pose:
        """Where the grasp point was last sent."""
        return self.last_leg.poses[-1]

    @property
    def pose(self) -> Pose:
        """Of the grasp point, as measured."""
        return link_pose(self._physics, self.body, self._grasp_link)

    @property
    def grasp_point_m(self) -> Vector:
        return np.array(self._physics.getLinkState(self.body, self._grasp_link)[4])

    @property
    def velocity_m_s(self) -> Vector:
        link = self._physics.getLinkState(self.body, self._grasp_link, computeLinkVelocity=True)
        return np.array(link[6])

    @property
    def opening_m(self) -> float:
        return sum(self._physics.getJointState(self.body, f.index)[0] for f in self._fingers)

    def finger_forces_n(self, side: int) -> dict[int, float]:
        """How hard one finger presses on each body."""
        forces_n: dict[int, float] = defaultdict(float)
        finger = self._fingers[side].index
        for contact in self._physics.getContactPoints(bodyA=self.body, linkIndexA=finger):
            forces_n[contact[2]] += contact[9]
        return forces_n

    def follow(self, leg: Leg, halfway: Callable[[], None] = lambda: None) -> None:
        """With minimum jerk, and no faster than the slowest joint may."""
        gaps = len(leg.postures) - 1
        if not gaps:
            return
        joint_travel = np.abs(np.diff(leg.postures, axis=0)).max(axis=0) * gaps
        joint_time_s = max(joint_travel / [joint.max_speed for joint in self._arm]) / _SPEED_SHARE
        length_m = math.dist(leg.poses[0].position_m, leg.poses[-1].position_m)
        duration_s = max(
            _PEAK_TO_MEAN_SPEED * joint_time_s, length_m / _GRIPPER_SPEED_M_S + _SHORTEST_MOTION_S
        )
        period_s = _STEPS_PER_COMMAND * TIME_STEP_S
        phase = np.linspace(0, 1, math.ceil(duration_s / period_s) + 1)
        along = gaps * (10 * phase**3 - 15 * phase**4 + 6 * phase**5)
        targets = np.column_stack([np.interp(along, range(gaps + 1), q) for q in leg.postures.T])
        for number, velocity in enumerate(np.diff(targets, axis=0) / period_s, start=1):
            if number == len(targets) // 2:
                halfway()
            self._command_arm(targets[number] - velocity * period_s / 2, velocity)
            self.wait(period_s)
        self.last_leg = leg
        self._command_arm(leg.postures[-1], np.zeros(len(self._arm)))
        self.wait(0.05)

    def close_gripper(self) -> None:
        self._command_fingers(0.0)
        self.wait(0.3)

    def open_gripper(self, opening_m: float = WIDE_M) -> None:
        self._command_fingers(opening_m)
        if abs(self.opening_m - opening_m) > 0.001:
            self.wait(abs(self.opening_m - opening_m) / self._fingers[0].max_speed + 0.05)

    def slacken(self) -> None:
        """The fingers give way, far enough that a block which turns cannot jam between them."""
        self._command_fingers(WIDE_M)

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
                targetPosition=np.clip(angle, joint.lower, joint.upper),
                force=joint.max_effort,
                maxVelocity=joint.max_speed / 3,
            )

    def wait(self, duration_s: float) -> None:
        for _ in range(round(duration_s / TIME_STEP_S)):
            self._tick()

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
                targetPosition=opening_m / 2,
                force=_GRIP_FORCE_N,
                maxVelocity=_SPEED_SHARE * finger.max_speed,
            )

    def _couple_fingers(self) -> None:
        """Gear the fingers to each other; two free fingers let a held block drift sideways."""
        left, right = (finger.index for finger in self._fingers)
        origin = (0, 0, 0)
        gear = self._physics.createConstraint(
            self.body, left, self.body, right, self._physics.JOINT_GEAR, (1, 0, 0), origin, origin
        )
        self._physics.changeConstraint(gear, gearRatio=-1, erp=0.1, maxForce=100)

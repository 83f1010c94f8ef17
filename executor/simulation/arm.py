"""Drive the robot's motors. Objects move only because the fingers press on them."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from executor.motion.poses import Pose, Vector
from executor.motion.trajectories import Trajectory
from executor.simulation.clock import SimulationClock
from executor.simulation.physics import TIME_STEP_S
from executor.simulation.robots import RobotBody

_COMMAND_PERIOD_S = 4 * TIME_STEP_S
_TRAVEL_M_S = 0.35
_SPEED_SHARE = 0.85
"""Of a joint's limit. The rest is for its motor to catch up with."""
_SHORTEST_MOTION_S = 0.3
_GRIP_FORCE_N = 20.0
_PAD_FRICTION, _OPEN_FRICTION = 1.0, 0.3
"""With the greater, Bullet can lock a tilted object between fingers that are opening."""
_FINGER_M_S = 0.085
_PEAK_TO_MEAN_SPEED = 1.875
"""Of a minimum-jerk motion."""
_EYE_ABOVE_NECK_M = 0.17
_TOUCHING_M = 0.002
_SIDEWAYS_COSINE = 0.7
_BUMP_N = 0.5
_FIRST_OPENING_M = 0.079


class Arm:
    def __init__(self, body: RobotBody, clock: SimulationClock, start: Trajectory) -> None:
        self.body, self._physics, self._clock = body, body.physics, clock
        self.last = start
        """The trajectory that it last followed, as far as it did."""
        for joint, position in zip(body.arm, start.postures[-1], strict=True):
            self._physics.resetJointState(body.id, joint.index, position)
        body.set_opening(_FIRST_OPENING_M)
        self._couple_fingers()
        self._command_arm(start.postures[-1], np.zeros(len(body.arm)))
        self._command_fingers(_FIRST_OPENING_M)

    @property
    def aim(self) -> Pose:
        """Where the grasp point was last sent."""
        return self.last.poses[-1]

    @property
    def pose(self) -> Pose:
        """Of the grasp point, as measured."""
        return self.body.gripper_pose()

    @property
    def grasp_point_m(self) -> Vector:
        return np.array(self._physics.getLinkState(self.body.id, self.body.grasp_link)[4])

    @property
    def velocity_m_s(self) -> Vector:
        body = self.body
        link = self._physics.getLinkState(body.id, body.grasp_link, computeLinkVelocity=True)
        return np.array(link[6])

    @property
    def opening_m(self) -> float:
        return sum(self._physics.getJointState(self.body.id, f.index)[0] for f in self.body.fingers)

    def squeezes_n(self, side: int) -> dict[int, float]:
        """How hard one finger presses sideways on each body."""
        forces_n: dict[int, float] = defaultdict(float)
        finger = self.body.fingers[side].index
        for contact in self._physics.getContactPoints(bodyA=self.body.id, linkIndexA=finger):
            if abs(contact[7][2]) < _SIDEWAYS_COSINE:
                forces_n[contact[2]] += contact[9]
        return forces_n

    def touches(self, body: int) -> bool:
        """With a finger."""
        closest = self._physics.getClosestPoints
        return any(closest(self.body.id, body, _TOUCHING_M, f.index) for f in self.body.fingers)

    def has_bumped(self, held: int | None) -> bool:
        """Whether the robot, or the body that it holds, presses on anything else."""
        own = [self.body.id, *([] if held is None else [held])]
        contacts = (c for body in own for c in self._physics.getContactPoints(bodyA=body))
        return any(c[2] not in own and c[9] > _BUMP_N for c in contacts)

    def follow(
        self,
        trajectory: Trajectory,
        speed_m_s: float = _TRAVEL_M_S,
        until: Callable[[], bool] = lambda: False,
    ) -> None:
        """With minimum jerk, and no faster than the slowest joint may."""
        gaps = len(trajectory.postures) - 1
        if not gaps:
            return
        joint_travel = np.abs(np.diff(trajectory.postures, axis=0)).max(axis=0) * gaps
        joint_time_s = max(joint_travel / [j.max_speed for j in self.body.arm]) / _SPEED_SHARE
        length_m = math.dist(trajectory.poses[0].position_m, trajectory.poses[-1].position_m)
        duration_s = max(
            _PEAK_TO_MEAN_SPEED * joint_time_s, length_m / speed_m_s + _SHORTEST_MOTION_S
        )
        phase = np.linspace(0, 1, math.ceil(duration_s / _COMMAND_PERIOD_S) + 1)
        shares = 10 * phase**3 - 15 * phase**4 + 6 * phase**5
        targets = trajectory.postures_at(shares)
        self.last = trajectory
        for number, velocity in enumerate(np.diff(targets, axis=0) / _COMMAND_PERIOD_S, start=1):
            self._command_arm(targets[number] - velocity * _COMMAND_PERIOD_S / 2, velocity)
            self._clock.wait(_COMMAND_PERIOD_S)
            if until():
                self.last = trajectory.stopped_at(shares[number])
                break
        self._command_arm(self.last.postures[-1], np.zeros(len(self.body.arm)))
        self._clock.wait(0.05)

    def close_gripper(self) -> None:
        """Until the fingers have stopped, and a moment more for the grip to firm up."""
        self._command_fingers(0.0)
        before_m = math.inf
        while before_m - self.opening_m > 0.001:
            before_m = self.opening_m
            self._clock.wait(0.1)

    def open_gripper(self, opening_m: float) -> None:
        self._command_fingers(opening_m)
        if abs(self.opening_m - opening_m) > 0.001:
            self._clock.wait(abs(self.opening_m - opening_m) / (2 * _FINGER_M_S) + 0.1)

    def slacken(self) -> None:
        """The fingers give way, far enough that a thing which turns cannot jam between them."""
        self._command_fingers(self.body.model.gripper.widest_m)

    def look_at(self, point_m: Vector) -> None:
        """Start turning the head, if there is one. It gets there while the arm works."""
        joints = [self.body.joints[name] for name in self.body.model.head_joints]
        if not joints:
            return
        ahead, left, up = point_m - self._physics.getLinkState(self.body.id, joints[0].index)[4]
        pan = math.atan2(left, ahead)
        tilt = math.atan2(up - _EYE_ABOVE_NECK_M, math.hypot(ahead, left))
        for joint, angle in zip(joints, (pan, tilt), strict=True):
            self._physics.setJointMotorControl2(
                self.body.id,
                joint.index,
                self._physics.POSITION_CONTROL,
                targetPosition=np.clip(angle, joint.lower, joint.upper),
                force=joint.max_effort,
                maxVelocity=joint.max_speed / 3,
            )

    def _command_arm(self, posture: Vector, velocity: Sequence[float] | Vector) -> None:
        self._physics.setJointMotorControlArray(
            self.body.id,
            [joint.index for joint in self.body.arm],
            self._physics.POSITION_CONTROL,
            targetPositions=posture,
            targetVelocities=velocity,
            forces=[joint.max_effort for joint in self.body.arm],
        )

    def _command_fingers(self, opening_m: float) -> None:
        for finger in self.body.fingers:
            self._physics.changeDynamics(
                self.body.id,
                finger.index,
                lateralFriction=_OPEN_FRICTION if opening_m else _PAD_FRICTION,
                spinningFriction=0 if opening_m else 0.005,
                frictionAnchor=not opening_m,
            )
            self._physics.setJointMotorControl2(
                self.body.id,
                finger.index,
                self._physics.POSITION_CONTROL,
                targetPosition=opening_m / 2,
                force=_GRIP_FORCE_N,
                maxVelocity=_FINGER_M_S,
            )
        # Contacts with a hull keep the friction that they began with. This has them found anew.
        links = (finger.index for finger in self.body.fingers)
        self._physics.setCollisionFilterPair(self.body.id, self.body.id, *links, 0)

    def _couple_fingers(self) -> None:
        """Gear the fingers to each other; two free fingers let a held thing drift sideways."""
        body, origin = self.body.id, (0, 0, 0)
        left, right = (finger.index for finger in self.body.fingers)
        gear = self._physics.createConstraint(
            body, left, body, right, self._physics.JOINT_GEAR, (1, 0, 0), origin, origin
        )
        self._physics.changeConstraint(gear, gearRatio=-1, erp=0.1, maxForce=100)

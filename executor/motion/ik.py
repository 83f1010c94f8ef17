"""Inverse kinematics for the arm and torso: damped least squares within the joint limits."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from executor.physics import Physics
from executor.poses import TOP_DOWN, Pose, Vector
from executor.robot_model import ARM_JOINTS, FINGER_JOINTS, load_robot
from world_model.errors import Demo2PlanError

READY_POSTURE = (0.33, 0.8, 0.3, -1.1, 1.9, 0.1, -1.1, -0.4)
"""Solutions are drawn towards it, so the arm never winds itself up. The torso is high because,
near the body, the elbow cannot fold enough for the wrist to pass the shoulder's height."""

# The torso is slow, so the arm does most of the work.
_MOBILITY = np.array([0.004, 1, 1, 1, 1, 1, 1, 1])
_ARM_MOBILITY = np.array([0, 1, 1, 1, 1, 1, 1, 1], float)
_LIMIT_MARGIN = 0.01
_HIGHEST_ELBOW_RAD = 0.75
"""Any higher, and the elbow can meet the head as that looks down."""
_DAMPING = 1e-4
_TOLERANCE = 1e-4
_MAX_ITERATIONS = 40
_POSTURE_ITERATIONS = 3
_SHOULDER_M, _ARM_LENGTH_M, _WRIST_TO_GRASP_M = (0.093, 0.014), 0.745, 0.2816


def is_beyond_arm(gripper: Pose) -> bool:
    """A quick proof: the wrist would be farther out than the straight arm is long."""
    wrist_m = gripper.position_m - _WRIST_TO_GRASP_M * gripper.rotation.as_matrix()[:, 2]
    return math.dist(wrist_m[:2], _SHOULDER_M) > _ARM_LENGTH_M


class OutOfReachError(Demo2PlanError):
    """No posture puts the gripper where it is wanted."""


class Kinematics:
    """Tries postures on a copy of the robot, in a simulation that is never stepped."""

    def __init__(self, scratch: Physics) -> None:
        self._physics = scratch
        self.body, joints = load_robot(scratch)
        self.joints = joints
        arm = [joints[name] for name in ARM_JOINTS]
        self._indices = [joint.index for joint in arm]
        self._grasp_link = joints["grasp_point"].index
        self._lower = np.array([joint.lower for joint in arm]) + _LIMIT_MARGIN
        self._upper = np.array([joint.upper for joint in arm]) - _LIMIT_MARGIN
        self._upper[ARM_JOINTS.index("arm_2")] = _HIGHEST_ELBOW_RAD
        self._other_joints = sum(joint.upper > joint.lower for joint in joints.values()) - len(arm)

    def solve(
        self,
        grasp_point_m: Vector,
        near: Vector,
        rotation: Rotation = TOP_DOWN,
        *,
        arm_only: bool = False,
    ) -> Vector:
        """The posture close to `near` that has the gripper so."""
        posture, axes = near.copy(), rotation.as_matrix()
        mobility = _ARM_MOBILITY if arm_only else _MOBILITY
        for iteration in range(_MAX_ITERATIONS):
            error = self._error(posture, grasp_point_m, axes)
            settling = iteration < _POSTURE_ITERATIONS
            if not settling and np.linalg.norm(error) < _TOLERANCE:
                return posture
            drift = 0.02 * mobility * (READY_POSTURE - posture) if settling else np.zeros(8)
            step = self._step(posture, error, drift, mobility)
            step *= min(1.0, 0.2 / max(np.abs(step).max(), 1e-9))
            posture = np.clip(posture + step, self._lower, self._upper)
        x, y, z = grasp_point_m
        raise OutOfReachError(f"The robot cannot reach ({x:.2f}, {y:.2f}, {z:.2f}) m.")

    def pose_copy(self, posture: Vector, opening_m: float) -> None:
        """So that its distances from things can be asked of the simulation."""
        indices = [*self._indices, *(self.joints[name].index for name in FINGER_JOINTS)]
        positions = [[position] for position in (*posture, opening_m / 2, opening_m / 2)]
        self._physics.resetJointStatesMultiDof(self.body, indices, positions)

    def _step(self, posture: Vector, error: Vector, drift: Vector, mobility: Vector) -> Vector:
        jacobian = self._jacobian(posture)
        free = np.ones(len(posture), dtype=bool)
        while True:
            weighted = jacobian * (mobility * free)
            remaining = error - jacobian @ (drift * free)
            gram = weighted @ jacobian.T + _DAMPING * np.eye(6)
            step: Vector = weighted.T @ np.linalg.solve(gram, remaining) + drift * free
            blocked = ((posture <= self._lower) & (step < 0)) | (
                (posture >= self._upper) & (step > 0)
            )
            if not blocked.any():
                return step
            free &= ~blocked

    def _error(self, posture: Vector, grasp_point_m: Vector, axes: Vector) -> Vector:
        physics = self._physics
        physics.resetJointStatesMultiDof(self.body, self._indices, posture[:, None].tolist())
        link = physics.getLinkState(self.body, self._grasp_link, computeForwardKinematics=True)
        rotation = np.reshape(physics.getMatrixFromQuaternion(link[5]), (3, 3))
        turn = axes @ rotation.T
        axis = (turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1])
        return np.concatenate([grasp_point_m - link[4], np.multiply(axis, 0.5)])

    def _jacobian(self, posture: Vector) -> Vector:
        positions = [*posture, *[0.0] * self._other_joints]
        zeros = [0.0] * len(positions)
        linear, angular = self._physics.calculateJacobian(
            self.body, self._grasp_link, (0, 0, 0), positions, zeros, zeros
        )
        return np.array(linear + angular)[:, : len(posture)]

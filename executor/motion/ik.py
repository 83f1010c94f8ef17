"""Inverse kinematics: damped least squares within the joint limits."""

import math

import numpy as np

from executor.motion.poses import Pose, Vector
from executor.simulation.robots import RobotBody
from world_model.errors import Demo2PlanError

_TORSO_MOBILITY = 0.004
"""A torso is slow, so the arm does most of the work."""
_LIMIT_MARGIN = 0.01
_DAMPING = 1e-4
_TOLERANCE = 1e-4
_MAX_ITERATIONS = 40
_POSTURE_ITERATIONS = 3


class OutOfReachError(Demo2PlanError):
    """No posture puts the gripper where it is wanted."""


class Kinematics:
    """Tries postures on a copy of the robot, in a simulation that is never stepped."""

    def __init__(self, copy: RobotBody) -> None:
        self.body, self.model, self._physics = copy, copy.model, copy.physics
        self._indices = [joint.index for joint in copy.arm]
        self._lower = np.array([joint.lower for joint in copy.arm]) + _LIMIT_MARGIN
        self._upper = np.array([joint.upper for joint in copy.arm]) - _LIMIT_MARGIN
        for name, limit in self.model.upper_limits:
            self._upper[self.model.arm_joints.index(name)] = limit
        self._other_joints = sum(j.upper > j.lower for j in copy.joints.values()) - len(copy.arm)
        self._link_axes = self.model.gripper.turn.as_matrix().T

    def is_beyond_arm(self, gripper: Pose) -> bool:
        """A quick proof: the wrist would be farther out than the straight arm is long."""
        pointing = gripper.rotation.as_matrix()[:, 2]
        wrist_m = gripper.position_m - self.model.wrist_to_grasp_m * pointing
        return math.dist(wrist_m[:2], self.model.shoulder_m) > self.model.arm_length_m

    def solve(self, gripper: Pose, near: Vector, *, arm_only: bool = False) -> Vector:
        """The posture close to `near` that has the gripper so."""
        posture, axes = near.copy(), gripper.rotation.as_matrix() @ self._link_axes
        mobility = np.ones(len(posture))
        if self.model.high_torso_m is not None:
            mobility[0] = 0 if arm_only else _TORSO_MOBILITY
        for iteration in range(_MAX_ITERATIONS):
            error = self._error(posture, gripper.position_m, axes)
            settling = iteration < _POSTURE_ITERATIONS
            if not settling and np.linalg.norm(error) < _TOLERANCE:
                return posture
            drift = (0.02 if settling else 0) * mobility * (self.model.ready_posture - posture)
            step = self._step(posture, error, drift, mobility)
            step *= min(1.0, 0.2 / max(np.abs(step).max(), 1e-9))
            posture = np.clip(posture + step, self._lower, self._upper)
        x, y, z = gripper.position_m
        raise OutOfReachError(f"The robot cannot reach ({x:.2f}, {y:.2f}, {z:.2f}) m.")

    def pose_copy(self, posture: Vector, opening_m: float) -> None:
        """So that its distances from things can be asked of the simulation."""
        indices = [*self._indices, *(finger.index for finger in self.body.fingers)]
        positions = [[position] for position in (*posture, opening_m / 2, opening_m / 2)]
        self._physics.resetJointStatesMultiDof(self.body.id, indices, positions)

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
        physics, body = self._physics, self.body
        physics.resetJointStatesMultiDof(body.id, self._indices, posture[:, None].tolist())
        link = physics.getLinkState(body.id, body.grasp_link, computeForwardKinematics=True)
        rotation = np.reshape(physics.getMatrixFromQuaternion(link[5]), (3, 3))
        turn = axes @ rotation.T
        axis = (turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1])
        return np.concatenate([grasp_point_m - link[4], np.multiply(axis, 0.5)])

    def _jacobian(self, posture: Vector) -> Vector:
        positions = [*posture, *[0.0] * self._other_joints]
        zeros = [0.0] * len(positions)
        linear, angular = self._physics.calculateJacobian(
            self.body.id, self.body.grasp_link, (0, 0, 0), positions, zeros, zeros
        )
        return np.array(linear + angular)[:, : len(posture)]

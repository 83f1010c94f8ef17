"""How near the robot, and an object that it holds, would come to things. Tried on copies."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.grasps import Grasp
from executor.motion.ik import Kinematics
from executor.motion.poses import Pose
from executor.motion.trajectories import Trajectory
from executor.simulation.robots import RobotBody
from executor.simulation.world import World
from world_model.ontology import spoken

AMPLE_M, LEAST_M = 0.004, 0.0005
_BRUSHING_M = 0.001
"""A carried object begins and ends in contact, so it may come this far into another."""


@dataclass(frozen=True, order=True)
class Gap:
    width_m: float
    """Negative for an overlap, and no more than `AMPLE_M`."""
    to: str | None = field(default=None, compare=False)


NO_ROOM, _AMPLE = Gap(-math.inf), Gap(AMPLE_M)


class CollisionChecker:
    def __init__(self, world: World, kinematics: Kinematics, uncertainty_m: float) -> None:
        """`world` is a copy in the same simulation as that of `kinematics`."""
        self._world, self._physics, self._kinematics = world, world.physics, kinematics
        self._uncertainty_m = uncertainty_m
        # Carried about whole, a second copy tries the gripper in any pose with no search.
        self._loose = RobotBody(world.physics, kinematics.model)
        base_m, quaternion = world.physics.getBasePositionAndOrientation(self._loose.id)
        base = Pose(np.array(base_m), Rotation.from_quat(quaternion))
        self._base_from_gripper = self._loose.gripper_pose().inverse() @ base
        gripper, joints = kinematics.model.gripper, self._loose.joints
        self._gripper = [joints[n].index for n in (gripper.palm_joint, *gripper.finger_joints)]
        self._link_pairs = [
            (joints[one].index, joints[other].index)
            for one, other in kinematics.model.self_collisions
        ]

    def of_gripper(self, grasp: Grasp, ignored: Collection[str | None]) -> Gap:
        """At `grasp`, as the fingers go between its opening and its width."""
        physics, base = self._physics, grasp.pose @ self._base_from_gripper
        physics.resetBasePositionAndOrientation(
            self._loose.id, base.position_m, base.rotation.as_quat()
        )
        gaps = [_AMPLE]
        for opening_m in {grasp.opening_m, grasp.width_m}:
            self._loose.set_opening(opening_m)
            for name, body in self._world.bodies.items():
                for link in () if name in ignored else self._gripper:
                    points = physics.getClosestPoints(self._loose.id, body, AMPLE_M, link)
                    gaps += (Gap(point[8], spoken(name)) for point in points)
        return min(gaps)

    def along(
        self,
        trajectories: Sequence[Trajectory],
        opening_m: float,
        load: dict[str, Pose],
        brushing_m: float = _BRUSHING_M,
    ) -> Gap:
        """The narrowest gap, or any that is too narrow. Those are mostly near the end.

        `load` has what moves with the gripper, each with its pose in the gripper's frame.
        """
        narrowest, resting = _AMPLE, {name: self._world.pose(name) for name in load}
        waypoints = (
            waypoint
            for trajectory in reversed(trajectories)
            for waypoint in zip(trajectory.poses[:0:-1], trajectory.postures[:0:-1], strict=True)
        )
        for pose, posture in waypoints:
            self._kinematics.pose_copy(posture, opening_m)
            for name, in_hand in load.items():
                self._world.set_pose(name, pose @ in_hand)
            narrowest = min([narrowest, *self._gaps(load, brushing_m + self._uncertainty_m)])
            if narrowest.width_m < LEAST_M:
                break
        for name, pose in resting.items():
            self._world.set_pose(name, pose)
        return narrowest

    def _gaps(self, load: dict[str, Pose], brushing_m: float) -> Iterator[Gap]:
        closest, robot = self._physics.getClosestPoints, self._kinematics.body.id
        bodies = self._world.bodies
        for name, body in bodies.items():
            if name not in load:
                yield from (Gap(point[8], spoken(name)) for point in closest(robot, body, AMPLE_M))
                for carried in load:
                    points = closest(bodies[carried], body, max(-brushing_m, 0))
                    if any(point[8] < -brushing_m for point in points):
                        yield Gap(-_BRUSHING_M, spoken(name))
        for links in self._link_pairs:
            yield from (Gap(p[8], "my own body") for p in closest(robot, robot, AMPLE_M, *links))

"""How near the robot, and a block that it holds, would come to things. Tried on a copy of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from executor.grasps import Grasp
from executor.kinematics import Kinematics
from executor.layout import BLOCK_SIZE_M
from executor.legs import Leg
from executor.physics import Physics
from executor.poses import Pose
from executor.robot import Robot
from executor.robot_model import FINGER_JOINTS, link_pose, load_robot
from executor.tabletop import Tabletop
from world_model.ontology import spoken

AMPLE_M, LEAST_M = 0.004, 0.0005
_BRUSHING_M = 0.001
"""A carried block begins and ends in contact, so it may come this far into another."""
_GRIPPER = ("palm", *FINGER_JOINTS)
_FOREARM = ("arm_3", "arm_4", "arm_5", "arm_6", *_GRIPPER)


@dataclass(frozen=True, order=True)
class Gap:
    width_m: float
    """Negative for an overlap, and no more than `AMPLE_M`."""
    to: str | None = field(default=None, compare=False)


NO_ROOM, _AMPLE = Gap(-math.inf), Gap(AMPLE_M)


class Clearance:
    def __init__(
        self, scratch: Physics, kinematics: Kinematics, tabletop: Tabletop, robot: Robot
    ) -> None:
        self._scratch = scratch
        self._kinematics = kinematics
        self._tabletop = tabletop
        self._robot = robot
        self._copy = Tabletop(scratch, tabletop.layout)
        self._held: tuple[str, Pose] | None = None
        # Carried about whole, a second copy tries the gripper in any pose with no search.
        self._loose, self._joints = load_robot(scratch)
        self._base_from_gripper = link_pose(
            scratch, self._loose, self._link("grasp_point")
        ).inverse()

    def update(self, held: str | None) -> None:
        """Make the copy as things are now."""
        for block in self._tabletop.blocks:
            self._copy.set_pose(block, self._tabletop.pose(block))
        self._held = (
            (held, self._robot.pose.inverse() @ self._tabletop.pose(held)) if held else None
        )

    def of_gripper(self, grasp: Grasp, block: str) -> Gap:
        """At `grasp`, as the fingers go between its opening and `block`."""
        scratch, base = self._scratch, grasp.pose @ self._base_from_gripper
        scratch.resetBasePositionAndOrientation(
            self._loose, base.position_m, base.rotation.as_quat()
        )
        gaps = [_AMPLE]
        for opening_m in (grasp.opening_m, BLOCK_SIZE_M):
            for finger in FINGER_JOINTS:
                scratch.resetJointState(self._loose, self._link(finger), opening_m / 2)
            for name, body in self._copy.bodies.items():
                for link in () if name == block else map(self._link, _GRIPPER):
                    points = scratch.getClosestPoints(self._loose, body, AMPLE_M, link)
                    gaps += (Gap(point[8], spoken(name)) for point in points)
        return min(gaps)

    def along(self, legs: Sequence[Leg], opening_m: float, brushing_m: float = _BRUSHING_M) -> Gap:
        """The narrowest gap, or any that is too narrow. Those are mostly near the end."""
        narrowest = _AMPLE
        for leg in reversed(legs):
            for pose, posture in zip(leg.poses[:0:-1], leg.postures[:0:-1], strict=True):
                self._kinematics.pose_copy(posture, opening_m)
                if self._held:
                    self._copy.set_pose(self._held[0], pose @ self._held[1])
                narrowest = min([narrowest, *self._gaps(brushing_m)])
                if narrowest.width_m < LEAST_M:
                    return narrowest
        return narrowest

    def _gaps(self, brushing_m: float) -> Iterator[Gap]:
        closest, robot = self._scratch.getClosestPoints, self._kinematics.body
        held = self._held[0] if self._held else None
        for name, body in self._copy.bodies.items():
            if name != held:
                yield from (Gap(point[8], spoken(name)) for point in closest(robot, body, AMPLE_M))
                if held and closest(self._copy.bodies[held], body, -brushing_m):
                    yield Gap(-_BRUSHING_M, spoken(name))
        for link in map(self._link, _FOREARM):
            points = closest(robot, robot, AMPLE_M, self._link("torso_lift"), link)
            yield from (Gap(point[8], "my own body") for point in points)

    def _link(self, name: str) -> int:
        return self._joints[name].index

"""Find a way to a grasp: up, across and down, tried on a copy of the scene before it is driven."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from executor.grasps import Grasp
from executor.kinematics import Kinematics, OutOfReachError
from executor.layout import BLOCK_SIZE_M
from executor.physics import Physics
from executor.poses import Pose, Vector
from executor.robot import Leg, Robot
from executor.tabletop import Tabletop
from world_model.errors import Demo2PlanError
from world_model.vocabulary import spoken

_SPACING_M, _SPACING_RAD = 0.02, 0.15
_OVERHEAD_M = 0.025
"""Between a carried block and the towers that it passes."""
_BESIDE_M = 0.11
"""Towers nearer than this to the gripper's way are passed over."""
_AMPLE_M, _LEAST_M = 0.004, 0.0005
_BRUSHING_M = 0.001
"""A carried block begins and ends in contact, so it may come this far into another."""
_FOREARM = ("arm_3", "arm_4", "arm_5", "arm_6", "arm_7", "palm", "left_finger", "right_finger")


class NoRouteError(Demo2PlanError):
    def __init__(self, obstacle: str | None) -> None:
        super().__init__(f"{obstacle} is in the way" if obstacle else "it is out of my reach")


@dataclass(frozen=True)
class Route:
    rise: Leg
    across: Leg
    descent: Leg
    opening_m: float


class Router:
    def __init__(
        self, scratch: Physics, kinematics: Kinematics, tabletop: Tabletop, robot: Robot
    ) -> None:
        self._scratch = scratch
        self._kinematics = kinematics
        self._tabletop = tabletop
        self._robot = robot
        self._copy = Tabletop(scratch, tabletop.layout)
        self._forearm = {kinematics.joints[name].index for name in _FOREARM}

    def to_any(self, grasps: Sequence[Grasp], held: str | None) -> Route:
        """To the first of `grasps` that leaves ample room, or else to the one that leaves most."""
        self._copy_scene()
        most_m, obstacle, best = -math.inf, None, None
        for route in self._routes(grasps, held):
            legs = route.rise, route.across, route.descent
            room_m, nearest = self._room(legs, route.opening_m, held, most_m)
            if room_m > most_m:
                most_m, obstacle, best = room_m, nearest, route
            if room_m >= _AMPLE_M:
                break
        if best is None or most_m < _LEAST_M:
            raise NoRouteError(obstacle)
        return best

    def reaches(self, grasps: Sequence[Grasp]) -> bool:
        """Whether the arm could get there if nothing were in the way."""
        return any(self._routes(grasps, None))

    def straight_to(self, end: Pose) -> Leg:
        """Whatever is in the way."""
        try:
            return self._leg(self._robot.aim, self._robot.posture, end)
        except OutOfReachError as error:
            raise NoRouteError(None) from error

    def upwards(self, held: str | None) -> Leg:
        """Clear of the blocks nearby. An empty gripper leaves as it came, so needs no check."""
        aim = self._robot.aim
        height_m = self._height_m(aim, aim, held, _BESIDE_M)
        leg = self.straight_to(aim.at_height(max(height_m, aim.position_m[2] + _OVERHEAD_M)))
        if held:
            self._copy_scene()
            room_m, nearest = self._room([leg], self._robot.opening_m, held, -math.inf)
            if room_m < _LEAST_M:
                raise NoRouteError(nearest)
        return leg

    def _routes(self, grasps: Sequence[Grasp], held: str | None) -> Iterator[Route]:
        start = self._robot.aim
        for grasp in grasps:
            end = grasp.pose
            heights_m = {self._height_m(start, end, held, m) for m in (_BESIDE_M, math.inf)}
            for height_m in sorted(heights_m):
                with suppress(OutOfReachError):
                    top = start.at_height(max(height_m, start.position_m[2]))
                    rise = self._leg(start, self._robot.posture, top)
                    across = self._leg(top, rise.postures[-1], end.at_height(height_m))
                    descent = self._leg(across.poses[-1], across.postures[-1], end)
                    yield Route(rise, across, descent, grasp.opening_m)

    def _height_m(self, start: Pose, end: Pose, held: str | None, beside_m: float) -> float:
        """At which the gripper, and any block in it, passes over the blocks beside its way."""
        way_m = (end.position_m - start.position_m)[:2]
        tops_m = [min(start.position_m[2], end.position_m[2]) - BLOCK_SIZE_M / 2]
        for block in set(self._tabletop.blocks) - {held}:
            centre_m = self._tabletop.centre_m(block)
            ahead_m = (centre_m - start.position_m)[:2]
            share = np.clip(ahead_m @ way_m / max(way_m @ way_m, 1e-9), 0, 1)
            if np.linalg.norm(ahead_m - share * way_m) < beside_m:
                tops_m.append(centre_m[2] + BLOCK_SIZE_M / 2)
        return float(max(max(tops_m) + BLOCK_SIZE_M / 2, end.position_m[2]) + _OVERHEAD_M)

    def _leg(self, start: Pose, posture: Vector, end: Pose) -> Leg:
        poses, postures = [start], [posture]
        if math.dist(start.position_m, end.position_m) > 1e-4 or start.turn_to(end) > 1e-3:
            for pose in start.line_to(end, _SPACING_M, _SPACING_RAD):
                poses.append(pose)
                postures.append(
                    self._kinematics.solve(pose.position_m, postures[-1], pose.rotation)
                )
        return Leg(tuple(poses), np.array(postures))

    def _copy_scene(self) -> None:
        for block in self._tabletop.blocks:
            self._copy.set_pose(block, self._tabletop.pose(block))

    def _room(
        self, legs: Sequence[Leg], opening_m: float, held: str | None, to_beat_m: float
    ) -> tuple[float, str | None]:
        """The least gap along `legs`, and to what. It stops looking once that is `to_beat_m`."""
        grip = self._robot.pose.inverse() @ self._tabletop.pose(held) if held else None
        least: tuple[float, str | None] = (_AMPLE_M, None)
        for leg in reversed(legs):  # The tightest place is usually the last.
            for pose, posture in zip(leg.poses[:0:-1], leg.postures[:0:-1], strict=True):
                self._kinematics.pose_copy(posture, opening_m)
                if held and grip:
                    self._copy.set_pose(held, pose @ grip)
                least = min([least, *self._gaps(held)], key=lambda gap: gap[0])
                if least[0] <= to_beat_m:
                    return least
        return least

    def _gaps(self, held: str | None) -> Iterator[tuple[float, str]]:
        closest, robot = self._scratch.getClosestPoints, self._kinematics.body
        for name, body in self._copy.bodies.items():
            if name != held:
                yield from ((point[8], spoken(name)) for point in closest(robot, body, _AMPLE_M))
                if held and closest(self._copy.bodies[held], body, -_BRUSHING_M):
                    yield -_BRUSHING_M, spoken(name)
        torso = self._kinematics.joints["torso_lift"].index
        for link in self._forearm:
            yield from ((p[8], "my own body") for p in closest(robot, robot, _AMPLE_M, torso, link))

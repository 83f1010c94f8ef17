"""Find a way to a grasp: up, across and down, tried on a copy of the scene before it is driven."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from executor.clearance import AMPLE_M, LEAST_M, NO_ROOM, Clearance
from executor.grasps import WIDE_M, Grasp
from executor.kinematics import Kinematics, OutOfReachError
from executor.layout import BLOCK_SIZE_M
from executor.physics import Physics
from executor.poses import Pose, Vector
from executor.robot import Leg, Robot
from executor.tabletop import Tabletop
from world_model.errors import Demo2PlanError

_SPACING_M, _SPACING_RAD = 0.02, 0.15
_OVERHEAD_M = 0.025
"""Between a carried block and the towers that it passes."""
_BESIDE_M = 0.11
"""Towers nearer than this to the gripper's way are passed over."""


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
        self._kinematics = kinematics
        self._tabletop = tabletop
        self._robot = robot
        self._clearance = Clearance(scratch, kinematics, tabletop, robot)

    def to_any(self, grasps: Iterable[Grasp], block: str, *, is_held: bool) -> Route:
        """To the first of `grasps` that leaves ample room, or else to the one that leaves most."""
        held, clearance = block if is_held else None, self._clearance
        clearance.update(held)
        widest, best = NO_ROOM, None
        for grasp in grasps:
            at_end = clearance.of_gripper(grasp, block)
            if at_end.width_m < LEAST_M and best is None:
                widest = max(widest, at_end)
            if at_end.width_m < LEAST_M or (best and at_end <= widest):
                continue
            for route in self._routes(grasp, held):
                legs = route.rise, route.across, route.descent
                gap = min(at_end, clearance.along(legs, grasp.opening_m))
                if gap.width_m >= AMPLE_M:
                    return route
                if gap > widest:
                    widest, best = gap, route if gap.width_m >= LEAST_M else None
        if best is None:
            raise NoRouteError(widest.to)
        return best

    def reaches(self, grasps: Iterable[Grasp]) -> bool:
        """Whether the arm could get there if nothing were in the way."""
        return any(any(self._routes(g, None)) for g in grasps if g.opening_m == WIDE_M)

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
            self._clearance.update(held)
            if (gap := self._clearance.along([leg], self._robot.opening_m)).width_m < LEAST_M:
                raise NoRouteError(gap.to)
        return leg

    def _routes(self, grasp: Grasp, held: str | None) -> Iterator[Route]:
        """Over the towers beside the way, and then over all."""
        start, end = self._robot.aim, grasp.pose
        for height_m in sorted({self._height_m(start, end, held, m) for m in (_BESIDE_M, 1)}):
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

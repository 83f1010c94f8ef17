"""Find a way to a grasp: up, across and down, tried on a copy of the scene before it is driven."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from executor.clearance import AMPLE_M, LEAST_M, NO_ROOM, Clearance
from executor.grasps import WIDE_M, Grasp
from executor.kinematics import Kinematics, OutOfReachError
from executor.layout import BLOCK_SIZE_M
from executor.physics import Physics
from executor.poses import UP, Pose, Vector
from executor.robot import Leg, Robot
from executor.tabletop import Tabletop
from world_model.errors import Demo2PlanError

_SPACING_M, _SPACING_RAD = 0.02, 0.15
_OVERHEAD_M = 0.025
"""Between a carried block and the towers that it passes."""
_HIGH_TORSO_M = 0.33
"""Close to the body, the elbow cannot fold enough unless the shoulder is high."""
_SIDESTEPS_M = (0.005, 0.015, 0.03)
_SKIMMING_M = 0.002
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
            return self._line(self._robot.aim, self._robot.posture, end)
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

    def sidestep(self, held: str) -> Leg | None:
        """Out from beside or under a neighbour, if going straight up would touch that."""
        aim, clearance = self._robot.aim, self._clearance
        clearance.update(held)
        angles_rad = np.arange(8) * math.tau / 8
        ways = np.column_stack([np.cos(angles_rad), np.sin(angles_rad), np.zeros(8)])
        for shift_m in (
            np.zeros(3),
            *(m * way + _SKIMMING_M * UP for m in _SIDESTEPS_M for way in ways),
        ):
            with suppress(OutOfReachError):
                end = aim.shifted(shift_m)
                out = self._line(aim, self._robot.posture, end)
                up = self._line(
                    end, out.postures[-1], end.at_height(self._height_m(end, end, held, _BESIDE_M))
                )
                if clearance.along([out, up], self._robot.opening_m, -LEAST_M).width_m >= LEAST_M:
                    return out
        return None

    def _routes(self, grasp: Grasp, held: str | None) -> Iterator[Route]:
        """Over the towers beside the way, and then over all."""
        start, end = self._robot.aim, grasp.pose
        heights_m = sorted({self._height_m(start, end, held, m) for m in (_BESIDE_M, 1)})
        for torso_m, height_m in product((None, _HIGH_TORSO_M), heights_m):
            with suppress(OutOfReachError):
                top = start.at_height(max(height_m, start.position_m[2]))
                rise = self._leg(start, self._robot.posture, top, torso_m)
                across = self._leg(top, rise.postures[-1], end.at_height(height_m), torso_m)
                descent = self._leg(across.poses[-1], across.postures[-1], end, torso_m)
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

    def _line(self, start: Pose, posture: Vector, end: Pose) -> Leg:
        with suppress(OutOfReachError):
            return self._leg(start, posture, end)
        return self._leg(start, posture, end, torso_m=posture[0])

    def _leg(self, start: Pose, posture: Vector, end: Pose, torso_m: float | None = None) -> Leg:
        """With `torso_m`, the torso goes evenly to that height and the arm makes up for it."""
        lift_m = 0.0 if torso_m is None else torso_m - posture[0]
        length_m = max(math.dist(start.position_m, end.position_m), abs(lift_m))
        poses, postures = [start], [posture]
        if length_m > 1e-4 or start.turn_to(end) > 1e-3:
            count = math.ceil(max(length_m / _SPACING_M, start.turn_to(end) / _SPACING_RAD))
            for pose in start.line_to(end, count):
                near = postures[-1].copy()
                near[0] += lift_m / count
                poses.append(pose)
                postures.append(
                    self._kinematics.solve(
                        pose.position_m, near, pose.rotation, arm_only=torso_m is not None
                    )
                )
        return Leg(tuple(poses), np.array(postures))

"""Find a way to a grasp: up, across and down, tried on a copy of the scene before it is driven."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from executor.clearance import AMPLE_M, LEAST_M, NO_ROOM, Clearance
from executor.grasps import WIDE_M, Grasp
from executor.kinematics import Kinematics, OutOfReachError, is_beyond_arm
from executor.layout import BLOCK_SIZE_M
from executor.legs import HIGH_TORSO_M, Leg, any_leg_after, leg_after
from executor.physics import Physics
from executor.poses import UP, Pose
from executor.robot import Robot
from executor.tabletop import Tabletop
from world_model.errors import Demo2PlanError

_OVERHEAD_M = 0.025
"""Between a carried block and the towers that it passes."""
_SIDESTEPS_M = [np.zeros(3)] + [
    length_m * np.array([math.cos(angle_rad), math.sin(angle_rad), 0])
    for length_m in (0.005, 0.015, 0.03, 0.055)
    for angle_rad in np.arange(8) * math.tau / 8
]
_RETREAT_M = (BLOCK_SIZE_M + _OVERHEAD_M) * UP
_STAGING_M = ((0.55, 0.0), (0.42, 0.22), (0.42, -0.22))
_MOST_TRIES = 24
"""Of grasps that have room. Finding that the arm cannot get to one takes a third of a second."""
_BESIDE_M, _BENEATH_M = 0.11, 0.045
"""Towers nearer than this to the gripper's way are passed over: by choice, and at the least."""


class NoRouteError(Demo2PlanError):
    def __init__(self, obstacle: str | None) -> None:
        super().__init__(f"{obstacle} is in the way" if obstacle else "it is out of my reach")


@dataclass(frozen=True)
class Route:
    legs: tuple[Leg, ...]
    """The first rises, the last descends, and those between go across."""
    opening_m: float


class Router:
    def __init__(
        self, scratch: Physics, kinematics: Kinematics, tabletop: Tabletop, robot: Robot
    ) -> None:
        self._kinematics = kinematics
        self._tabletop = tabletop
        self._robot = robot
        self._home = robot.last_leg
        self._clearance = Clearance(scratch, kinematics, tabletop, robot)

    def to_any(self, grasps: Iterable[Grasp], block: str, *, is_held: bool) -> Route:
        """To the first of `grasps` that leaves ample room, or else to the one that leaves most."""
        held, clearance = block if is_held else None, self._clearance
        clearance.update(held)
        widest, best, tries = NO_ROOM, None, 0
        for grasp in (grasp for grasp in grasps if not is_beyond_arm(grasp.pose)):
            at_end = clearance.of_gripper(grasp, block)
            if at_end.width_m < LEAST_M and best is None:
                widest = max(widest, at_end)
            if at_end.width_m < LEAST_M or (best and at_end <= widest):
                continue
            if (tries := tries + 1) > _MOST_TRIES:
                break
            for route in self._routes(self._robot.last_leg, grasp, held):
                gap = min(at_end, clearance.along(route.legs, grasp.opening_m))
                if gap.width_m >= AMPLE_M:
                    return route
                if gap > widest:
                    widest, best = gap, route if gap.width_m >= LEAST_M else None
        if best is None:
            raise NoRouteError(widest.to)
        return best

    def reaches(self, grasps: Iterable[Grasp]) -> bool:
        """Whether the arm could get there from where it began, if nothing were in the way."""
        near = (g for g in grasps if g.opening_m == WIDE_M and not is_beyond_arm(g.pose))
        return any(any(self._routes(self._home, g, None)) for g in islice(near, _MOST_TRIES))

    def straight_to(self, end: Pose) -> Leg:
        """Whatever is in the way."""
        try:
            return any_leg_after(self._kinematics, self._robot.last_leg, end)
        except OutOfReachError as error:
            raise NoRouteError(None) from error

    def upwards(self, held: str | None) -> Leg:
        """Clear of the blocks nearby. An empty gripper leaves as it came, so needs no check."""
        aim = self._robot.aim
        low = aim if held else aim.at_height(0)  # Empty, it may be high enough already.
        height_m = max(self._height_m(low, low, held, _BESIDE_M), aim.position_m[2])
        leg = self.straight_to(aim.at_height(height_m))
        if held:
            self._clearance.update(held)
            if (gap := self._clearance.along([leg], self._robot.opening_m)).width_m < LEAST_M:
                raise NoRouteError(gap.to)
        return leg

    def sidestep(self, held: str) -> Leg | None:
        """Out from beside or under a neighbour, if going straight up would touch that."""
        kinematics, robot = self._kinematics, self._robot
        self._clearance.update(held)
        for shift_m in _SIDESTEPS_M:
            end = robot.aim.shifted(shift_m)
            top = end.at_height(self._height_m(end, end, held, _BESIDE_M))
            with suppress(OutOfReachError):
                out = any_leg_after(kinematics, robot.last_leg, end)
                up, along = any_leg_after(kinematics, out, top), self._clearance.along
                gaps = along([out], robot.opening_m), along([up], robot.opening_m, -LEAST_M)
                if min(gaps).width_m >= LEAST_M:
                    return out
        return None

    def _routes(self, last: Leg, grasp: Grasp, held: str | None) -> Iterator[Route]:
        ways = self._corners(last.poses[-1], grasp.pose, held)
        for torso_m, corners in product((None, HIGH_TORSO_M), ways):
            legs = [last]
            with suppress(OutOfReachError):
                for corner in (*corners, grasp.pose):
                    legs.append(leg_after(self._kinematics, legs[-1], corner, torso_m))
                if held:  # The gripper must also be able to leave the block there.
                    any_leg_after(self._kinematics, legs[-1], grasp.pose.shifted(_RETREAT_M))
                yield Route(tuple(legs[1:]), grasp.opening_m)

    def _corners(self, start: Pose, end: Pose, held: str | None) -> Iterator[list[Pose]]:
        """From above `start` to above `end`: over the towers beside the way, or over all.

        The arm reaches less high at the edges of its reach, so the last ways change height
        well inside it.
        """
        heights_m = sorted({self._height_m(start, end, held, m) for m in (_BESIDE_M, 1)})
        for height_m in heights_m:
            yield [start.at_height(max(height_m, start.position_m[2])), end.at_height(height_m)]
        for x_m, y_m in _STAGING_M:
            place_m = np.array([x_m, y_m, min(start.position_m[2], end.position_m[2])])
            arrival, departure = Pose(place_m, start.rotation), Pose(place_m, end.rotation)
            yield [
                pose.at_height(self._height_m(*ends, held, _BENEATH_M))
                for ends in ((start, arrival), (departure, end))
                for pose in ends
            ]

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

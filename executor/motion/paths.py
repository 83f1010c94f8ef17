"""Find a path to a grasp: up, across and down, tried on a copy of the scene before it is driven."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from executor.motion.collision import AMPLE_M, LEAST_M, NO_ROOM, CollisionChecker
from executor.motion.grasps import Grasp
from executor.motion.ik import Kinematics, OutOfReachError
from executor.motion.poses import UP, Pose
from executor.motion.trajectories import Trajectory, any_line_after, line_after
from executor.simulation.arm import Arm
from executor.simulation.world import World
from world_model.errors import Demo2PlanError
from world_model.ontology import TABLE

_OVERHEAD_M = 0.025
"""Between a carried object and the things that it passes."""
_BELOW_GRASP_M = 0.025
"""How far the gripper is taken to reach below its grasp point, at the least."""
_SIDESTEPS_M = [np.zeros(3)] + [
    length_m * np.array([math.cos(angle_rad), math.sin(angle_rad), 0])
    for length_m in (0.005, 0.015, 0.03, 0.055)
    for angle_rad in np.arange(8) * math.tau / 8
]
_RETREAT_M = 0.075 * UP
_STAGING_M = ((0.55, 0.0), (0.42, 0.22), (0.42, -0.22))
_MOST_TRIES = 24
"""Of grasps that have room. Finding that the arm cannot get to one takes a third of a second."""
_BESIDE_M, _BENEATH_M, _ANYWHERE_M = 0.085, 0.02, 1.0
"""Things whose outlines are nearer than this to the gripper's way are passed over."""

Load = dict[str, Pose]
"""What moves with the gripper, each with its pose in the gripper's frame."""


class NoPathError(Demo2PlanError):
    def __init__(self, obstacle: str | None) -> None:
        super().__init__(f"{obstacle} is in the way" if obstacle else "it is out of my reach")


@dataclass(frozen=True)
class Path:
    trajectories: tuple[Trajectory, ...]
    """The first rises, the last descends, and those between go across."""
    grasp: Grasp


class PathPlanner:
    """Plans from where the arm is, in the world as it was last seen."""

    def __init__(self, seen: World, kinematics: Kinematics, arm: Arm, uncertainty_m: float) -> None:
        self._seen, self._kinematics, self._arm = seen, kinematics, arm
        self._home, self._overhead_m = arm.last, _OVERHEAD_M + 2 * uncertainty_m
        self._checker = CollisionChecker(seen, kinematics, uncertainty_m)

    def to_any(self, grasps: Iterable[Grasp], target: str | None, load: Load) -> Path:
        """To the first of `grasps` that leaves ample room, or else to the one that leaves most."""
        checker, widest, best, tries = self._checker, NO_ROOM, None, 0
        for grasp in (grasp for grasp in grasps if not self._kinematics.is_beyond_arm(grasp.pose)):
            at_end = checker.of_gripper(grasp, {*load, target})
            if at_end.width_m < LEAST_M and best is None:
                widest = max(widest, at_end)
            if at_end.width_m < LEAST_M or (best and at_end <= widest):
                continue
            if (tries := tries + 1) > _MOST_TRIES:
                break
            for path in self._paths(self._arm.last, grasp, load):
                gap = min(at_end, checker.along(path.trajectories, grasp.opening_m, load))
                if gap.width_m >= AMPLE_M:
                    return path
                if gap > widest:
                    widest, best = gap, path if gap.width_m >= LEAST_M else None
                if gap >= at_end:
                    break
        if best is None:
            raise NoPathError(widest.to)
        return best

    def reaches(self, grasps: Iterable[Grasp]) -> bool:
        """Whether the arm could get there from where it began, if nothing were in the way."""
        near = (grasp for grasp in grasps if not self._kinematics.is_beyond_arm(grasp.pose))
        return any(any(self._paths(self._home, g, {})) for g in islice(near, 2 * _MOST_TRIES))

    def straight_to(self, end: Pose, after: Trajectory | None = None) -> Trajectory:
        """Whatever is in the way."""
        try:
            return any_line_after(self._kinematics, after or self._arm.last, end)
        except OutOfReachError as error:
            raise NoPathError(None) from error

    def check(self, trajectory: Trajectory, opening_m: float, load: Load) -> None:
        """Raise `NoPathError` if something is in the way."""
        if (gap := self._checker.along([trajectory], opening_m, load)).width_m < LEAST_M:
            raise NoPathError(gap.to)

    def upwards(self, load: Load) -> Trajectory:
        """Clear of the things nearby. An empty gripper leaves as it came, so needs no check."""
        aim = self._arm.aim
        low = aim if load else aim.at_height(0)  # Empty, it may be high enough already.
        height_m = max(self._height_m(low, low, load, _BESIDE_M), aim.position_m[2])
        trajectory = self.straight_to(aim.at_height(height_m))
        if load:
            self.check(trajectory, self._arm.opening_m, load)
        return trajectory

    def sidestep(self, load: Load) -> Trajectory | None:
        """Out from beside or under a neighbour, if going straight up would touch that."""
        kinematics, arm, along = self._kinematics, self._arm, self._checker.along
        for shift_m in _SIDESTEPS_M:
            end = arm.aim.shifted(shift_m)
            top = end.at_height(self._height_m(end, end, load, _BESIDE_M))
            with suppress(OutOfReachError):
                out = any_line_after(kinematics, arm.last, end)
                up = any_line_after(kinematics, out, top)
                gaps = along([out], arm.opening_m, load), along([up], arm.opening_m, load, -LEAST_M)
                if min(gaps).width_m >= LEAST_M:
                    return out
        return None

    def _paths(self, last: Trajectory, grasp: Grasp, load: Load) -> Iterator[Path]:
        kinematics = self._kinematics
        ways = (
            (torso_m, corners)
            for torso_m in dict.fromkeys((None, kinematics.model.high_torso_m))
            for corners in self._corners(last.poses[-1], grasp.pose, load)
        )
        for torso_m, corners in ways:
            lines = [last]
            with suppress(OutOfReachError):
                for corner in (*corners, grasp.pose):
                    lines.append(line_after(kinematics, lines[-1], corner, torso_m))
                if load:  # The gripper must also be able to leave the object there.
                    any_line_after(kinematics, lines[-1], grasp.pose.shifted(_RETREAT_M))
                yield Path(tuple(lines[1:]), grasp)

    def _corners(self, start: Pose, end: Pose, load: Load) -> Iterator[list[Pose]]:
        """From above `start` to above `end`: over the things beside the way, or over all.

        The arm reaches less high at the edges of its reach, so the last ways change height
        well inside it.
        """
        for height_m in sorted(
            {self._height_m(start, end, load, m) for m in (_BESIDE_M, _ANYWHERE_M)}
        ):
            yield [start.at_height(max(height_m, start.position_m[2])), end.at_height(height_m)]
        for x_m, y_m in _STAGING_M:
            place_m = np.array([x_m, y_m, min(start.position_m[2], end.position_m[2])])
            arrival, departure = Pose(place_m, start.rotation), Pose(place_m, end.rotation)
            yield [
                pose.at_height(self._height_m(*ends, load, _BENEATH_M))
                for ends in ((start, arrival), (departure, end))
                for pose in ends
            ]

    def _height_m(self, start: Pose, end: Pose, load: Load, beside_m: float) -> float:
        """At which the gripper, and its load, passes over the things beside its way."""
        seen, here_m = self._seen, self._arm.grasp_point_m
        carried_m = np.concatenate([np.zeros((1, 3)), *(seen.bounds_m(n) - here_m for n in load)])
        hanging_m = max(_BELOW_GRASP_M, -carried_m[:, 2].min())
        beside_m += max(np.abs(carried_m[:, :2]).max() - _BELOW_GRASP_M, 0)
        way_m = np.linspace(start.position_m[:2], end.position_m[:2], 40)
        tops_m = [min(start.position_m[2], end.position_m[2]) - hanging_m]
        for name in seen.bodies.keys() - {TABLE, *load}:
            least_m, most_m = seen.bounds_m(name)
            outside_m = way_m - np.clip(way_m, least_m[:2], most_m[:2])
            if np.linalg.norm(outside_m, axis=1).min() < beside_m:
                tops_m.append(most_m[2])
        return float(max(max(tops_m) + hanging_m, end.position_m[2]) + self._overhead_m)

"""Find where a thing can be pushed, in a few straight strokes that pass clear of all others."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from executor.motion.poses import Vector, heading_rad
from executor.simulation.manipulator import Manipulator
from executor.simulation.packing import FARTHEST_M, REACH_M, SHOULDER_X_M

_CELL_M, _CELLS = 0.01, 80
"""Each way from the thing."""
_MOST_STROKES = 3
_CLEARANCE_M = 0.006
_BEHIND_M = 0.06
"""The room that the gripper takes behind the thing."""
_BEYOND_REACH_M = 0.02
"""A push has no need to lift, so it works a little outside the range of a grasp."""
_STROKE_COST_M = 0.08

_Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Route:
    first_m: Vector
    """The first stroke."""
    end_m: Vector


def routes(
    robot: Manipulator, name: str, support: str, wanted_m: Vector, play_m: float
) -> Iterator[Route]:
    """To within `play_m` of `wanted_m` and onto `support`. The best for each first direction."""
    seen, ignored = robot.sensors.seen(), robot.load(name)
    yaw_rad = math.remainder(heading_rad(seen.pose(name).rotation), math.pi / 2)
    axes, start_m = Rotation.from_euler("z", yaw_rad).as_matrix()[:2, :2], seen.centre_m(name)[:2]
    steps_m = _CELL_M * np.arange(-_CELLS, _CELLS + 1)
    cells_m = np.stack(np.meshgrid(steps_m, steps_m, indexing="ij"), axis=-1)
    points_m = start_m + cells_m @ axes.T

    def bounds_m(body: str) -> Vector:
        corners_m = seen.centre_m(body) + seen.shapes[body].corners_m @ seen.axes(body).T
        own_m = (corners_m[:, :2] - start_m) @ axes
        return np.array([own_m.min(axis=0), own_m.max(axis=0)])

    floor_m = seen.bottom_m(name) + _CLEARANCE_M
    others = (n for n in seen.bodies if n not in ignored and seen.bounds_m(n)[1, 2] > floor_m)
    own_m, others_m = bounds_m(name), list(map(bounds_m, others))

    def is_clear(box_m: Vector) -> _Mask:
        """For each cell, whether a box that goes with the thing meets no other."""
        meets = np.zeros(cells_m.shape[:2], bool)
        for least_m, most_m in others_m:
            meets |= ((cells_m + box_m[1] > least_m) & (cells_m + box_m[0] < most_m)).all(axis=-1)
        return ~meets

    is_free = is_clear(own_m + _CLEARANCE_M * np.array([[-1], [1]]))
    lanes = {}
    for axis, sign in product((0, 1), (1, -1)):
        gripper_m = np.outer((-1, 1), [robot.gripper.lane_m / 2] * 2)
        face_m = own_m[int(sign < 0), axis]
        gripper_m[:, axis] = sorted((face_m, face_m - sign * _BEHIND_M))
        ahead_m, left_m = np.moveaxis(points_m + face_m * axes[:, axis], -1, 0)
        is_near = np.hypot(ahead_m - SHOULDER_X_M, left_m) < FARTHEST_M + _BEYOND_REACH_M
        is_near &= ahead_m > REACH_M[0] - _BEYOND_REACH_M
        lanes[axis, sign] = is_free & is_near & is_clear(gripper_m)
    # Wholly on the support if it can be, and otherwise with its middle well over that.
    room_m = np.divide(seen.shapes[support].size_m[:2], 2)
    across_m = np.abs((points_m - seen.centre_m(support)[:2]) @ seen.axes(support)[:2, :2])
    overhang_m = (across_m + own_m[1] - room_m).clip(0).sum(axis=-1)
    off_m = np.linalg.norm(points_m - wanted_m[:2], axis=-1)
    is_end = (across_m < room_m - 2 * _CELL_M).all(axis=-1) & (off_m <= play_m)
    costs_m = np.where(is_end, off_m + 5 * overhang_m, np.inf)
    found = (_best(lanes, first, costs_m) for first in lanes)
    for cost_m, first, end in sorted(found, key=lambda route: route[0]):
        if np.isfinite(cost_m):
            yield Route(np.array([*axes @ cells_m[first], 0]), np.array([*points_m[end], 0]))


def _best(
    lanes: dict[tuple[int, int], _Mask], first: tuple[int, int], costs_m: Vector
) -> tuple[float, tuple[int, int], tuple[int, int]]:
    """The cost, and the cells at which the first stroke and the last one end."""
    numbers = np.arange(costs_m.size).reshape(costs_m.shape)
    start = np.where(numbers == numbers[_CELLS, _CELLS], numbers, -1)
    # Each cell that is reached has the number of the cell at which the first stroke ended.
    reached = np.where((_swept(start, lanes[first], *first) >= 0) & (start < 0), numbers, -1)
    strokes = np.where(reached >= 0, 1, np.inf)
    for count in range(2, _MOST_STROKES + 1):
        before = reached
        for way, lane in lanes.items():
            reached = np.where(reached >= 0, reached, _swept(before, lane, *way))
        strokes = np.where((reached >= 0) & (before < 0), count, strokes)
    total_m = costs_m + _STROKE_COST_M * strokes
    end = divmod(int(total_m.argmin()), len(costs_m))
    return float(total_m[end]), divmod(int(reached[end]), len(costs_m)), end


def _swept(labels: NDArray[np.intp], lane: _Mask, axis: int, sign: int) -> NDArray[np.intp]:
    """Each label carried along the lane for as far as that is free. -1 is none."""
    labels = np.where(lane, labels, -1)
    rows, free = (np.moveaxis(cells, axis, 0)[::sign] for cells in (labels, lane))
    for index in range(1, len(rows)):
        np.copyto(rows[index], rows[index - 1], where=free[index] & (rows[index] < 0))
    return labels

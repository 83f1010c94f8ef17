"""The skills that bear on an object with the outside of a finger, and never hold it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from executor.interfaces import HinderedError
from executor.motion.grasps import Grasp, awkwardness, pointing_down
from executor.motion.paths import NoPathError, Path
from executor.motion.poses import UP, Pose, Vector, by_steepness
from executor.simulation.manipulator import Manipulator, trying
from executor.simulation.openings import changes_in
from executor.simulation.robots import Gripper
from executor.skills.destinations import base_pose_for
from executor.skills.lanes import routes
from executor.skills.opening import set_open
from world_model.ontology import TABLE, Activity
from world_model.skill_call import SkillCall

_OPENING_M = 0.02
_APPROACH_M = 0.008
"""Between the finger and the object, before they meet."""
_TIP_HEIGHTS_M = (0.006, 0.02)
"""Above the object's foot. The lower that it is pushed, the less it tips."""
_LEAN_RAD, _HALF_FINGER_WIDTH_M = math.radians(30), 0.0125
_NEAR_ENOUGH_M = 0.008
_CELL_PLAY_M = 0.01
_MOST_STROKES = 6
_PUSHING_M_S = 0.1
_LEVEL_M = 0.002


def push(robot: Manipulator, step: SkillCall) -> None:
    """Slide the object to its place, square to one face at a time.

    A push that changes no place is a touch.
    """
    name, place = step.object, step.place
    if place is None:
        touch(robot, step)
        return
    action = f"push {name} {place.in_english(moving=True)}"
    seen, goal_m = robot.look(), base_pose_for(robot, name, place, step).position_m
    if goal_m[2] > seen.bottom_m(name) + _LEVEL_M + robot.sensors.uncertainty_m:
        raise HinderedError(f"I cannot {action}: that is higher than where it stands.")
    is_exact = step.among or place.support == TABLE
    play_m = _CELL_PLAY_M if is_exact else math.inf
    if not is_exact and any(c.activity == Activity.PUSH and c.place == place for c in step.coming):
        goal_m = _far_end_m(robot, name, place.support)
    for stroke in range(_MOST_STROKES):
        way_m = (goal_m - robot.look().centre_m(name)) * (1, 1, 0)
        if name in robot.sensors.lost() or (stroke and math.hypot(*way_m) < 2 * _NEAR_ENOUGH_M):
            return
        with trying(action):
            goal_m = _go_on(robot, name, place.support, goal_m, play_m)


def _far_end_m(robot: Manipulator, name: str, support: str) -> Vector:
    """The first thing goes furthest, so that it does not bar the way of the next."""
    seen = robot.sensors.seen()
    way_m = (seen.centre_m(support) - seen.centre_m(name)) * (1, 1, 0)
    play_m = (seen.half_size_m(support) - seen.half_size_m(name)).clip(0)
    axis = np.abs(way_m).argmax()
    return seen.centre_m(support) + np.sign(way_m) * play_m * np.eye(3)[axis]


def _go_on(robot: Manipulator, name: str, support: str, goal_m: Vector, play_m: float) -> Vector:
    """Make the next stroke, and give the place that it is on the way to."""
    seen = robot.sensors.seen()
    for route in routes(robot, name, support, goal_m, play_m):
        with suppress(NoPathError):
            _stroke(robot, name, route.first_m)
            return route.end_m
    # The lanes leave room to spare, so the arm may yet find a way, or else says what is in it.
    _stroke(robot, name, (goal_m - seen.centre_m(name)) * (1, 1, 0))
    return goal_m


def touch(robot: Manipulator, step: SkillCall) -> None:
    """Work its drawer or lid, if the step is to. Otherwise press lightly on its top."""
    seen, is_to_be_open = robot.look(), changes_in(step).get(step.object)
    if step.object in seen.closures and is_to_be_open is not None:
        set_open(robot, step.object, is_to_be_open=is_to_be_open)
        return
    name = seen.handled(step.object)
    shape, margin_m = seen.shapes[name], _APPROACH_M + robot.sensors.uncertainty_m
    centres_m = seen.centre_m(name) + [p.centre_m for p in shape.parts] @ seen.axes(name).T
    tops_m = centres_m + np.outer(
        [np.abs(seen.axes(name)[2]) @ p.size_m / 2 for p in shape.parts], UP
    )
    highest_m = [top_m for top_m in tops_m if top_m[2] > tops_m[:, 2].max() - _LEVEL_M]
    aside_m = (_OPENING_M + robot.gripper.finger_thickness_m / 2) / 2
    poses = (
        Pose(
            top_m + (robot.gripper.fingertip_m + margin_m) * UP - aside_m * way, pointing_down(way)
        )
        for top_m, way in product(highest_m, _face_normals(robot, name))
    )
    with trying(f"touch {step.object}"):
        _go(robot, _path_to_any(robot, list(poses)))
        robot.feel_towards(robot.arm.aim.shifted(-2 * margin_m * UP))


def _stroke(robot: Manipulator, name: str, way_m: Vector) -> None:
    """Along whichever face has most of the way to go, unless something is in the way."""
    seen, refusal = robot.sensors.seen(), NoPathError(None)
    gap_m = _APPROACH_M + robot.sensors.uncertainty_m
    directions = sorted(_face_normals(robot, name), key=lambda direction: -direction @ way_m)
    for direction in (d for d in directions if d @ way_m > _NEAR_ENOUGH_M or d is directions[0]):
        half_m = np.abs(direction @ seen.axes(name)) @ seen.shapes[name].extent_m / 2
        face_m = (seen.centre_m(name) - (half_m + gap_m) * direction) * (1, 1, 0)
        poses = list(_behind(face_m + seen.bottom_m(name) * UP, direction, robot.gripper))
        try:
            path = _path_to_any(robot, poses)
            start = path.grasp.pose
            end = start.shifted((direction @ way_m + gap_m) * direction)
            slide = robot.planner.straight_to(end, after=path.trajectories[-1])
            touching = start.shifted(gap_m * direction).inverse()
            load = {carried: touching @ seen.pose(carried) for carried in robot.load(name)}
            robot.planner.check(slide, _OPENING_M, load)
        except NoPathError as error:
            refusal = error
        else:
            _go(robot, path)
            robot.arm.follow(slide, _PUSHING_M_S)
            return
    raise refusal


def _behind(foot_m: Vector, direction: Vector, gripper: Gripper) -> Iterator[Pose]:
    """With the outside of one finger at a point; or, leaning back for a wide palm, both tips."""
    across = np.array([-direction[1], direction[0], 0.0])
    lean = Rotation.from_rotvec(-_LEAN_RAD * across)
    for height_m, sign in product(_TIP_HEIGHTS_M, (1, -1)):
        back_m = (_OPENING_M / 2 + gripper.finger_thickness_m) * direction
        tip_m = foot_m + height_m * UP
        yield Pose(tip_m - back_m + gripper.fingertip_m * UP, pointing_down(sign * direction))
        to_grasp_m = lean.apply(gripper.fingertip_m * UP - _HALF_FINGER_WIDTH_M * direction)
        raised_m = 2 * _HALF_FINGER_WIDTH_M * math.sin(_LEAN_RAD) * UP
        yield Pose(tip_m + raised_m + to_grasp_m, lean * pointing_down(sign * across))


def _face_normals(robot: Manipulator, name: str) -> Iterator[Vector]:
    for axis, sign in product(by_steepness(robot.sensors.seen().pose(name).rotation)[:2], (1, -1)):
        yield sign * axis * (1, 1, 0) / math.hypot(*axis[:2])


def _path_to_any(robot: Manipulator, poses: list[Pose]) -> Path:
    """The fingers are first drawn up from wherever they are, and brought close together."""
    robot.arm.follow(robot.planner.upwards({}))
    robot.arm.open_gripper(_OPENING_M)
    robot.sensors.seen()
    ways = (Grasp(pose, _OPENING_M, _OPENING_M) for pose in sorted(poses, key=awkwardness))
    return robot.planner.to_any(ways, None, {})


def _go(robot: Manipulator, path: Path) -> None:
    robot.arm.look_at(path.grasp.pose.position_m)
    for trajectory in path.trajectories:
        robot.arm.follow(trajectory)
    robot.release = Grasp(path.grasp.pose, _OPENING_M, 0)

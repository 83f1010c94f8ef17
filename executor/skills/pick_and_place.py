"""The five skills of a carry: reach, take, put, stack and let go."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from executor.interfaces import HinderedError
from executor.motion.grasps import Grasp, placings
from executor.motion.paths import NoPathError, Path
from executor.motion.poses import UP, Pose
from executor.simulation.manipulator import Manipulator, trying
from executor.skills.destinations import base_pose_for
from world_model.scene import Place, Relation
from world_model.skill_call import SkillCall

_RELEASE_GAP_M = 0.0004
_FIRST_MOMENT_S = 0.25
_DROP_STEP_M = 0.01
_BELOW_RIM_M = (0.006, 0.0039)
"""Of a thing's foot. At the second it is barely inside, and the fingertips are above the rim."""


def reach(robot: Manipulator, step: SkillCall) -> None:
    name, arm = step.object, robot.arm
    body = robot.sensors.seen().handled(name)
    if not robot.sensors.seen().shapes[body].handles:
        raise HinderedError(f"I cannot get my fingers around {name}: it is too wide.")
    arm.look_at(robot.sensors.seen().centre_m(name))
    robot.clock.wait(_FIRST_MOMENT_S)
    # Aim again from above, since the object may have moved on the way.
    for is_above in (False, True):
        robot.look()
        if name in robot.sensors.lost():
            return
        with trying(f"get my fingers around {name}"):
            path = robot.planner.to_any(robot.grasps(name), body, {})
        arm.follow(path.trajectories[0])
        arm.open_gripper(path.grasp.opening_m)
        for trajectory in path.trajectories[1:] if is_above else path.trajectories[1:-1]:
            arm.follow(trajectory)
    robot.release = path.grasp


def take(robot: Manipulator, step: SkillCall) -> None:
    robot.arm.close_gripper()


def put(robot: Manipulator, step: SkillCall) -> None:
    """Lift the object, and carry it to above where it is going."""
    if (name := robot.sensors.held()) is None:
        return
    if sidestep := robot.planner.sidestep(robot.load(name)):
        robot.arm.follow(sidestep)
    if len(sidestep.poses if sidestep else ()) > 1:
        robot.settle()
    is_used_first = any(call.acts_on for call in step.coming[:1])
    if (place := step.destination) and not is_used_first:
        with suppress(NoPathError, HinderedError):  # That is for the stack step to find, and say.
            for trajectory in _path_to(robot, name, place, step)[0].trajectories[:-1]:
                robot.arm.follow(trajectory)
            return
    with trying(f"lift {name}"):
        robot.arm.follow(robot.planner.upwards(robot.load(name)))


def stack(robot: Manipulator, step: SkillCall) -> None:
    """Set the object down, and keep hold of it."""
    if (name := robot.sensors.held()) is None or step.place is None:
        return
    with trying(f"set {name} {step.place.in_english()}"):
        path, base_pose = _path_to(robot, name, step.place, step)
        for trajectory in path.trajectories:
            robot.arm.follow(trajectory)
        if margin_m := robot.sensors.uncertainty_m:  # The height is in doubt, so feel for it.
            robot.feel_towards(path.grasp.pose.shifted(-2 * margin_m * UP))
    robot.release = replace(path.grasp, pose=robot.arm.aim)
    robot.placements.note_aim(name, step.place, base_pose.position_m, step.number)


def let_go(robot: Manipulator, step: SkillCall) -> None:
    robot.settle()
    robot.placements.note_release()
    robot.open_and_rise()


def _path_to(robot: Manipulator, name: str, place: Place, step: SkillCall) -> tuple[Path, Pose]:
    """The object is aimed, not the gripper, however it sits between the fingers."""
    load, seen = robot.load(name), robot.sensors.seen()
    base_pose = base_pose_for(robot, name, place, step)
    robot.arm.look_at(base_pose.position_m)
    # Where the gripper does not fit into a container, the object is dropped from just inside it.
    depth_m = (
        seen.top_m(place.support) - base_pose.position_m[2] if place.relation == Relation.IN else 0
    )
    highest_m = (depth_m - np.array(_BELOW_RIM_M) - 2 * robot.sensors.uncertainty_m).clip(0)
    drops_m = dict.fromkeys([*np.arange(0, highest_m[0], _DROP_STEP_M), *highest_m])
    held, grip = seen.pose(name), Grasp(robot.arm.pose, 0, robot.arm.opening_m)
    ways = (
        way
        for drop_m in drops_m
        for above in [
            base_pose.shifted((drop_m + _RELEASE_GAP_M + robot.sensors.uncertainty_m) * UP)
        ]
        for way in placings(held, seen.shapes[name], grip, above, robot.gripper)
    )
    return robot.planner.to_any(ways, name, load), base_pose

"""The skill of using a held thing on another: it is tipped over a vessel, or rubbed on the rest."""

from contextlib import suppress

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.grasps import Grasp, placings
from executor.motion.paths import NoPathError
from executor.motion.poses import UP, Pose
from executor.simulation.manipulator import Manipulator, trying
from world_model.ontology import Kind
from world_model.skill_call import SkillCall

_OVER_A_VESSEL_M, _OVER_A_TOP_M = 0.04, 0.004
_TIP_RAD = 0.45
_STROKE_M = 0.02
_SKIMMING_M = 0.001


def use(robot: Manipulator, step: SkillCall) -> None:
    """What it changes is not simulated."""
    if (name := robot.sensors.held()) is None or step.target is None:
        return
    is_vessel = robot.sensors.seen().shapes[step.target].kind == Kind.CONTAINER
    if name not in robot.sensors.places():
        _bring_over(robot, name, step.target, _OVER_A_VESSEL_M if is_vessel else _OVER_A_TOP_M)
    start, load = robot.arm.aim, robot.load(name)
    if is_vessel:
        poses = [Pose(start.position_m, Rotation.from_rotvec([_TIP_RAD, 0, 0]) * start.rotation)]
    else:
        poses = [
            start.shifted(np.array([0, side * _STROKE_M, _SKIMMING_M])) for side in (0, 1, -1, 0)
        ]
    with suppress(NoPathError):  # With no room for the motion, holding it there must do.
        for pose in poses:
            robot.planner.check(
                stroke := robot.planner.straight_to(pose), robot.arm.opening_m, load
            )
            robot.arm.follow(stroke)
    with trying(f"use {name} on {step.target}"):
        robot.move_to(start)


def _bring_over(robot: Manipulator, name: str, target: str, gap_m: float) -> None:
    seen, grip = robot.sensors.seen(), Grasp(robot.arm.pose, 0, robot.arm.opening_m)
    around = robot.sensors.places().get(target)
    top_m = max(seen.bounds_m(n)[1, 2] for n in (target, *(around.supports if around else ())))
    robot.arm.look_at(seen.centre_m(target))
    base_poses = (
        Pose(seen.centre_m(target), Rotation.identity())
        .at_height(top_m)
        .shifted((gap_m + more_m) * UP)
        for more_m in (robot.sensors.uncertainty_m, 0.03, 0.08)
    )
    ways = (
        way
        for at in base_poses
        for way in placings(seen.pose(name), seen.shapes[name], grip, at, robot.gripper)
    )
    with trying(f"bring {name} over {target}"):
        for trajectory in robot.planner.to_any(ways, name, robot.load(name)).trajectories:
            robot.arm.follow(trajectory)

"""One motor skill for each activity. A step's own literals say which block and support it means."""

from collections.abc import Callable, Iterable

import numpy as np

from executor.layout import BLOCK_SIZE_M
from executor.robot import Robot
from executor.tabletop import Tabletop, Vector
from world_model.atoms import Literal
from world_model.errors import InputError
from world_model.operators import Step
from world_model.vocabulary import ACTED_ON, GRASPABLE, IN_HAND, ON_TOP, Activity, activity_of

_CLEARANCE_M = 0.025
_RELEASE_GAP_M = 0.0005
# Gripping a little high keeps the fingertips off whatever the block stands on.
_GRIP_OFFSET_M = np.array([0.0, 0.0, 0.003])

Skill = Callable[[Robot, Tabletop], None]


def skill_for(step: Step) -> Skill:
    """The motion for `step`, or an `InputError` if an edit to the domain has hidden its meaning."""
    match activity_of(step.name):
        case Activity.REACH:
            block = _arguments(step, step.effects, GRASPABLE.name, ACTED_ON.name)[1]
            return lambda robot, tabletop: _reach(robot, tabletop, block)
        case Activity.TAKE:
            return lambda robot, _: robot.close_gripper()
        case Activity.PUT:
            held = _arguments(step, step.preconditions, IN_HAND.name)[1]
            return lambda robot, tabletop: _rise(robot, tabletop, held)
        case Activity.STACK:
            top, support = _arguments(step, step.effects, ON_TOP.name)
            return lambda robot, tabletop: _stack(robot, tabletop, top, support)
        case Activity.IDLE_MOTION:
            return _let_go
        case None:
            raise InputError(
                f"The robot has no skill for {step}. In domain.pddl, begin each operator's name "
                f"with its activity: {', '.join(Activity)}."
            )


def _arguments(step: Step, literals: Iterable[Literal], *predicates: str) -> tuple[str, ...]:
    for literal in literals:
        if literal.positive and literal.atom.predicate in predicates:
            return literal.atom.arguments
    raise InputError(
        f"The robot cannot tell which block {step} is about: in domain.pddl, "
        f"{step.name} has lost its `{predicates[0]}` literal."
    )


def _reach(robot: Robot, tabletop: Tabletop, block: str) -> None:
    target = tabletop.centre_m(block) + _GRIP_OFFSET_M
    robot.look_at(target)
    _rise(robot, tabletop, held=None)
    robot.move_through([_above(target, robot), target])


def _stack(robot: Robot, tabletop: Tabletop, block: str, support: str) -> None:
    resting = tabletop.resting_centre_m(block, support) + np.array([0.0, 0.0, _RELEASE_GAP_M])
    robot.look_at(resting)
    _rise(robot, tabletop, held=block)
    # The block is aimed, not the gripper, wherever between the fingers it sits.
    grip = np.clip(robot.grasp_point_m - tabletop.centre_m(block), -0.02, 0.02)
    robot.move_through([_above(resting + grip, robot), resting + grip])


def _let_go(robot: Robot, tabletop: Tabletop) -> None:
    robot.open_gripper()
    _rise(robot, tabletop, held=None)


def _rise(robot: Robot, tabletop: Tabletop, held: str | None) -> None:
    """Go straight up until the fingers, and any block in them, would pass over every tower."""
    height_m = tabletop.highest_top_m(ignoring=held) + BLOCK_SIZE_M / 2 + _CLEARANCE_M
    x, y, z = robot.aim_m
    if height_m > z + 0.002:
        robot.move_through([np.array([x, y, height_m])])


def _above(point_m: Vector, robot: Robot) -> Vector:
    return np.array([point_m[0], point_m[1], robot.aim_m[2]])

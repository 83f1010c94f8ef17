"""Have a robot carry out a plan, with the planner at hand for recovery, and keep the record."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from demo2plan.output.film.settings import check_video_path
from demo2plan.planning.solve import Answer, Planner
from demo2plan.workspace.records import record_of, record_video, save_record
from demo2plan.workspace.store import Workspace
from executor.faults import Faults
from executor.interfaces import Mission, Robot
from executor.simulation.dimensions import MAX_TOWER_BLOCKS
from executor.supervisor import supervise
from executor.user_robot import GuardedRobot, WallClock, load_robot
from explainer.causal import towers
from planner.low_towers import kept_low
from planner.problem import Task
from planner.replan import replan
from planner.solve import Plan
from world_model.english import listed
from world_model.errors import InputError
from world_model.placements import Prevent
from world_model.progress import Progress
from world_model.run_log import RunLog
from world_model.skill_call import calls_of

if TYPE_CHECKING:
    from executor.simulation.simulator import Simulator

_SIMULATED = ("tiago", "panda")


@dataclass(frozen=True)
class RunOptions:
    faults: Faults
    recover: bool
    prevent: bool | Prevent
    video: Path | None
    video_size_px: tuple[int, int]
    gui: bool


@dataclass(frozen=True)
class Outcome:
    log: RunLog
    record: Path
    notes: tuple[str, ...]


def robot_from(
    given: "str | Robot | Simulator", timeout_s: float
) -> "str | GuardedRobot | Simulator":
    """A simulated robot's name stays a name, so that PyBullet is loaded only for a run."""
    if isinstance(given, str) and given.strip().lower() in _SIMULATED:
        return given.strip().lower()
    robot = load_robot(given.strip()) if isinstance(given, str) else given
    if isinstance(robot, GuardedRobot) or (
        hasattr(robot, "furnish") and not isinstance(robot, type)
    ):
        return cast("GuardedRobot | Simulator", robot)
    return GuardedRobot(cast(Robot, robot), timeout_s)


def check_options(
    robot: "str | GuardedRobot | Simulator", options: RunOptions, workspace: Workspace
) -> None:
    if isinstance(robot, GuardedRobot) and (options.faults or options.video or options.gui):
        raise InputError(
            "Faults, noise, a video and the viewer all need a simulated robot. Leave them out "
            "for a robot of your own."
        )
    if options.video:
        check_video_path(options.video)
    if workspace.root.exists() and not os.access(workspace.root, os.W_OK):
        raise InputError(
            f"A run keeps its record in {workspace.root}, which is read-only. Use a copy."
        )


def kept_buildable(planner: Planner, answer: Answer) -> Answer:
    return replace(answer, plan=_kept_low(planner, answer.plan))


def run_and_record(
    workspace: Workspace,
    planner: Planner,
    answer: Answer,
    robot: "str | GuardedRobot | Simulator",
    options: RunOptions,
    progress: Progress,
) -> Outcome:
    """`planner` made the answer, so all plans of one run are in the same domain."""

    def find(task: Task) -> Plan:
        found = planner.find(planner.domain_for(task), task)
        return found if isinstance(robot, GuardedRobot) else _kept_low(planner, found)

    task, steps = answer.plan.task, answer.plan.steps
    calls_of(steps)  # A step that hides its object is refused before anything moves.
    recovery = partial(replan, planner.domain_for(task), task, find) if options.recover else None
    mission = Mission(task.scene, task.initial, task.goal, steps, recovery)
    if isinstance(robot, GuardedRobot):
        log, name = supervise(robot, mission, WallClock(), progress), type(robot.inner).__name__
    else:
        from executor.simulation.simulator import Simulator  # Only this needs PyBullet.

        simulator = Simulator(robot) if isinstance(robot, str) else robot
        prevent = options.prevent if callable(options.prevent) else towers.prevent
        log = simulator.run(
            mission,
            options.faults,
            prevent if options.prevent else None,
            gui=options.gui,
            progress=progress,
        )
        name = simulator.model
    prevents = bool(options.prevent) and log.animation is not None
    record = record_of(answer, options.faults, log, name, recover=options.recover, prevent=prevents)
    record = replace(record, warnings=tuple(_notes(log)))
    path = save_record(workspace, record, log.animation)
    if options.video and log.animation:
        from demo2plan.output.film.video import film

        film(options.video, record, log.animation, options.video_size_px, progress)
        record_video(workspace, path, record, options.video)
    return Outcome(log, path, record.warnings)


def _kept_low(planner: Planner, found: Plan) -> Plan:
    return kept_low(found, planner.domain_for(found.task), MAX_TOWER_BLOCKS, planner.find)


def _notes(log: RunLog) -> Iterator[str]:
    for fault in log.unstruck:
        yield f"one fault, {fault}, did not strike, since its moment never came."
    yield from log.notes
    if log.trusted:
        who = "The robot does not" if log.animation is None else "The simulator cannot"
        yield f"{who} measure {listed(log.trusted)}, so that is taken on trust."

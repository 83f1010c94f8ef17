"""Have the robot carry out a plan, with the planner at hand for recovery, and keep the record."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from demo2plan.planning.solve import Answer, Planner
from demo2plan.workspace.records import record_of, save_record
from demo2plan.workspace.store import Workspace
from executor.faults import Adversity
from executor.layout import MAX_TOWER_BLOCKS
from explainer.causal import towers
from planner.low_towers import kept_low
from planner.problem import Task
from planner.replan import replan
from planner.solve import Plan
from world_model.progress import Progress
from world_model.run_log import RunLog


@dataclass(frozen=True)
class Outcome:
    log: RunLog
    record: Path


def kept_buildable(planner: Planner, answer: Answer) -> Answer:
    return replace(answer, plan=_kept_low(planner, answer.plan))


def run_and_record(
    workspace: Workspace,
    planner: Planner,
    answer: Answer,
    adversity: Adversity,
    *,
    recover: bool,
    prevent: bool,
    video: Path | None,
    gui: bool,
    progress: Progress,
) -> Outcome:
    """`planner` made the answer, so all plans of one run are in the same domain."""
    from executor.execution import execute  # PyBullet is optional, and only this needs it.

    def find(task: Task) -> Plan:
        return _kept_low(planner, planner.find(planner.domain, task))

    found, task, camera = answer.plan, answer.plan.task, None
    with ExitStack() as stack:
        if video is not None:
            from demo2plan.output.video import filming

            camera = stack.enter_context(filming(video))
        log = execute(
            task.scene,
            task.goal,
            found.steps,
            found.moves,
            facts=task.facts,
            adversity=adversity,
            replan=partial(replan, planner.domain, task, find) if recover else None,
            prevent=towers.prevent if prevent else None,
            camera=camera,
            gui=gui,
            progress=progress,
        )
    record = record_of(answer, adversity, log, recover=recover, prevent=prevent)
    if video and video.resolve().is_relative_to(workspace.root):
        record = replace(record, video=video.resolve().relative_to(workspace.root).as_posix())
    return Outcome(log, save_record(workspace, record))


def _kept_low(planner: Planner, found: Plan) -> Plan:
    return kept_low(found, planner.domain, MAX_TOWER_BLOCKS, planner.find)

"""Have the robot carry out a plan, with the planner at hand for recovery, and keep the record."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from demo2plan import solving
from demo2plan.posing import Question
from demo2plan.run_records import record_of, save_record
from demo2plan.solving import Answer, Planner
from demo2plan.workspace import Workspace
from executor.faults import Adversity
from executor.layout import MAX_TOWER_BLOCKS
from explainer.causal import towers
from planner.low_towers import kept_low
from planner.options import Options
from planner.planning import Plan
from planner.replanning import replan
from planner.task import Task
from world_model.progress import Progress, no_progress
from world_model.run_log import RunLog


@dataclass(frozen=True)
class Outcome:
    log: RunLog
    record: Path


class Runner:
    """All plans of one run are in the domain as it was when the runner was made."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._planner = Planner(workspace)

    def plan(self, question: Question) -> Answer:
        answer = self._planner.answer(question, Options())
        return replace(answer, plan=self._kept_low(answer.plan))

    def run(
        self,
        answer: Answer,
        adversity: Adversity,
        *,
        recover: bool = True,
        prevent: bool = True,
        video: Path | None = None,
        gui: bool = False,
        progress: Progress = no_progress,
    ) -> Outcome:
        again = partial(replan, self._planner.domain, answer.plan.task, self._find)
        log = solving.run(
            answer.plan,
            adversity=adversity,
            replan=again if recover else None,
            prevent=towers.prevent if prevent else None,
            video=video,
            gui=gui,
            progress=progress,
        )
        record = record_of(answer, adversity, log, recover=recover, prevent=prevent)
        if video and video.resolve().is_relative_to(root := self._workspace.root):
            record = replace(record, video=video.resolve().relative_to(root).as_posix())
        return Outcome(log, save_record(self._workspace, record))

    def _find(self, task: Task) -> Plan:
        return self._kept_low(self._planner.find(self._planner.domain, task))

    def _kept_low(self, found: Plan) -> Plan:
        return kept_low(found, self._planner.domain, MAX_TOWER_BLOCKS, self._planner.find)

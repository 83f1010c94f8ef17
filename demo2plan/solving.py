"""Plan for a goal in a workspace's domain, and have the robot carry the plan out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from demo2plan.files import write_whole
from demo2plan.lesson_cache import LessonCache
from demo2plan.posing import Question, domain_in_use, pose
from demo2plan.workspace import Workspace
from operator_gen.learning import merge
from operator_gen.lessons import Lesson, draw_lesson
from planner.complaints import PddlFile, PddlTask
from planner.options import Options
from planner.planning import Plan, find_plan
from segmentation.imagined import imagined
from segmentation.observations import observe
from world_model.expressions import plain
from world_model.operators import Domain
from world_model.pddl_writer import problem_pddl
from world_model.progress import Progress, no_progress
from world_model.run_log import RunLog
from world_model.scene import Move, Scene


@dataclass(frozen=True)
class Answer:
    plan: Plan
    domain: Path
    problem: Path
    """Copies that never change, so that the plan stays valid in them."""
    notes: tuple[str, ...]


def plan(workspace: Workspace, question: Question, options: Options) -> Answer:
    in_use = domain_in_use(workspace)
    task, notes = pose(workspace, question, in_use)
    texts = in_use.text, problem_pddl(in_use.domain, task.problem())
    pddl = PddlTask(
        PddlFile(workspace.domain_path, plain(texts[0])), PddlFile(Path("the problem"), texts[1])
    )
    imagine = _Imagination(workspace)
    found = find_plan(in_use.domain, task, pddl, imagine, options, is_edited=in_use.is_edited)

    folder = workspace.root / "plans" / hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
    paths = folder / "domain.pddl", folder / "problem.pddl"
    for path, text in zip(paths, texts, strict=True):
        write_whole(path, text.encode())
    return Answer(found, *paths, notes)


def run(
    solved: Plan, *, video: Path | None = None, gui: bool = False, progress: Progress = no_progress
) -> RunLog:
    from executor.execution import execute  # PyBullet is optional, and only this needs it.

    job = (solved.task.scene, solved.task.goal, solved.steps, solved.moves)
    if video is None:
        return execute(*job, gui=gui, progress=progress)
    from demo2plan.run_video import filming

    with filming(video) as camera:
        return execute(*job, camera=camera, gui=gui, progress=progress)


class _Imagination:
    """The real learner, run on the workspace's demonstrations and one that is only imagined."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __call__(self, scene: Scene, moves: Sequence[Move]) -> Domain:
        return merge({**self._lessons, "": draw_lesson(observe(imagined(scene, moves)))}).domain

    @cached_property
    def _lessons(self) -> dict[str, Lesson]:
        return LessonCache(self._workspace).lessons()

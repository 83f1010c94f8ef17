"""Plan for a goal in a workspace's domain."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from demo2plan.planning.problem import Question, domain_in_use, pose
from demo2plan.workspace.files import write_whole
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.store import Workspace
from operator_gen.learning import merge
from operator_gen.lessons import Lesson, draw_lesson
from planner.lint.files import PddlFile, PddlTask
from planner.problem import Task
from planner.solve import Plan, find_plan
from planner.solver import Options, Status
from segmentation.imagined import imagined
from segmentation.observations import observe
from world_model.logic import Domain
from world_model.pddl.sexpr import plain
from world_model.pddl.writer import domain_pddl, problem_pddl
from world_model.scene import Move, Scene
from world_model.validation import moves_in, replay

_DEFAULT_OPTIONS = Options()


@dataclass(frozen=True)
class Answer:
    plan: Plan
    domain: Path
    problem: Path
    """Copies that never change, so that the plan stays valid in them."""
    notes: tuple[str, ...]


class Planner:
    """Plans in the workspace's domain as it is now."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._in_use = domain_in_use(workspace)
        self._imagine = _Imagination(workspace)
        self.domain = self._in_use.domain

    def answer(
        self, question: Question, options: Options, calls: Sequence[Sequence[str]] | None = None
    ) -> Answer:
        """`calls` are a plan from elsewhere, which is checked instead of searching."""
        task, notes = pose(self._workspace, question, self._in_use)
        if calls is None:
            found = self.find(self.domain, task, options)
        else:
            steps = replay(self.domain, task.problem(), calls)
            found = Plan(Status.SOLVED, task, steps, moves_in(task.problem(), steps))
        texts = self._texts(self.domain, task)
        name = hashlib.sha256("".join(texts).encode()).hexdigest()[:16]
        folder = self._workspace.root / "plans" / name
        paths = folder / "domain.pddl", folder / "problem.pddl"
        for path, text in zip(paths, texts, strict=True):
            write_whole(path, text.encode())
        return Answer(found, *paths, notes)

    def find(self, domain: Domain, task: Task, options: Options = _DEFAULT_OPTIONS) -> Plan:
        """`domain` is the workspace's, or a variant of it."""
        texts = self._texts(domain, task)
        pddl = PddlTask(
            PddlFile(self._workspace.domain_path, plain(texts[0])),
            PddlFile(Path("the problem"), texts[1]),
        )
        is_edited = self._in_use.is_edited
        return find_plan(domain, task, pddl, self._imagine, options, is_edited=is_edited)

    def _texts(self, domain: Domain, task: Task) -> tuple[str, str]:
        text = self._in_use.text if domain is self.domain else domain_pddl(domain)
        return text, problem_pddl(domain, task.problem())


class _Imagination:
    """The real learner, run on the workspace's demonstrations and one that is only imagined."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __call__(self, scene: Scene, moves: Sequence[Move]) -> Domain:
        return merge({**self._lessons, "": draw_lesson(observe(imagined(scene, moves)))}).domain

    @cached_property
    def _lessons(self) -> dict[str, Lesson]:
        return LessonCache(self._workspace).lessons()

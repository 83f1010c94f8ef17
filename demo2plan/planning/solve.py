"""Plan for a goal in a workspace's domain."""

import errno
import hashlib
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.planning.domain_in_use import domain_in_use
from demo2plan.planning.problem import Question, pose
from demo2plan.workspace.files import write_whole
from demo2plan.workspace.lesson_cache import LessonCache, lesson_of
from demo2plan.workspace.store import Workspace
from operator_gen.learning import learn
from operator_gen.lessons import Lesson
from operator_gen.rules import rules_of
from planner.acts import Act
from planner.assumptions import assumptions, joined_towers
from planner.feasibility import first_obstacle
from planner.lint.files import PddlFile
from planner.problem import Task, fitted
from planner.solve import Plan, find_plan
from planner.solver import Options, Query, Status
from world_model.errors import InputError
from world_model.logic import Domain, Step
from world_model.ontology import GRIPPER
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import Scene
from world_model.validation import InvalidPlanError, replay

if TYPE_CHECKING:
    from demo2plan.planning.photos import PhotoReader

_DEFAULT_OPTIONS = Options()
_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


@dataclass(frozen=True)
class Answer:
    plan: Plan
    domain: Path
    problem: Path
    """Copies that never change, so that the plan stays valid in them."""
    notes: tuple[str, ...]
    assumptions: tuple[str, ...]

    @property
    def plan_file(self) -> Path:
        return self.problem.with_name("plan.txt")


class Planner:
    """Plans in the workspace's domain as it is now."""

    def __init__(self, workspace: Workspace, photos: Callable[[], "PhotoReader"]) -> None:
        self._photos = cache(photos)
        self._workspace, lessons = workspace, LessonCache(workspace)
        self.in_use = domain_in_use(workspace, lessons)
        self._learner = _Learner(workspace, lessons)

    @property
    def state_words(self) -> set[str]:
        domain = self.in_use.domain
        unary = {word for word in domain.fluents if len(domain.predicates[word]) == 1}
        return {*self.in_use.learned.vocabulary.states, *unary - PREDICATES.keys()}

    def domain_for(self, task: Task) -> Domain:
        return fitted(self.in_use.domain, task)

    def answer(
        self, question: Question, options: Options, calls: Sequence[Sequence[str]] | None = None
    ) -> Answer:
        """`calls` are a plan from elsewhere, which is checked instead of searching."""
        task, notes = pose(self._workspace, question, self.in_use, self._photos)
        query = self._query(self.domain_for(task), task)
        if calls is None:
            found = find_plan(query, self._learner, options, is_edited=self.in_use.is_edited)
        else:
            found = Plan(Status.SOLVED, task, _replayed(calls, query.domain, task))
        name = hashlib.sha256("".join(query.texts).encode()).hexdigest()[:16]
        try:
            paths = _written(self._workspace.root / "plans" / name, query.texts)
        except OSError as error:
            if error.errno not in _READ_ONLY:
                raise
            paths = _written(Path(tempfile.mkdtemp(prefix="demo2plan-")), query.texts)
            notes += (f"The workspace is read-only, so the plan's files are in {paths[0].parent}.",)
        notes += tuple(f"Warning: {text}" for text in joined_towers(found))
        assumed = (f"It is assumed that {text}" for text in assumptions(found, query.domain))
        return Answer(found, *paths, notes, tuple(assumed))

    def find(self, domain: Domain, task: Task, options: Options = _DEFAULT_OPTIONS) -> Plan:
        """`domain` is the one for this task, or a variant of it."""
        return find_plan(
            self._query(domain, task), self._learner, options, is_edited=self.in_use.is_edited
        )

    def _query(self, domain: Domain, task: Task) -> Query:
        own = PddlFile(self._workspace.domain_path, self.in_use.text)
        return Query(domain, task, own if domain is self.in_use.domain else None)


def _replayed(calls: Sequence[Sequence[str]], domain: Domain, task: Task) -> tuple[Step, ...]:
    """A plan of the compact domain is checked there, and then expanded."""
    if calls and GRIPPER not in calls[0]:
        from planner.compact.domain import compact
        from planner.compact.plans import expanded, is_compact

        if is_compact(calls, small := compact(domain)):
            replay(small.domain, small.problem(task), calls)
            calls = list(expanded(calls, small))
    steps = replay(domain, task.problem(), calls)
    if met := first_obstacle(steps, task):
        raise InvalidPlanError(f"Step {met[0]} cannot be done: {met[1]}.")
    return steps


def _written(folder: Path, texts: tuple[str, str]) -> tuple[Path, Path]:
    paths = folder / "domain.pddl", folder / "problem.pddl"
    for path, text in zip(paths, texts, strict=True):
        write_whole(path, text.encode())
    return paths


class _Learner:
    """The real learner, run on the workspace's demonstrations and one by a scripted hand."""

    def __init__(self, workspace: Workspace, lessons: LessonCache) -> None:
        self._workspace, self._cache = workspace, lessons
        self._segmenter = cache(workspace.segmenter)

    @property
    def state_words(self) -> Collection[str]:
        return self._cache.learned().vocabulary.states

    def after_seeing(
        self, scene: Scene, acts: Sequence[Act], unaided: Collection[Act]
    ) -> Domain | None:
        if not acts:
            return self._cache.learned().domain
        # These need NumPy, which a task that has a plan should not wait for.
        from segmentation.scripted_hand import scripted
        from segmentation.segments import segment

        shown = segment("", scripted(scene, acts, unaided), self._segmenter())
        try:
            learned = learn({**self._lessons, "": lesson_of(shown)}, self._workspace.hierarchy())
        except InputError:  # It would be refused, for a word that the workspace uses otherwise.
            return None
        is_kept = self._conditions <= {rule.key for rule in rules_of(learned)}
        return learned.domain if is_kept else None

    @cached_property
    def _conditions(self) -> set[tuple[str, ...]]:
        """A new place for a type is what advice is for, but no other rule may end."""
        return {rule.key for rule in rules_of(self._cache.learned()) if not rule.lists_places}

    @cached_property
    def _lessons(self) -> dict[str, Lesson]:
        return self._cache.lessons()

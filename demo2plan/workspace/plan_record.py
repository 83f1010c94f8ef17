"""The latest plan, or why there was none, as the studio and the report show it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from demo2plan.planning.problem import Question
from demo2plan.planning.scenes import is_file
from demo2plan.planning.solve import Answer
from demo2plan.workspace.files import write_whole
from demo2plan.workspace.provenance import plan_basis
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from planner.acts import Act, acts_in_english
from planner.goals import Goal
from planner.solver import Status
from world_model.errors import InputError
from world_model.pddl.plans import plan_text
from world_model.scene import Move, Scene


@dataclass(frozen=True)
class PlanRecord:
    question: Question
    """As it was typed."""
    scene: Scene
    status: Status
    cost: int | None
    optimal: bool
    steps: tuple[str, ...]
    moves: tuple[Move, ...]
    explanation: str | None
    demonstrate: tuple[Move, ...]
    deeds: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    """The plan and the advice in English, where they also change states."""
    acts: tuple[Act, ...] | None = None
    """Of the plan, or else of the advice. The first release stored the moves alone."""
    goal: Goal | None = None
    warnings: tuple[str, ...] = ()
    missing_facts: tuple[str, ...] = ()
    pddl: str = ""
    """The folder of its domain and problem, which a run of it names too."""
    files: tuple[str, ...] = ()
    basis: str = ""
    """A digest of the workspace's teaching and of `files`, as they were."""
    has_waited: bool = False
    """Whether the same question had no plan before."""
    assumptions: tuple[str, ...] = ()

    @property
    def wanted(self) -> str:
        return goal_in_words(self.question.goal, self.goal, self.scene)

    def is_current(self, workspace: Workspace) -> bool:
        return self.basis == plan_basis(workspace, *self.files)


def save_plan(workspace: Workspace, question: Question, answer: Answer, basis: str) -> None:
    found = answer.plan
    if found.status == Status.SOLVED:
        write_whole(answer.plan_file, plan_text(found.steps).encode())
    if not answer.plan_file.is_relative_to(workspace.root):  # The workspace is read-only.
        return
    record = PlanRecord(
        question,
        found.task.scene,
        found.status,
        found.cost,
        found.optimal,
        tuple(map(str, found.steps)),
        found.moves,
        found.explanation,
        found.demonstrate,
        _unless_only_moves(found.acts, found.task.scene),
        _unless_only_moves(found.advice, found.task.scene),
        acts=found.acts or found.advice,
        goal=Goal.of(found.task),
        warnings=tuple(note for note in answer.notes if note.startswith("Warning: ")),
        missing_facts=tuple(str(fact)[1:-1] for fact in found.missing_facts),
        pddl=answer.problem.parent.name,
        files=files_in(question),
        basis=basis,
        assumptions=answer.assumptions,
        has_waited=_had_no_plan(workspace, question),
    )
    save(workspace.last_plan_path, PlanRecord, record)


def goal_in_words(typed: str, goal: Goal | None, scene: Scene) -> str:
    """As it was typed, unless that only names a demonstration or a photo."""
    is_named = typed.strip().startswith("@") or is_file(typed)
    return goal.text(scene.entities) if goal and goal.names and is_named else typed.strip()


def files_in(question: Question) -> tuple[str, ...]:
    texts = (text.strip() for text in (question.goal, question.scene) if text and is_file(text))
    return tuple(str(Path(text).expanduser().resolve()) for text in texts)


def _had_no_plan(workspace: Workspace, question: Question) -> bool:
    with suppress(InputError):
        last = load(workspace.last_plan_path, PlanRecord)
        is_same = (last.question.goal, last.question.scene) == (question.goal, question.scene)
        return is_same and (last.has_waited or last.status == Status.UNSOLVABLE)
    return False


def _unless_only_moves(acts: Sequence[Act], scene: Scene) -> tuple[str, ...]:
    return () if all(isinstance(act, Move) for act in acts) else tuple(acts_in_english(acts, scene))

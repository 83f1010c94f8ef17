"""The latest plan, or why there was none, as the studio and the report show it."""

from collections.abc import Sequence
from dataclasses import dataclass

from demo2plan.planning.problem import Question
from demo2plan.planning.solve import Answer
from demo2plan.workspace.files import write_whole
from demo2plan.workspace.storage import save
from demo2plan.workspace.store import Workspace
from planner.acts import Act, acts_in_english
from planner.solver import Status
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


def save_plan(workspace: Workspace, question: Question, answer: Answer) -> None:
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
        *(_unless_only_moves(acts, found.task.scene) for acts in (found.acts, found.advice)),
    )
    save(workspace.last_plan_path, PlanRecord, record)


def _unless_only_moves(acts: Sequence[Act], scene: Scene) -> tuple[str, ...]:
    return () if all(isinstance(act, Move) for act in acts) else tuple(acts_in_english(acts, scene))

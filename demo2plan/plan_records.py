"""The latest plan, or why there was none, as the studio and the report show it."""

from dataclasses import dataclass

from demo2plan.posing import Question
from planner.planning import Plan
from planner.search_result import Status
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


def plan_record(question: Question, found: Plan) -> PlanRecord:
    return PlanRecord(
        question,
        found.task.scene,
        found.status,
        found.cost,
        found.optimal,
        tuple(map(str, found.steps)),
        found.moves,
        found.explanation,
        found.demonstrate,
    )

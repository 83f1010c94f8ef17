"""A plan, or why there is none."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.output.plans import plan_json, plan_text, steps_text
from demo2plan.planning import unified_planning as exchange
from demo2plan.planning.solve import Answer, Planner
from demo2plan.results.base import Result
from world_model.errors import InputError, SetupError
from world_model.scene import Move

if TYPE_CHECKING:
    from py_trees.behaviour import Behaviour
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from executor.interfaces import Robot


class Plan(Result):
    """A plan, or why there is none. `status` is "solved", "unsolvable" or "timeout"."""

    def __init__(self, answer: Answer, planner: Planner) -> None:
        self._answer, self._planner, found = answer, planner, answer.plan
        self.status: str = found.status.value
        self.optimal: bool = found.optimal
        self.cost: int | None = found.cost
        self.steps: tuple[str, ...] = tuple(map(str, found.steps))
        self.moves: tuple[Move, ...] = found.moves
        self.explanation: str | None = found.explanation
        self.demonstrate: tuple[Move, ...] = found.demonstrate
        self.missing_facts: tuple[str, ...] = tuple(str(fact)[1:-1] for fact in found.missing_facts)
        self.missing_types: tuple[str, ...] = tuple(
            map("=".join, found.why_not.types if found.why_not else ())
        )
        self.problem_path: Path = answer.problem
        self.warnings: tuple[str, ...] = answer.notes
        self.assumptions: tuple[str, ...] = answer.assumptions

    def to_json(self) -> dict[str, object]:
        return plan_json(self._answer)

    def to_unified_planning(self) -> "tuple[Problem, SequentialPlan | None]":
        texts = (path.read_text("utf-8") for path in (self._answer.domain, self._answer.problem))
        problem = exchange.problem_from(*texts)
        return problem, None if self.cost is None else exchange.plan_from(problem, self.steps)

    def to_py_trees(self, robot: "Robot", *, step_timeout_s: float = 60.0) -> "Behaviour":
        """The root of a tree that has your own robot perform the plan, and checks each step."""
        from executor.interfaces import Mission
        from executor.user_robot import GuardedRobot

        try:
            from executor.behaviour_tree import behaviour_tree
        except ImportError as error:
            raise SetupError("This needs py_trees. Run `pip install py-trees`.") from error
        if self.cost is None:
            raise InputError(f"There is no plan to make a tree of. {self.explanation}")
        found = self._answer.plan
        mission = Mission(found.task.scene, found.task.initial, found.task.goal, found.steps)
        return behaviour_tree(GuardedRobot(robot, step_timeout_s), mission)

    def _lines(self) -> Iterable[str]:
        return [*plan_text(self._answer.plan), *self.assumptions]

    def _details(self) -> Iterable[str]:
        return steps_text(self.steps)

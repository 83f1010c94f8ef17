"""The verdict on a plan that was made elsewhere, such as a student's."""

from collections.abc import Iterable
from dataclasses import dataclass

from demo2plan.results.base import Result
from planner.answer import Answer
from planner.solver import Status
from world_model.english import counted


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Result):
    best: Answer
    """The planner's own."""
    given: Answer | None = None
    """None if the plan is invalid."""
    fault: str = ""
    step: int | None = None
    """The first that cannot be taken. None if all can, whether or not they reach the goal."""
    condition: str | None = None
    warnings: tuple[str, ...] = ()

    @property
    def valid(self) -> bool:
        return self.given is not None

    @property
    def cost(self) -> int | None:
        return self.given.cost if self.given else None

    @property
    def best_cost(self) -> int | None:
        """The least that is known."""
        return min((cost for cost in (self.cost, self.best.cost) if cost is not None), default=None)

    def to_json(self) -> dict[str, object]:
        return {
            "valid": self.valid,
            "step": self.step,
            "condition": self.condition,
            "text": self.text(),
            "cost": self.cost,
            "best_cost": self.best_cost,
            "optimal": self.best.optimal,
        }

    def _lines(self) -> Iterable[str]:
        best = f"{counted(len(self.best.moves), 'move')}, at a cost of {self.best.cost}"
        rival = "The cheapest plan" if self.best.optimal else "The cheapest plan that was found"
        if self.given is None:
            yield f"The plan is invalid. {self.fault}"
            if self.best.status == Status.UNSOLVABLE:
                yield "This task has no plan at all."
            return
        moves = counted(len(self.given.moves), "move")
        yield f"The plan is valid. It has {moves}, at a cost of {self.cost}."
        if self.cost != self.best_cost:
            yield f"{rival} has {best}."
        elif self.best.optimal:
            yield "No plan is cheaper."
        else:
            yield "No cheaper plan was found, but there may be one."

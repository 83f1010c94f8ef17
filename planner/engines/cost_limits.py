"""Fast Downward keeps a path's cost in 30 signed bits, and lets it wrap round unnoticed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from planner.engines.files import PddlTask
from world_model.errors import InputError

MAX_ACTION_COST, MAX_PLAN_COST = 100_000_000, 400_000_000


class CostLimits:
    """Limits on actions and plans that keep the cost of every path in A* below 2**29."""

    def __init__(self, task: PddlTask, translated: Path) -> None:
        self._files = f"{task.domain.path} with {task.problem.path}"
        self._costs: dict[tuple[str, ...], int] = {}
        for operator in translated.read_text(encoding="utf-8").split("\nbegin_operator\n")[1:]:
            name, *_, cost = operator.partition("\nend_operator")[0].splitlines()
            self._costs[tuple(name.split())] = int(cost)

    def check_actions(self) -> None:
        for call, cost in self._costs.items():
            self._check(f"({' '.join(call)})", cost, MAX_ACTION_COST)

    def check_plan(self, calls: Iterable[Sequence[str]]) -> None:
        self._check("the plan", sum(self._costs[tuple(call)] for call in calls), MAX_PLAN_COST)

    def _check(self, what: str, cost: int, limit: int) -> None:
        if cost > limit:
            raise InputError(
                f"In {self._files}, {what} costs {cost:,}, and the limit is {limit:,}. "
                "Scale all costs down."
            )

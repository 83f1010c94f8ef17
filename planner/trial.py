"""Tell quickly whether a task has any plan, and check another engine when it gives up."""

from dataclasses import dataclass

from planner.blocks.solver import BlocksSolver
from planner.checked_search import search
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.engines.unified_planning import ask_engine
from planner.forward_search import StateSpace
from planner.grounding import relax
from planner.search import QUICK_STATES
from planner.solver import Effort, Query, SearchResult, Status
from world_model.errors import Remedy


class _AnyPlanSolver:
    """Searches a small task in this process, which is quicker than starting Fast Downward."""

    def solve(self, query: Query, known: SearchResult | None, deadline: Deadline) -> SearchResult:
        if known:
            return known
        if relaxation := relax(query.domain, query.task.problem(), deadline):
            if not all(map(relaxation.can_hold, query.task.goal)):
                return SearchResult(Status.UNSOLVABLE)
            space = StateSpace(query.task, relaxation.steps, heeds_physics=False)
            if found := space.search(deadline, cheapest=False, most_states=QUICK_STATES):
                return found
        with fast_downward(query.pddl, deadline) as planner:
            return planner.any_plan()


def trial(query: Query, deadline: Deadline) -> SearchResult:
    """Whether there is a plan, by the quickest means that can tell."""
    try:
        deadline.check()
        return search(query, lambda: (BlocksSolver(), _AnyPlanSolver()), deadline, Effort.ANY)
    except (OutOfTimeError, PlannerError):
        return SearchResult(Status.TIMEOUT)


@dataclass(frozen=True)
class EngineSolver:
    """One of unified-planning's engines."""

    name: str
    optimal: bool = False

    def solve(self, query: Query, known: SearchResult | None, deadline: Deadline) -> SearchResult:
        if answer := ask_engine(self.name, query.pddl, self.optimal, deadline):
            return answer
        if (status := trial(query, deadline).status) == Status.TIMEOUT:
            raise OutOfTimeError
        if status == Status.SOLVED:
            raise PlannerError(
                f"{self.name} gave up, but there is a plan.", Remedy.USE_THE_DEFAULT_ENGINE
            )
        return SearchResult(status)

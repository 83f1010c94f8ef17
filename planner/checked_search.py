"""Try solvers in turn, and accept only a plan that the geometry allows."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from planner.engines.process import Deadline, PlannerError
from planner.feasibility import first_obstacle, obstacle_to_goal
from planner.relevance import narrowings
from planner.solver import Effort, Query, SearchResult, Solver, Status
from world_model.logic import all_hold
from world_model.validation import replay


def search(
    query: Query, solvers: Callable[[], Iterable[Solver]], deadline: Deadline, effort: Effort
) -> SearchResult:
    """Run the solvers, which ignore the geometry. If their plan is impossible, search with it."""
    task = query.task
    if all_hold(task.goal, task.initial):
        return SearchResult(Status.SOLVED, (), 0, optimal=True)
    if obstacle := obstacle_to_goal(task):
        return SearchResult(Status.UNSOLVABLE, obstacle=obstacle)
    for narrowed, is_exact in narrowings(query, optimal=effort == Effort.CHEAPEST):
        found = _first_final(narrowed, solvers(), deadline)
        if found.status == Status.SOLVED and (
            met := first_obstacle(replay(query.domain, task.problem(), found.calls), task)
        ):
            from planner.search import search_with_physics

            found = search_with_physics(narrowed, found, met[1], deadline, effort)
        if found.status == Status.SOLVED:
            return replace(found, optimal=found.optimal and is_exact)
    return found


def _first_final(query: Query, solvers: Iterable[Solver], deadline: Deadline) -> SearchResult:
    known = None
    for solver in solvers:
        known = solver.solve(query, known, deadline) or known
        if known and known.is_final:
            break
    if known is None:
        raise PlannerError("No solver could take the task, so there may or may not be a plan.")
    return known

"""The general solvers, which search whatever the domain is."""

from contextlib import suppress
from dataclasses import dataclass

from planner.blocks.fence import is_plain
from planner.blocks.solver import BlocksSolver, without_needless_moves
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.engines.unified_planning import ask_engine
from planner.goals import MAX_OBJECTS
from planner.problem import Task, fitted
from planner.reachability import relax
from planner.solver import Query, SearchResult, Status
from world_model.errors import Cure
from world_model.logic import Domain

# CPU seconds for A*, by the most objects. CPU time gives the same answer on a busy machine.
_LM_CUT_CPU_S = {6: 60.0, 8: 5.0, 12: 1.0}
_BLIND_CPU_S = {12: 2.0, MAX_OBJECTS: 0.3}
_MOST_SEARCHED_AGAIN = 8


@dataclass(frozen=True)
class FastDownwardSolver:
    """Finds any plan, and then the cheapest if that is asked for or quick to prove."""

    optimal: bool = False

    def solve(self, query: Query, known: SearchResult | None, deadline: Deadline) -> SearchResult:
        count = len(query.task.scene.places)
        if known and known.is_searched and count > _MOST_SEARCHED_AGAIN and not self.optimal:
            return known
        with fast_downward(query.pddl, deadline) as planner:
            if self.optimal:
                return planner.cheapest_plan(known)
            known = known or without_needless_moves(planner.any_plan(), query, deadline)
            # Rules leave few states to visit, and then A* is fastest with no heuristic.
            budgets = [] if is_plain(query) else [(_BLIND_CPU_S, True)]
            for limits, blind in (*budgets, (_LM_CUT_CPU_S, False)):
                cpu_s = next((s for most, s in limits.items() if count <= most), None)
                if cpu_s and not known.is_final:
                    known = planner.improved(known, cpu_s, blind=blind)
            return known


@dataclass(frozen=True)
class EngineSolver:
    """One of unified-planning's engines."""

    name: str
    optimal: bool = False

    def solve(self, query: Query, known: SearchResult | None, deadline: Deadline) -> SearchResult:
        if answer := ask_engine(self.name, query.pddl, self.optimal, deadline):
            return answer
        if (status := status_of(query.domain, query.task, deadline.left_s)) == Status.TIMEOUT:
            raise OutOfTimeError
        if status == Status.SOLVED:
            raise PlannerError(
                f"{self.name} gave up, but there is a plan.", Cure.USE_THE_DEFAULT_ENGINE
            )
        return SearchResult(status)


def status_of(domain: Domain, task: Task, seconds: float) -> Status:
    """Whether there is a plan, by the quickest means that can tell."""
    query, deadline = Query(fitted(domain, task), task), Deadline(seconds)
    with suppress(OutOfTimeError):
        if known := BlocksSolver().solve(query, None, deadline):
            return known.status
        relaxed = relax(query.domain, task.problem())
        if relaxed and not all(map(relaxed.can_hold, task.goal)):
            return Status.UNSOLVABLE
        with fast_downward(query.pddl, deadline) as planner:
            return planner.any_plan().status
    return Status.TIMEOUT

"""The general solvers, which search whatever the domain is."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, replace

from planner.blocks.solver import without_needless_moves
from planner.blocks.task import is_plain
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.feasibility import lasting_obstacles, obstacle_to_goal
from planner.forward_search import StateSpace
from planner.grounding import relax, relaxed
from planner.relevance import relevant, with_plain_moves, with_wanted_bridges
from planner.solver import Effort, Query, SearchResult, Status
from world_model.physics.obstacles import Obstacle
from world_model.transitions import gist_of, transitions_in

# CPU seconds for A*, by the most objects. CPU time gives the same answer on a busy machine.
_LM_CUT_CPU_S = {6: 60.0, 8: 5.0, 12: 1.0}
_BLIND_CPU_S = {12: 2.0, 24: 0.3}
_MOST_FOR_A_PROOF = max(_LM_CUT_CPU_S)
_MOST_SEARCHED_AGAIN = 8
QUICK_STATES, _SMALL_STATES = 50_000, 400_000


@dataclass(frozen=True)
class FastDownwardSolver:
    """Finds any plan, and then the cheapest if that is asked for or quick to prove."""

    optimal: bool = False

    def solve(self, query: Query, known: SearchResult | None, deadline: Deadline) -> SearchResult:
        count = len(query.task.scene.places)
        if known and known.is_searched and count > _MOST_SEARCHED_AGAIN and not self.optimal:
            return known
        if known is None and count > max(_BLIND_CPU_S) and not self.optimal:
            with (
                suppress(OutOfTimeError),
                fast_downward(
                    with_plain_moves(query).pddl, deadline.sooner(deadline.left_s / 3)
                ) as planner,
            ):
                if (found := planner.any_plan()).status == Status.SOLVED:
                    return without_needless_moves(found, query, deadline)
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


def search_with_physics(
    query: Query, impossible: SearchResult, obstacle: Obstacle, deadline: Deadline, effort: Effort
) -> SearchResult:
    """Search with the geometry checked at each step, after `impossible` has met `obstacle`."""
    task, is_small = query.task, len(query.task.scene.places) <= _MOST_FOR_A_PROOF
    if not (is_small or effort == Effort.CHEAPEST) and (found := _by_plain_moves(query, deadline)):
        return found
    relaxation = relax(query.domain, task.problem(), deadline)
    too_large = PlannerError(
        f"In the plan that was found, {obstacle}. The task is too large to search for one that "
        "gets round that, so there may or may not be one. Plan for a part of it at a time."
    )
    if relaxation is None:
        raise too_large
    lasting = lasting_obstacles(task, relaxation)
    relaxation = relaxed((step for step in relaxation.steps if step not in lasting), task.initial)
    if (certain := obstacle_to_goal(task, relaxation)) or not all(
        map(relaxation.can_hold, task.goal)
    ):
        return SearchResult(Status.UNSOLVABLE, obstacle=certain or obstacle)
    space, found = StateSpace(task, relaxation.steps), None
    if effort == Effort.CHEAPEST:
        found = space.search(deadline, cheapest=True)
    else:
        if effort == Effort.CHEAP and is_small:
            found = space.search(deadline, cheapest=True, most_states=_SMALL_STATES)
        found = found or space.search(deadline, cheapest=False)
    if found is None:
        raise too_large
    is_least = found.optimal or (impossible.optimal and found.cost == impossible.cost)
    return replace(found, optimal=is_least, obstacle=obstacle)


def _by_plain_moves(query: Query, deadline: Deadline) -> SearchResult | None:
    """A feasible plan of plain moves, if one is found."""
    query = with_plain_moves(query)
    if relaxation := relax(query.domain, query.task.problem(), deadline):
        space = StateSpace(query.task, relaxation.steps)
        if all(map(relaxation.can_hold, query.task.goal)):
            found = space.search(deadline, cheapest=False, most_states=_SMALL_STATES)
            return found if found and found.status == Status.SOLVED else None
    return None


def cheapest_of(gists: Container[object], query: Query, deadline: Deadline) -> SearchResult | None:
    """The cheapest plan that makes only these transitions. None if that takes long to tell."""
    task, domain = query.task, (query := relevant(with_wanted_bridges(query))).domain
    with suppress(OutOfTimeError):
        if relaxation := relax(domain, query.task.problem(), deadline):
            steps = (
                step
                for step in relaxation.steps
                if all(gist_of(each) in gists for each in transitions_in(task.scene, [step]))
            )
            space = StateSpace(query.task, steps)
            return space.search(deadline, cheapest=True, most_states=QUICK_STATES)
    return None

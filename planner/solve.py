"""Plan for a task, and check the plan against the domain and the geometry before anyone sees it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.answer import Answer, NoPlan
from planner.blocks.solver import BlocksSolver
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.feasibility import first_obstacle, obstacle_to_goal
from planner.polish import in_shown_order, without_needless_steps
from planner.relevance import narrowings
from planner.solver import Effort, Options, Query, SearchResult, Solver, Status
from world_model.acts import acts_in, gist_of
from world_model.logic import Step
from world_model.validation import replay

if TYPE_CHECKING:
    from planner.explain.advice import Learner


def find_plan(
    query: Query, learner: "Learner", options: Options, *, is_edited: bool = False
) -> Answer:
    """The cheapest plan if that is asked for or quick to prove."""
    task, deadline = query.task, Deadline(options.timeout_s)
    effort = Effort.CHEAPEST if options.optimal else Effort.CHEAP
    try:
        result = search(query, lambda: _solvers_for(options), deadline, effort)
    except OutOfTimeError:
        return Answer(Status.TIMEOUT, task, why_not=NoPlan(options.timeout_text()))
    if result.status == Status.UNSOLVABLE:
        from planner.explain.no_plan import explain

        why_not = explain(query, result.obstacle, learner, deadline, is_edited=is_edited)
        return Answer(Status.UNSOLVABLE, task, why_not=why_not)
    steps: Sequence[Step] = replay(query.domain, task.problem(), result.calls)
    if not (result.optimal or result.is_shortened):
        steps = without_needless_steps(steps, task, deadline)
    if task.order and steps:
        steps = in_shown_order(_as_shown(steps, query, deadline), task)
        steps = replay(query.domain, task.problem(), [(s.name, *s.arguments) for s in steps])
    return Answer(result.status, task, tuple(steps), result.optimal)


def search(
    query: Query, solvers: Callable[[], Iterable[Solver]], deadline: Deadline, effort: Effort
) -> SearchResult:
    """The solvers know only the domain. If their plan is impossible, a slower search takes over."""
    task = query.task
    if all(literal.holds_in(task.initial) for literal in task.goal):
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


def _solvers_for(options: Options) -> Iterator[Solver]:
    """The general ones are imported only if they are needed, as for most towers they are not."""
    if options.engine is None:
        yield BlocksSolver()
    from planner.search import EngineSolver, FastDownwardSolver

    if options.engine is None:
        yield FastDownwardSolver(options.optimal)
    else:
        yield EngineSolver(options.engine, options.optimal)


def _first_final(query: Query, solvers: Iterable[Solver], deadline: Deadline) -> SearchResult:
    known = None
    for solver in solvers:
        known = solver.solve(query, known, deadline) or known
        if known and known.is_final:
            break
    if known is None:
        raise PlannerError("No solver could take the task, so there may or may not be a plan.")
    return known


def _as_shown(steps: Sequence[Step], query: Query, deadline: Deadline) -> Sequence[Step]:
    """A plan of only the acts that were shown, if the task is a repeat and that costs no more."""
    task, shown = query.task, set(map(gist_of, query.task.order))
    if not task.is_a_repeat or shown.issuperset(map(gist_of, acts_in(task.scene, steps))):
        return steps
    from planner.search import cheapest_of

    found = cheapest_of(shown, query, deadline)
    if found is None or found.cost is None or found.cost > sum(step.cost for step in steps):
        return steps
    return replay(query.domain, task.problem(), found.calls)

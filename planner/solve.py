"""Plan for a task, and check the plan against the domain and the geometry before anyone sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.answer import Answer, NoPlan
from planner.blocks.solver import BlocksSolver
from planner.checked_search import search
from planner.choices import choosing, chosen
from planner.engines.process import Deadline, OutOfTimeError
from planner.polish import in_shown_order, without_needless_steps
from planner.solver import Effort, Options, Query, Solver, Status
from world_model.logic import Step
from world_model.transitions import gist_of, transitions_in
from world_model.validation import replay

if TYPE_CHECKING:
    from planner.explain.advice import Learner


def find_plan(
    query: Query, learner: "Learner | None", options: Options, *, is_edited: bool = False
) -> Answer:
    """The cheapest plan if that is asked for or quick to prove.

    With no `learner`, the lack of a plan is not explained.
    """
    task, deadline = query.task, Deadline(options.timeout_s)
    effort = Effort.CHEAPEST if options.optimal else Effort.CHEAP
    try:
        asked = choosing(query) if task.choices else query
        result = search(asked, lambda: _solvers_for(options), deadline, effort)
    except OutOfTimeError:
        return Answer(Status.TIMEOUT, task, why_not=NoPlan(options.timeout_text()))
    if task.choices:
        task, result = chosen(task, result)
        query = replace(query, task=task)
    if result.status == Status.UNSOLVABLE:
        from planner.explain.no_plan import explain

        if learner is None:
            return Answer(Status.UNSOLVABLE, task, why_not=NoPlan("There is no plan."))
        why_not = explain(query, result.obstacle, learner, deadline, is_edited=is_edited)
        return Answer(Status.UNSOLVABLE, task, why_not=why_not)
    steps: Sequence[Step] = replay(query.domain, task.problem(), result.calls)
    if not (result.optimal or result.is_shortened) or not all(step.cost for step in steps):
        steps = without_needless_steps(steps, task, deadline)
    if task.order and steps:
        steps = in_shown_order(_as_shown(steps, query, deadline), task)
        steps = replay(query.domain, task.problem(), [s.call for s in steps])
    return Answer(result.status, task, tuple(steps), result.optimal)


def _solvers_for(options: Options) -> Iterator[Solver]:
    """The general ones are imported only if they are needed, as for most towers they are not."""
    if options.engine is None:
        yield BlocksSolver()
        from planner.search import FastDownwardSolver

        yield FastDownwardSolver(options.optimal)
    else:
        from planner.trial import EngineSolver

        yield EngineSolver(options.engine, options.optimal)


def _as_shown(steps: Sequence[Step], query: Query, deadline: Deadline) -> Sequence[Step]:
    """A plan of only the transitions shown, if the task is a repeat and that costs no more."""
    task, shown = query.task, set(map(gist_of, query.task.order))
    if not task.is_a_repeat or shown.issuperset(map(gist_of, transitions_in(task.scene, steps))):
        return steps
    from planner.search import cheapest_of

    found = cheapest_of(shown, query, deadline)
    if found is None or found.cost is None or found.cost > sum(step.cost for step in steps):
        return steps
    return replay(query.domain, task.problem(), found.calls)

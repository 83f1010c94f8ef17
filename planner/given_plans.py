"""Check a plan that was made elsewhere, in the full domain or the compact one."""

from collections.abc import Sequence
from itertools import accumulate

from planner.answer import Answer
from planner.choices import met_by
from planner.compact.domain import CompactDomain, compact_for
from planner.compact.plans import expanded
from planner.export.plansys2_dialect import from_dialect
from planner.feasibility import first_obstacle
from planner.fitting import fitted
from planner.problem import Task
from planner.solver import Status
from world_model.logic import EQUALS, Domain, Literal
from world_model.ontology import GRIPPER
from world_model.predicates.vocabulary import in_english
from world_model.validation import InvalidPlanError, replay


def checked(calls: Sequence[Sequence[str]], domain: Domain, task: Task) -> Answer:
    """Check a plan, and return it in the full domain. Errors name the steps as they were given."""
    # A step of the PlanSys2 export may have the gripper too, but never first.
    is_compact = not any(GRIPPER in call[:2] for call in calls)
    small = compact_for(domain, task) if calls and is_compact else None
    ends = list(range(1, len(calls) + 1))
    try:
        if small:
            problem = small.problem(task)
            calls = from_dialect(calls, {**problem.objects, **small.domain.constants})
            replay(small.domain, problem, calls)
            ends = list(accumulate(len(list(expanded([call], small))) for call in calls))
            calls = list(expanded(calls, small))
        steps = replay(fitted(domain, task), task.problem(), calls)
    except InvalidPlanError as error:
        if not isinstance(unmet := error.facts.get("condition"), Literal):
            raise
        told = _in_english(unmet.negated(), small)
        raise InvalidPlanError(
            f"{str(error).removesuffix('.')}: {told}.", None, **error.facts
        ) from error
    if met := first_obstacle(steps, task):
        number = next(n for n, end in enumerate(ends, start=1) if end >= met[0])
        raise InvalidPlanError(f"Step {number} cannot be done: {met[1]}.", step=number)
    return Answer(Status.SOLVED, met_by(task, steps), steps)


def _in_english(literal: Literal, small: CompactDomain | None) -> str:
    word = literal.atom.predicate
    names = literal.atom.arguments
    no = "not " * (not literal.positive)
    if word == EQUALS:
        return f"{names[0]} and {names[1]} are {no}the same thing"
    if small and word == small.words.empty:
        return f"the gripper is {no}empty"
    if small and word == small.words.holding:
        return f"the gripper is {no}holding {names[0]}"
    if small and word == small.words.on_table:
        return f"{names[0]} is {no}on the table"
    return in_english(literal)

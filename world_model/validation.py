"""Replay a plan against its domain, so that no plan is shown on the planner's word alone."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from world_model.errors import Demo2PlanError
from world_model.logic import Domain, Operator, Problem, Step

_MOST_NAMED = 6


class InvalidPlanError(Demo2PlanError):
    """A plan does not solve its problem. Its facts may be the `step` and the `condition`."""


def replay(domain: Domain, problem: Problem, calls: Iterable[Sequence[str]]) -> tuple[Step, ...]:
    """Ground each `(operator, object, ...)` call, and check that together they reach the goal."""
    operators = {operator.name: operator for operator in domain.operators}
    types = {**problem.objects, **domain.constants}
    state = set(problem.initial)
    steps = []
    for number, (name, *arguments) in enumerate(calls, start=1):
        operator = operators.get(name)
        if operator is None or len(arguments) != len(operator.parameters):
            cause = f"Step {number} of the plan, {name}, fits no operator."
            raise InvalidPlanError(f"{cause} {_usage(name, operators)}", step=number)
        step = operator.ground(tuple(arguments))
        for argument, parameter in zip(arguments, operator.parameters, strict=True):
            if argument not in types or not domain.is_a(types[argument], parameter.type):
                fault = f"no {parameter.type}" if argument in types else "not in the scene"
                raise InvalidPlanError(
                    f"In step {number}, {step}, {argument} is {fault}.", step=number
                )
        for literal in step.preconditions:
            if not literal.holds_in(state):
                cause = f"Step {number}, {step}, needs {literal}, which is false."
                raise InvalidPlanError(cause, step=number, condition=literal)
        # In place, since a long plan's states are large.
        state.difference_update(step.deleted)
        state.update(step.added)
        steps.append(step)
    for literal in problem.goal:
        if not literal.holds_in(state):
            raise InvalidPlanError(f"The plan ends without {literal}.", condition=literal)
    return tuple(steps)


def _usage(name: str, operators: Mapping[str, Operator]) -> str:
    near = [name] if name in operators else get_close_matches(name, operators) or list(operators)
    forms = [
        " ".join([n, *(p.variable for p in operators[n].parameters)]) for n in near[:_MOST_NAMED]
    ]
    return f"The domain has {', '.join(f'({form})' for form in forms) or 'none'}."

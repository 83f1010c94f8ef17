"""Replay a plan against its domain, so that no plan is shown on the planner's word alone."""

from collections.abc import Iterable, Sequence

from world_model.errors import Demo2PlanError
from world_model.logic import Domain, Problem, Step


class InvalidPlanError(Demo2PlanError):
    """A plan does not solve its problem."""


def replay(domain: Domain, problem: Problem, calls: Iterable[Sequence[str]]) -> tuple[Step, ...]:
    """Ground each `(operator, object, ...)` call, and check that together they reach the goal."""
    operators = {operator.name: operator for operator in domain.operators}
    types = {**problem.objects, **domain.constants}
    state = set(problem.initial)
    steps = []
    for number, (name, *arguments) in enumerate(calls, start=1):
        operator = operators.get(name)
        if operator is None or len(arguments) != len(operator.parameters):
            raise InvalidPlanError(f"Step {number} of the plan, {name}, fits no operator.")
        step = operator.ground(tuple(arguments))
        for argument, parameter in zip(arguments, operator.parameters, strict=True):
            if argument not in types or not domain.is_a(types[argument], parameter.type):
                raise InvalidPlanError(
                    f"In step {number}, {step}, {argument} is no {parameter.type}."
                )
        for literal in step.preconditions:
            if not literal.holds_in(state):
                raise InvalidPlanError(f"Step {number}, {step}, needs {literal}, which is false.")
        # In place, since a long plan's states are large.
        state -= {effect.atom for effect in step.effects if not effect.positive}
        state |= {effect.atom for effect in step.effects if effect.positive}
        steps.append(step)
    for literal in problem.goal:
        if not literal.holds_in(state):
            raise InvalidPlanError(f"The plan ends without {literal}.")
    return tuple(steps)

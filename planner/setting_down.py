"""Finish a move that a failure interrupted. The planner proper starts with an empty gripper."""

from collections.abc import Iterator, Mapping
from itertools import product

from planner.task import AT_REST
from world_model.atoms import State
from world_model.operators import Domain, Step
from world_model.vocabulary import Activity

_MOST_STEPS = len(Activity)


def ways_to_rest(
    domain: Domain, objects: Mapping[str, str], state: State
) -> Iterator[tuple[tuple[Step, ...], State]]:
    """Each state of rest that the domain's own steps reach from `state`, by the fewest steps."""
    types = {**objects, **domain.constants}
    steps = [
        operator.ground(arguments)
        for operator in sorted(domain.operators, key=lambda o: (o.cost, o.name))
        for arguments in product(
            *([n for n in types if domain.is_a(types[n], p.type)] for p in operator.parameters)
        )
    ]
    seen = {state}
    frontier: list[tuple[tuple[Step, ...], State]] = [((), state)]
    for _ in range(_MOST_STEPS):
        begun, frontier = frontier, []
        for (taken, before), step in product(begun, steps):
            if all(literal.holds_in(before) for literal in step.preconditions):
                after = step.apply(before)
                if after in seen:
                    continue
                seen.add(after)
                if after.issuperset(AT_REST):
                    yield (*taken, step), after
                else:
                    frontier.append(((*taken, step), after))

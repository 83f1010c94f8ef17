"""Plan again from what the robot measures, or say why that is no use."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from planner.blocks.towers import misplaced
from planner.problem import AT_REST, Task
from planner.solve import Plan
from planner.solver import Status
from world_model.errors import InputError
from world_model.invariants import violations
from world_model.logic import Domain, State, Step
from world_model.ontology import GRIPPER, PREDICATES, Activity, Kind, spoken
from world_model.run_log import CannotGoOnError, Sight
from world_model.scene import Scene, check_buildable, supports_in


def replan(
    domain: Domain, task: Task, find: Callable[[Task], Plan], sight: Sight
) -> tuple[Step, ...]:
    """Steps from `sight` to the goal of `task`. Raises `CannotGoOnError` if there are none."""
    for block, loss in sight.lost.items():
        if block in task.goal or block in task.goal.values():
            raise CannotGoOnError(f"{block} {loss}, and the goal needs it.")
    failed = []
    for first_steps, state in _beginnings(domain, task, sight):
        found = find(_task_from(state, task, sight))
        if found.status == Status.SOLVED:
            return first_steps + found.steps
        failed.append(found)
    if not failed:
        raise CannotGoOnError(f"I am holding {sight.held}, and know no way to put it down.")
    shown = " and then ".join(
        f"{move.block} from {spoken(move.source)} onto {spoken(move.onto)}"
        for move in failed[0].demonstrate
    )
    advice = f" To teach me, record a move of {shown}." if shown else ""
    raise CannotGoOnError(f"I have no plan from here. {failed[0].explanation}{advice}")


def _beginnings(
    domain: Domain, task: Task, sight: Sight
) -> Iterator[tuple[tuple[Step, ...], State]]:
    """Ways to empty the gripper. Those come first that leave least to do, and cover no block."""
    if sight.held is None:
        yield (), sight.state
        return
    kinds = {name: kind for name, kind in task.scene.kinds.items() if name not in sight.lost}

    def work_left(way: tuple[tuple[Step, ...], State]) -> tuple[int, int]:
        on = supports_in(way[1])
        return len(misplaced(on, task.goal)), sum(support in on for support in on.values())

    ways = ways_to_rest(domain, {GRIPPER: Kind.HAND, **kinds}, sight.state)
    # An edited domain may allow what blocks do not.
    real = (w for w in ways if sight.held in supports_in(w[1]) and not any(violations(w[1], kinds)))
    yield from sorted(real, key=work_left)


def _task_from(state: State, task: Task, sight: Sight) -> Task:
    on, surfaces = supports_in(state), task.scene.surfaces
    for block in task.scene.on:
        if block not in on and block not in sight.lost:
            raise CannotGoOnError(f"{block} is wedged, and stands on nothing.")
    try:
        check_buildable(on, surfaces)
    except InputError as error:
        raise CannotGoOnError(f"I cannot plan for blocks that lie so: {error}.") from error
    facts = (a for a in state if a.predicate not in PREDICATES)
    present = sorted(a for a in facts if sight.lost.keys().isdisjoint(a.arguments))
    return replace(task, scene=Scene(on, surfaces), facts=tuple(present))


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

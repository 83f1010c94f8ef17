"""Plan again from what the robot measures, or say why that is no use."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from planner.answer import Answer
from planner.blocks.towers import misplaced
from planner.feasibility import first_obstacle
from planner.grounding import groundings
from planner.problem import Task
from planner.solver import Status
from world_model.errors import InputError
from world_model.logic import Atom, Domain, Problem, State, Step, all_hold
from world_model.ontology import spoken
from world_model.predicates.hand import AT_REST, PRESSING
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.predicates.vocabulary import (
    CORE_PREDICATES,
    POSITIONS,
    check_possible,
    measure,
    violations,
)
from world_model.run_log import CannotGoOnError, Percept
from world_model.scene import Scene, places_in
from world_model.snapshot import Snapshot

_NO_FACTS = {*CORE_PREDICATES, *POSITIONS, PRESSING.name}
_BARRING = (OPEN, *SHUT_WORDS)


def replan(
    domain: Domain, task: Task, find: Callable[[Task], Answer], percept: Percept
) -> tuple[Step, ...]:
    """Steps from `percept` to the goal of `task`. Raises `CannotGoOnError` if there are none."""
    for block, loss in percept.lost.items():
        if any(block in literal.atom.arguments for literal in task.goal):
            raise CannotGoOnError(f"{block} {loss}, and the goal needs it.")
    failed = []
    for first_steps, state in _beginnings(domain, task, percept):
        found = find(_task_from(state, task, percept))
        if found.status == Status.SOLVED:
            return first_steps + found.steps
        failed.append(found)
    if not failed:
        raise CannotGoOnError(
            f"I am holding {percept.held}, and know no way to put it down. To teach me, record a "
            f"move of {percept.held} onto the table."
        )
    shown = " and then ".join(
        f"{move.block} from {spoken(move.source)} {move.ending}" for move in failed[0].demonstrate
    )
    advice = f" To teach me, record a move of {shown}." if shown else ""
    raise CannotGoOnError(f"I have no plan from here. {failed[0].explanation}{advice}")


def _beginnings(
    domain: Domain, task: Task, percept: Percept
) -> Iterator[tuple[tuple[Step, ...], State]]:
    """The ways to empty the gripper. Those that leave least to do and cover no block are first."""
    if percept.held is None:
        yield (), percept.state
        return
    types = {n: own for n, own in task.problem().objects.items() if n not in percept.lost}

    def work_left(way: tuple[tuple[Step, ...], State]) -> tuple[int, int]:
        on = _scene_in(way[1], task, percept).on
        return len(misplaced(on, task.goal_supports)), sum(support in on for support in on.values())

    ways = ways_to_rest(domain, types, percept.state)
    # An edited domain may allow what blocks do not.
    real = (
        (steps, state)
        for steps, state in ways
        if percept.held in places_in(state)
        and not any(violations(Snapshot(_scene_in(state, task, percept))))
        and not first_obstacle(steps, replace(task, scene=_scene_in(percept.state, task, percept)))
    )
    yield from sorted(real, key=work_left)


def _scene_in(state: State, task: Task, percept: Percept) -> Scene:
    """The scene of a state. It has only the words for open and shut; other states become facts."""
    entities = {
        name: replace(entity, words=tuple(w for w in _BARRING if Atom(w, (name,)) in state))
        for name, entity in task.scene.entities.items()
        if name not in percept.lost
    }
    named = {name for atom in task.positions for name in atom.arguments}
    positions = (a for a in state if a.predicate in POSITIONS and named.intersection(a.arguments))
    return Scene.of(entities, places_in(state), positions)


def _task_from(state: State, task: Task, percept: Percept) -> Task:
    scene = _scene_in(state, task, percept)
    for name in task.scene.places:
        if name not in scene.places and name not in percept.lost:
            raise CannotGoOnError(f"I find nothing that {name} stands on.")
    try:
        check_possible(scene)
    except InputError as error:
        raise CannotGoOnError(f"I cannot plan for blocks that lie so: {error}.") from error
    facts = (a for a in state - measure(Snapshot(scene)) if a.predicate not in _NO_FACTS)
    present = sorted(a for a in facts if percept.lost.keys().isdisjoint(a.arguments))
    return replace(task, scene=scene, facts=tuple(present), is_a_repeat=False)


_MOST_STEPS = 5
"""The number of steps in a whole carry."""


def ways_to_rest(
    domain: Domain, objects: Mapping[str, str], state: State
) -> Iterator[tuple[tuple[Step, ...], State]]:
    """Each state of rest that the domain's own steps reach from `state`, by the fewest steps."""
    steps = list(groundings(domain, Problem(objects, state, ())))
    seen = {state}
    frontier: list[tuple[tuple[Step, ...], State]] = [((), state)]
    for _ in range(_MOST_STEPS):
        begun, frontier = frontier, []
        for (taken, before), step in product(begun, steps):
            if all_hold(step.preconditions, before):
                after = step.apply(before)
                if after in seen:
                    continue
                seen.add(after)
                if after.issuperset(AT_REST):
                    yield (*taken, step), after
                else:
                    frontier.append(((*taken, step), after))

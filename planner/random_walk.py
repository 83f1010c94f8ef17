"""A random walk within a domain and the geometry. Unlike a search, it uses every operator."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from planner.feasibility import obstacle_to, scene_after
from planner.fitting import fitted
from planner.grounding import groundings
from planner.problem import Task, goal_of
from world_model.logic import Atom, Domain, Literal, State, Step, all_hold
from world_model.predicates.hand import AT_REST, HAND_PREDICATES
from world_model.predicates.vocabulary import POSITIONS, violations
from world_model.scene import Move, Place, Scene, places_in
from world_model.skill_call import call_of
from world_model.snapshot import Snapshot
from world_model.transitions import transitions_in

_MOST_STEPS = 7
"""From one rest of the gripper to the next."""

_Excursion = tuple[tuple[Step, ...], State, Scene]


@dataclass(frozen=True)
class Bounds:
    tallest: int
    bridges: Container[tuple[str, Place]]
    """The bridges that may be laid. Most others that the domain allows would not stand."""


def random_walk(
    domain: Domain, task: Task, excursions: int, bounds: Bounds, random: Random
) -> tuple[list[Step], Scene]:
    """The steps, and the scene that they leave. It is shorter if nothing more can be done."""
    by_object = defaultdict(list)
    for step in groundings(fitted(domain, task), task.problem()):
        placed = places_in(step.added).items()
        if all(not place.also_on or (name, place) in bounds.bridges for name, place in placed):
            by_object[call_of(step).object].append(step)
    walk, state, seen, used = list[Step](), task.initial, [task.scene], Counter[object]()

    def ways_with(name: str) -> dict[object, list[_Excursion]]:
        """The possible excursions with an object, grouped by their operators."""
        ways: dict[object, list[_Excursion]] = defaultdict(list)
        for found in _excursions(by_object[name], task, ((), state, seen[-1]), {state}):
            after = found[2]
            is_sound = after.tallest <= bounds.tallest and not any(violations(Snapshot(after)))
            if is_sound and after not in seen:
                ways[tuple(step.name for step in found[0])].append(found)
        return ways

    for _ in range(excursions):
        names = random.sample(sorted(by_object), len(by_object))
        # Moving the same thing twice running would teach and ask nothing.
        names.sort(key=lambda name: bool(walk) and name == call_of(walk[-1]).object)
        if not (ways := next(filter(None, map(ways_with, names)), None)):
            break
        (way,) = random.choices(list(ways), [1 / (1 + used[way]) for way in ways])
        # A tall tower would otherwise hardly ever be built.
        weights = [max(after.tallest, 1) ** 2 for *_, after in ways[way]]
        ((taken, state, scene),) = random.choices(ways[way], weights)
        state = frozenset(a for a in state if a.predicate not in POSITIONS or a in scene.atoms)
        used[way] += 1
        walk += taken
        seen.append(scene)
    return walk, seen[-1]


def goal_reached(task: Task, walk: Sequence[Step], end: Scene) -> Task:
    """`task`, with all that the walk has changed as its goal."""
    transitions = transitions_in(task.scene, walk)
    places = {t.block: end.places[t.block] for t in transitions if isinstance(t, Move)}
    words = {Atom(t.word, (t.block,)): t.value for t in transitions if not isinstance(t, Move)}
    positions = (Literal(atom) for atom in end.positions if atom not in task.scene.atoms)
    return replace(task, goal=(*goal_of(places), *positions, *map(Literal, words, words.values())))


def _excursions(
    steps: Sequence[Step], task: Task, begun: _Excursion, visited: set[State]
) -> Iterator[_Excursion]:
    taken, state, scene = begun
    for step in steps if len(taken) < _MOST_STEPS else ():
        if all_hold(step.preconditions, state):
            after = step.apply(state)
            if after in visited or obstacle_to(step, scene, task.physics):
                continue
            longer = (*taken, step), after, scene_after(step, scene)
            if {atom for atom in after if atom.predicate in HAND_PREDICATES} == set(AT_REST):
                yield longer
            elif not after.issuperset(AT_REST):
                visited.add(after)
                yield from _excursions(steps, task, longer, visited)

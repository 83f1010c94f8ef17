"""Random acts that a domain and the geometry allow. Unlike a search, they use every operator."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from random import Random

from planner.feasibility import obstacle_to, scene_after
from planner.grounding import groundings
from planner.problem import Task, fitted, goal_of
from world_model.acts import acts_in
from world_model.logic import Atom, Domain, Literal, State, Step
from world_model.predicates.hand import AT_REST, HAND_PREDICATES
from world_model.predicates.vocabulary import POSITIONS, violations
from world_model.scene import Move, Place, Scene, places_in
from world_model.snapshot import Snapshot

_TALLEST = 5
_MOST_STEPS = 7
"""From one rest of the gripper to the next."""

_Excursion = tuple[tuple[Step, ...], State, Scene]


def random_walk(
    domain: Domain,
    task: Task,
    excursions: int,
    bridges: Container[tuple[str, Place]],
    random: Random,
) -> tuple[list[Step], Scene]:
    """The steps, and the scene that they leave. It is shorter if nothing more can be done.

    Any three blocks could be called a bridge, but few would stand, so only `bridges` are laid.
    """
    steps = [
        step
        for step in groundings(fitted(domain, task), task.problem())
        for placed in [places_in(e.atom for e in step.effects if e.positive).items()]
        if all(not place.also_on or (name, place) in bridges for name, place in placed)
    ]
    walk, state, scene, used = list[Step](), task.initial, task.scene, Counter[object]()
    seen = [scene]
    for _ in range(excursions):
        by_way = defaultdict(list)
        for found in _excursions(steps, task, ((), state, scene), {state}):
            after = found[2]
            is_sound = after.tallest <= _TALLEST and not any(violations(Snapshot(after)))
            if is_sound and after not in seen:
                by_way[tuple(step.name for step in found[0])].append(found)
        if not by_way:
            break
        (way,) = random.choices(list(by_way), [1 / (1 + used[way]) for way in by_way])
        # A tall tower would otherwise hardly ever be built.
        weights = [max(after.tallest, 1) ** 2 for *_, after in by_way[way]]
        ((taken, state, scene),) = random.choices(by_way[way], weights)
        state = frozenset(a for a in state if a.predicate not in POSITIONS or a in scene.atoms)
        used[way] += 1
        walk += taken
        seen.append(scene)
    return walk, scene


def goal_reached(task: Task, walk: Sequence[Step], end: Scene) -> Task:
    """`task`, with all that the walk has changed as its goal."""
    acts = acts_in(task.scene, walk)
    places = {act.block: end.places[act.block] for act in acts if isinstance(act, Move)}
    words = {Atom(a.word, (a.block,)): a.value for a in acts if not isinstance(a, Move)}
    positions = (Literal(atom) for atom in end.positions if atom not in task.scene.atoms)
    return replace(task, goal=(*goal_of(places), *positions, *map(Literal, words, words.values())))


def _excursions(
    steps: Sequence[Step], task: Task, begun: _Excursion, visited: set[State]
) -> Iterator[_Excursion]:
    taken, state, scene = begun
    for step in steps if len(taken) < _MOST_STEPS else ():
        if all(need.holds_in(state) for need in step.preconditions):
            after = step.apply(state)
            if after in visited or obstacle_to(step, scene, task.physics):
                continue
            longer = (*taken, step), after, scene_after(step, scene)
            if {atom for atom in after if atom.predicate in HAND_PREDICATES} == set(AT_REST):
                yield longer
            elif not after.issuperset(AT_REST):
                visited.add(after)
                yield from _excursions(steps, task, longer, visited)

"""Check steps, plans and goals against the geometry, of which the domain knows nothing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from planner.problem import Task
from world_model.logic import Literal, Step
from world_model.ontology import Kind
from world_model.physics.laws import Physics, can_hinder
from world_model.physics.obstacles import Law, Obstacle
from world_model.predicates.hand import PRESSING
from world_model.predicates.states import OPEN, SHUT_WORDS, state_word
from world_model.predicates.support import ON_TOP
from world_model.scene import PLACING, Move, Scene, place_atoms
from world_model.skill_call import call_of
from world_model.transitions import after, transitions_in

if TYPE_CHECKING:
    from planner.grounding import Relaxation


def obstacle_to(step: Step, scene: Scene, physics: Physics) -> Obstacle | None:
    if physics.height_limits:
        call = call_of(step)
        if any(limit.bars(call, scene) for limit in physics.height_limits):
            return Obstacle(Law.TOO_HIGH, thing := scene.entities[call.object], (thing,))
    touched = (atom.arguments[1] for atom in step.added if atom.predicate == PRESSING.name)
    for name in (*_lifted(step), *touched):
        if found := physics.to_reach(name, scene):
            return found
    for transition in transitions_in(scene, [step]):
        if isinstance(transition, Move):
            found = physics.to_put(transition.block, transition.place, scene)
        else:
            changed = after(scene, transition)
            found = next(physics.obstacles_around([transition.block], changed), None)
        if found:
            return found
    return None


def scene_after(step: Step, scene: Scene) -> Scene:
    for name in _lifted(step):
        scene = scene.with_place(name, None)
        if (entity := scene.entities[name]).position_m:
            moved = replace(entity, position_m=None)
            scene = replace(scene, entities={**scene.entities, name: moved})
    for transition in transitions_in(scene, [step]):
        scene = after(scene, transition)
    return scene


def first_obstacle(steps: Sequence[Step], task: Task) -> tuple[int, Obstacle] | None:
    """The first obstacle that the steps meet, with the number of that step."""
    scene = task.scene
    if can_hinder(scene) or task.physics.height_limits or any(_is_bridging(step) for step in steps):
        for number, step in enumerate(steps, start=1):
            if found := obstacle_to(step, scene, task.physics):
                return number, found
            scene = scene_after(step, scene)
    return None


def obstacle_to_goal(task: Task, relaxation: "Relaxation | None" = None) -> Obstacle | None:
    """An obstacle that every goal state has. `relaxation` tells what cannot change."""
    scene, unsettled = _unchanging(task, relaxation)
    scene = Scene.of(scene.entities, {**scene.places, **task.goal_places})
    for literal in (x for x in task.goal if x.atom.predicate in (OPEN, *SHUT_WORDS)):
        (name,) = literal.atom.arguments
        scene = scene.with_word(name, literal.atom.predicate, literal.positive)
        unsettled.discard(name)
    return _either_way(
        lambda own, physics: next(physics.obstacles_around(own.entities, own), None),
        scene,
        unsettled,
        task.physics,
    )


def lasting_obstacles(task: Task, relaxation: "Relaxation") -> dict[Step, Obstacle]:
    """The steps that are always impossible, because of what no step changes."""
    scene, unsettled = _unchanging(task, relaxation)
    found = (
        (step, _either_way(partial(obstacle_to, step), scene, unsettled, task.physics))
        for step in relaxation.steps
    )
    return {step: obstacle for step, obstacle in found if obstacle}


def _unchanging(task: Task, relaxation: "Relaxation | None") -> tuple[Scene, set[str]]:
    """The scene with only the places that last, and the containers that may open or shut."""

    def may_change(*literals: Literal) -> bool:
        return relaxation is None or any(x in relaxation.reached for x in literals)

    scene = task.scene
    places = {
        name: place
        for name, place in scene.places.items()
        if not may_change(*(Literal(atom, False) for atom in place_atoms(name, place)))
    }
    entities = {
        n: e if n in places else replace(e, position_m=None) for n, e in scene.entities.items()
    }
    unsettled = {
        name
        for name in scene.of_kind(Kind.CONTAINER)
        for atom in (state_word(word)(name) for word in (OPEN, *SHUT_WORDS))
        if may_change(Literal(atom, atom not in task.initial))
        and (name in task.physics.shuttable or task.physics.is_shut(scene.entities[name]))
    }
    return Scene.of(entities, places), unsettled


def _either_way(
    check: Callable[[Scene, Physics], Obstacle | None],
    scene: Scene,
    unsettled: Collection[str],
    physics: Physics,
) -> Obstacle | None:
    """An obstacle only if there is one both with these containers open and with them shut."""
    opened = shut = scene
    for name in unsettled:
        opened, shut = opened.with_word(name, OPEN, True), shut.with_word(name, OPEN, False)
    found = check(opened, physics)
    return found if found and (not unsettled or check(shut, physics)) else None


def _lifted(step: Step) -> Iterable[str]:
    return dict.fromkeys(atom.arguments[0] for atom in step.deleted if atom.predicate in PLACING)


def _is_bridging(step: Step) -> bool:
    return sum(atom.predicate == ON_TOP.name for atom in step.added) > 1

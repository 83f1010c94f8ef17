"""What a person could do next on a table, whatever the domain has learned."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from planner.goals import is_of_type
from planner.problem import Task
from world_model.english import listed
from world_model.logic import Domain, Step, net_effects
from world_model.ontology import GRIPPER, Kind, spoken
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import PRESSING
from world_model.predicates.vocabulary import PREDICATES, places_in
from world_model.recording import StateChange
from world_model.scene import Manner, Move, Place, Relation, Scene, move_to

Act = Move | StateChange
Access = Mapping[str, Sequence[StateChange]]
"""For each container, the states that it had whenever something went in or out, such as open."""


def after(scene: Scene, act: Act) -> Scene:
    if isinstance(act, Move):
        return scene.with_place(act.block, act.place)
    return scene.with_word(act.block, act.word, act.value)


def loads_in(scene: Scene) -> dict[str, str]:
    """What stands on each block and container that carries something."""
    on_top = (
        (name, place) for name, place in scene.places.items() if place.relation == Relation.ON
    )
    return {
        below: name for name, place in on_top for below in place.supports if below in scene.places
    }


def free_objects(scene: Scene) -> dict[str, None]:
    """Those with nothing on them, unless they lie in a covered container."""
    loads = loads_in(scene)
    return {
        name: None
        for name, place in scene.places.items()
        if name not in loads and not (place.relation == Relation.IN and place.support in loads)
    }


def is_open_to(name: str, place: Place, scene: Scene, free: Container[str]) -> bool:
    """Whether a free object can be put in a place."""
    for support in place.supports:
        if support in scene.places and support not in free:
            return False
        while support in scene.places:
            if support == name:
                return False
            support = scene.places[support].support
    return True


def access_conditions(domain: Domain, task: Task, states: Collection[str]) -> Access:
    found: dict[str, list[set[tuple[str, bool]]]] = defaultdict(list)
    for operator, name in product(domain.operators, task.scene.of_kind(Kind.CONTAINER)):
        for parameter in operator.parameters:
            own = (parameter.variable,)
            is_used = any(
                e.atom.predicate == INSIDE.name and e.atom.arguments[1:] == own
                for e in operator.effects
            )
            if is_used and is_of_type(task.scene.entities[name], parameter.type, task.supertypes):
                needs = (
                    x
                    for x in operator.preconditions
                    if x.atom.predicate in states and x.atom.arguments == own
                )
                found[name].append({(x.atom.predicate, x.positive) for x in needs})
    return {
        name: [
            StateChange(name, word, value, 0)
            for word, value in sorted(set.intersection(*each), key=lambda pair: pair[::-1])
        ]
        for name, each in found.items()
    }


def unmet_access(move: Move, scene: Scene, access: Access) -> list[StateChange]:
    places = (scene.places[move.block], move.place)
    wanted = (w for p in places if p.relation == Relation.IN for w in access.get(p.support, ()))
    return [w for w in dict.fromkeys(wanted) if w.alters(scene)]


def with_access(acts: Iterable[Act], scene: Scene, access: Access) -> list[Act]:
    """With each container brought into its usual state before something goes in or out."""
    made: list[Act] = []
    for act in acts:
        first: Sequence[Act] = unmet_access(act, scene, access) if isinstance(act, Move) else ()
        for each in (*first, act):
            made.append(each)
            scene = after(scene, each)
    return made


def performable(acts: Iterable[Act], scene: Scene, access: Access) -> list[Act] | None:
    """The acts with their sources put right, or None if one of them cannot be made."""
    made = []
    for act in acts:
        if isinstance(act, Move):
            free = free_objects(scene)
            if act.block not in free or not is_open_to(act.block, act.place, scene, free):
                return None
            if unmet_access(act, scene, access):
                return None
            act = replace(act, source=scene.places[act.block].support)
        made.append(act)
        scene = after(scene, act)
    return made


def acts_in(scene: Scene, steps: Iterable[Step]) -> tuple[Act, ...]:
    """The changes of place and of state that `steps` bring about, in order."""
    last_places, acts = dict(scene.places), list[Act]()
    for step in steps:
        added = [effect.atom for effect in step.effects if effect.positive]
        for name, place in places_in(added, scene.kinds).items():
            how = Manner.PUSH if PRESSING(GRIPPER, name) in added else Manner.CARRY
            acts.append(move_to(name, last_places.get(name, Place()).support, place, how))
            last_places[name] = place
        for effect in net_effects(step.effects):
            word, name = effect.atom.predicate, " ".join(effect.atom.arguments)
            if word not in PREDICATES and name in scene.entities:
                acts.append(StateChange(name, word, effect.positive, 0))
    return tuple(acts)


def acts_in_english(
    acts: Iterable[Act], scene: Scene, *, with_sources: bool = False
) -> Iterator[str]:
    for act in acts:
        if isinstance(act, StateChange):
            yield f"make {act.block} {act.word if act.value else f'no longer {act.word}'}"
        else:
            source, where = scene.places.get(act.block, Place()), act.place.in_english(moving=True)
            origin = f" from {listed(list(map(spoken, source.supports)))}" if with_sources else ""
            if with_sources and source == act.place:
                where = f"onto another place {act.place.in_english()}"
            yield f"{'push ' if act.how == Manner.PUSH else ''}{act.block}{origin} {where}"
        scene = after(scene, act)

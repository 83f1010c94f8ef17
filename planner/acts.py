"""What a person could do next on a table, whatever the domain has learned."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from world_model.english import listed
from world_model.logic import Step, net_effects
from world_model.ontology import GRIPPER, spoken
from world_model.predicates.hand import PRESSING
from world_model.predicates.vocabulary import PREDICATES, places_in
from world_model.recording import StateChange
from world_model.scene import Manner, Move, Place, Relation, Scene, move_to

Act = Move | StateChange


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


def performable(acts: Iterable[Act], scene: Scene) -> list[Act] | None:
    """The acts with their sources put right, or None if one of them cannot be made."""
    made = []
    for act in acts:
        if isinstance(act, Move):
            free = free_objects(scene)
            if act.block not in free or not is_open_to(act.block, act.place, scene, free):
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

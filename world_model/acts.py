"""The moves and changes of state that steps amount to, and their English."""

from collections.abc import Iterable, Iterator

from world_model.english import listed
from world_model.logic import Step, net_effects
from world_model.ontology import GRIPPER, Activity, spoken
from world_model.predicates.hand import PRESSING
from world_model.predicates.vocabulary import PREDICATES, position_given
from world_model.scene import Manner, Move, Place, Scene, move_to, places_in, whereabouts
from world_model.tracks import StateChange

Act = Move | StateChange


def after(scene: Scene, act: Act) -> Scene:
    if isinstance(act, Move):
        return scene.with_place(act.block, act.place, act.position)
    return scene.with_word(act.block, act.word, act.value)


def gist_of(act: Act) -> tuple[object, ...]:
    """What it brings about, whenever and from wherever."""
    return (act.block, act.place) if isinstance(act, Move) else (act.block, act.word, act.value)


def acts_in(scene: Scene, steps: Iterable[Step]) -> tuple[Act, ...]:
    """The changes of place and of state that `steps` bring about, in order."""
    last_places, acts = dict[str, Place](), list[Act]()
    for step in steps:
        added = [effect.atom for effect in step.effects if effect.positive]
        for name, place in places_in(added).items():
            how = Manner.PUSH if PRESSING(GRIPPER, name) in added else Manner.CARRY
            source = last_places.get(name) or scene.places.get(name, Place())
            acts.append(
                move_to(name, source.support, place, how, position_given(step.effects, name))
            )
            last_places[name] = place
        tool = step.arguments[1] if step.skill == Activity.USE else None
        for effect in net_effects(step.effects):
            word, name = effect.atom.predicate, " ".join(effect.atom.arguments)
            if word not in PREDICATES and name in scene.entities:
                acts.append(
                    StateChange(name, word, effect.positive, 0, tool=tool if name != tool else None)
                )
    return tuple(acts)


def acts_in_english(
    acts: Iterable[Act], scene: Scene, *, with_sources: bool = False
) -> Iterator[str]:
    for act in acts:
        if isinstance(act, StateChange):
            state = act.word if act.value else f"no longer {act.word}"
            yield f"make {act.block} {state}" + (f", by using {act.tool} on it" if act.tool else "")
        else:
            source, where = scene.places.get(act.block, Place()), act.place.in_english(moving=True)
            beside = f", {whereabouts(act.position)}" if act.position else ""
            origin = f" from {listed(list(map(spoken, source.supports)))}" if with_sources else ""
            yield f"{'push ' if act.how == Manner.PUSH else ''}{act.block}{origin} {where}{beside}"
        scene = after(scene, act)

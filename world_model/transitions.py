"""Transitions, which are moves and changes of state: how steps make them, and their English."""

from collections.abc import Iterable, Iterator

from world_model.english import listed
from world_model.lexicon import change_in_english
from world_model.logic import Step, net_effects
from world_model.ontology import GRIPPER, Activity, spoken
from world_model.predicates.hand import PRESSING
from world_model.predicates.vocabulary import PREDICATES, position_given
from world_model.scene import ContactMode, Move, Place, Scene, move_to, places_in
from world_model.tracks import StateChange

Transition = Move | StateChange


def after(scene: Scene, transition: Transition) -> Scene:
    if isinstance(transition, Move):
        return scene.with_place(transition.block, transition.place, transition.position)
    return scene.with_word(transition.block, transition.word, transition.value)


def gist_of(transition: Transition) -> tuple[object, ...]:
    """A key for a transition's result, which ignores its time and where it started."""
    if isinstance(transition, Move):
        return transition.block, transition.place
    return transition.block, transition.word, transition.value


def transitions_in(scene: Scene, steps: Iterable[Step]) -> tuple[Transition, ...]:
    """The changes of place and of state that `steps` bring about, in order."""
    last_places, transitions = dict[str, Place](), list[Transition]()
    for step in steps:
        added = step.added
        for name, place in places_in(added).items():
            how = ContactMode.PUSH if PRESSING(GRIPPER, name) in added else ContactMode.CARRY
            source = last_places.get(name) or scene.places.get(name, Place())
            transitions.append(
                move_to(name, source.support, place, how, position_given(step.effects, name))
            )
            last_places[name] = place
        tool = step.arguments[1] if step.skill == Activity.USE else None
        for effect in net_effects(step.effects):
            word, name = effect.atom.predicate, " ".join(effect.atom.arguments)
            if word not in PREDICATES and name in scene.entities:
                transitions.append(
                    StateChange(name, word, effect.positive, 0, tool=tool if name != tool else None)
                )
    return tuple(transitions)


def transitions_in_english(
    transitions: Iterable[Transition], scene: Scene, *, with_sources: bool = False
) -> Iterator[str]:
    for transition in transitions:
        if isinstance(transition, StateChange):
            yield _change_in_english(transition)
        else:
            yield _move_in_english(transition, scene, with_sources)
        scene = after(scene, transition)


def _change_in_english(change: StateChange) -> str:
    means = f", by using {change.tool} on it" if change.tool else ""
    return change_in_english(change.block, change.word, change.value) + means


def _move_in_english(move: Move, scene: Scene, with_source: bool) -> str:
    source = scene.places.get(move.block, Place())
    origin = f" from {listed(list(map(spoken, source.supports)))}" if with_source else ""
    return f"{'push ' if move.how == ContactMode.PUSH else ''}{move.block}{origin} {move.ending}"

"""From a corrected recording to a demonstration, with a warning for all that it does not teach."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby

from demo2plan.workspace.lifting_cache import lift_demo
from operator_gen.lifted_demo import LiftedDemo
from segmentation.contacts import Contact, contacts_in
from segmentation.segments import Segmenter, segment
from world_model.demonstration import Demonstration
from world_model.doubts import Concern, Doubt
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import as_typed
from world_model.recording import Recording
from world_model.scene import ContactMode, Place


def interpreted(
    name: str, recording: Recording, segmenter: Segmenter
) -> tuple[Demonstration, LiftedDemo]:
    return with_doubts(segment(name, recording, segmenter))


def with_doubts(shown: Demonstration) -> tuple[Demonstration, LiftedDemo]:
    lifted = lift_demo(shown)
    set_aside = (
        Doubt(Concern.SET_ASIDE, None, next(own).start_s, details=(shown.name, reason))
        for reason, own in groupby(lifted.omissions, key=lambda omission: omission.reason)
    )
    doubts = (*shown.doubts, *_not_learned(shown), *set_aside)
    return replace(shown, doubts=doubts), lifted


def _not_learned(shown: Demonstration) -> Iterator[Doubt]:
    contacts, unexplained = contacts_in(shown)
    for event in unexplained:
        yield Doubt(Concern.CHANGED_ALONE, event.block, event.time_s, details=(event.verb_phrase,))
    dealings = []
    for contact in contacts:
        move, changed = contact.move, {event.block for event in contact.events}
        ends = [(move.source,), move.place.supports] if move else [()]
        dealings += [{contact.block, *supports, *changed} for supports in ends]
        is_all = all(m.source == m.onto and not m.position for m in shown.moves)
        if move and is_all and not changed:
            yield Doubt(Concern.ONLY_SHIFTED, move.block, move.release_s, move.place)
        yield from _untied(contact, shown)
        for other in shown.moves if move else ():
            is_held_off = (
                other.lift_s < contact.land_s < other.land_s and other.hand != contact.hand
            )
            if (
                move
                and is_held_off
                and other.source == other.onto in {move.source, move.onto} - {TABLE}
            ):
                yield Doubt(
                    Concern.HELD_ASIDE,
                    move.block,
                    move.release_s,
                    Place(other.source),
                    (other.block,),
                    details=(contact.land_s,),
                )
    yield from _idle_additions(shown)
    for fact in shown.facts:
        if not any(objects.issuperset(fact.arguments) for objects in dealings):
            yield Doubt(Concern.IDLE_FACT, details=(as_typed(fact),))


def _idle_additions(shown: Demonstration) -> Iterator[Doubt]:
    """A correction may add a tray or bowl that was not seen, and so does a misspelt name."""
    places = [*(item.place for item in shown.objects), *(move.place for move in shown.moves)]
    used = {name for place in places for name in place.supports} | {m.block for m in shown.moves}
    seen = [item.name for item in shown.objects if item.position]
    for item in shown.objects:
        if item.kind != Kind.BLOCK and not item.position and item.name not in used:
            alike = tuple(get_close_matches(item.name, seen, 1))
            yield Doubt(Concern.IDLE_OBJECT, item.name, others=alike, details=(item.kind,))


def _untied(contact: Contact, shown: Demonstration) -> Iterator[Doubt]:
    if contact.mode == ContactMode.CARRY:  # What is carried can be brought to any other object.
        return
    for event in contact.events:
        pair, places = {event.block, contact.block}, shown.scene_at(contact.start_s).places
        ties = [{name, *places[name].supports} for name in pair if name in places]
        ties += [set(fact.arguments) for fact in shown.facts]
        around = places[event.block].supports if event.block in places else ()
        ties += [pair for tie in ties if contact.block in tie and tie & set(around) - {TABLE}]
        ties += (
            [{contact.block, contact.move.source, *contact.move.place.supports}]
            if contact.move
            else []
        )
        if len(pair) == 2 and not any(tie >= pair for tie in ties):
            about = contact.block, contact.end_s, None, (event.block,)
            yield Doubt(Concern.UNTIED, *about, details=(event.verb_phrase,))

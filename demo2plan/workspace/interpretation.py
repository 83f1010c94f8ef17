"""From a corrected recording to a demonstration, with a warning for all that it does not teach."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby

from demo2plan.workspace.lesson_cache import lesson_of
from operator_gen.lessons import Lesson, set_aside_sentence
from segmentation.contacts import Contact, contacts_in
from segmentation.segments import Segmenter, segment
from world_model.demonstration import Demonstration
from world_model.facts import check_objects
from world_model.logic import Atom
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import as_typed
from world_model.recording import Doubt, ObservedMove, Recording, places_at
from world_model.scene import Manner

_BESIDE = 2.5
"""Block widths between centres."""


def interpreted(
    name: str, recording: Recording, segmenter: Segmenter, facts: Sequence[Atom]
) -> tuple[Demonstration, Lesson]:
    check_objects(facts, [item.name for item in recording.objects], name)
    shown = replace(segment(name, recording, segmenter), facts=tuple(sorted(set(facts))))
    lesson = lesson_of(shown)
    reasons = groupby(lesson.omissions, key=lambda omission: omission.reason)
    set_aside = (set_aside_sentence(name, next(own).start_s, reason) for reason, own in reasons)
    limits = (doubt.text for doubt in not_learned(shown, recording.block_width))
    return replace(shown, warnings=(*shown.warnings, *limits, *set_aside)), lesson


def not_learned(shown: Demonstration, width: float) -> Iterator[Doubt]:
    contacts, unexplained = contacts_in(shown)
    for event in unexplained:
        yield Doubt(
            f"At {event.time_s:.1f} s, {event} with no hand at work, so that is not learned.",
            event.block,
            event.time_s,
        )
    dealings = []
    for contact in contacts:
        move, changed = contact.move, {event.block for event in contact.events}
        ends = [(move.source,), move.place.supports] if move else [()]
        dealings += [{contact.block, *supports, *changed} for supports in ends]
        if (
            move
            and move.source == move.onto
            and not changed
            and _is_about_where(move, shown, width)
        ):
            yield Doubt(
                f"At {move.release_s:.1f} s, {move.block} only shifts {move.place.in_english()}. "
                "That it can be moved is learned, but not where to, such as beside another.",
                move.block,
                move.release_s,
            )
        yield from (Doubt(text, contact.block, contact.end_s) for text in _unlinked(contact, shown))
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
                    f"At {contact.land_s:.1f} s, one hand holds {other.block} off {other.source} "
                    f"while the other moves {move.block}. A robot with one gripper must also be "
                    f"shown where to set {other.block} down.",
                    move.block,
                    move.release_s,
                )
    yield from _idle_additions(shown)
    for fact in shown.facts:
        if not any(objects.issuperset(fact.arguments) for objects in dealings):
            yield Doubt(
                f'The fact "{as_typed(fact)}" is not about a block that is moved, or what it '
                "is moved onto or off, or what changes with it, so no operator "
                "requires it."
            )


def _idle_additions(shown: Demonstration) -> Iterator[Doubt]:
    """A correction may add a tray or bowl that was not seen, and so does a misspelt name."""
    places = [*(item.place for item in shown.objects), *(move.place for move in shown.moves)]
    used = {name for place in places for name in place.supports} | {m.block for m in shown.moves}
    seen = [item.name for item in shown.objects if item.position]
    for item in shown.objects:
        if item.kind != Kind.BLOCK and not item.position and item.name not in used:
            yield Doubt(
                f"The {item.kind} {item.name} was not seen, and nothing goes on or in it."
                + "".join(
                    f" Did you mean {name}?" for name in get_close_matches(item.name, seen, 1)
                ),
                item.name,
            )


def _unlinked(contact: Contact, shown: Demonstration) -> Iterator[str]:
    if contact.manner == Manner.CARRY:  # What is carried can be brought to any other object.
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
            yield (
                f"{event} when the hand was at {contact.block}. Nothing ties the two, so any "
                "objects of their types are taken to work like that. If only these do, give a "
                f'fact such as "controls {contact.block} {event.block}".'
            )


def _is_about_where(move: ObservedMove, shown: Demonstration, width: float) -> bool:
    """Whether a shift seems to be the point: it ends beside something, or nothing else happens."""
    others = places_at(shown.objects, shown.moves, move.release_s, shown.falls)
    beside = (o.position for o in others.values() if o.name != move.block and o.place == move.place)
    return all(m.source == m.onto for m in shown.moves) or any(
        len(position) == len(move.destination) > 0
        and math.dist(position, move.destination) < _BESIDE * width
        for position in beside
    )

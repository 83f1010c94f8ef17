"""Take a snapshot at each cut between segments, and group the segments by their contact."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from segmentation.contacts import Contact, contacts_in
from world_model.demonstration import Demonstration, Episode, Observation, Segment
from world_model.scene import ContactMode, Scene
from world_model.snapshot import HandState, Snapshot

HAND = "the hand"
"""No object can have this name, though one may be called "left"."""


def observe(shown: Demonstration) -> Iterator[Episode]:
    """An episode for each contact. A segment that borders on none changes nothing."""
    contacts, unexplained = contacts_in(shown)
    events = [*unexplained, *(event for contact in contacts for event in contact.events)]
    events.sort(key=lambda event: event.time_s)
    by_hand = defaultdict(list)
    for part in shown.segments:
        by_hand[part.hand].append(part)
    members = [list(_segments_around(contact, by_hand)) for contact in contacts]
    uses = Counter(chain(*members))
    for contact, segments in zip(contacts, members, strict=True):
        own_events = set(map(id, contact.events))
        others = replace(
            shown,
            moves=tuple(move for move in shown.moves if move is not contact.move),
            events=tuple(event for event in events if id(event) not in own_events),
        )
        # All else is frozen at the nearer of this contact's two changes of place, so that one
        # hand is never credited with the other's work.
        early, late = others.scene_at(contact.lift_s), others.scene_at(contact.land_s)
        early = early if contact.move else late
        moved = frozenset(
            m.block for m in shown.moves if m.land_s < contact.land_s and m.source != m.onto
        )
        observations = (
            Observation(
                part,
                _snapshot(scene, contact, part.hand, part.start_s),
                _snapshot(scene, contact, part.hand, part.end_s),
                moved,
                next(
                    (u.target for u in contact.uses if part.start_s <= u.time_s < part.end_s), None
                ),
            )
            for part in segments
            for scene in [early if part.end_s <= contact.land_s else late]
        )
        flaw = None
        if shared := next((part for part in segments if uses[part] > 1), None):
            flaw = (
                f"one {shared.activity} segment runs on into other work, so the tree makes no cut"
            )
        yield Episode(contact.block, contact.mode, tuple(observations), flaw, contact.move)


def _segments_around(contact: Contact, by_hand: Mapping[str, list[Segment]]) -> Iterator[Segment]:
    for hand in dict.fromkeys((contact.first_hand, contact.hand)):
        own = by_hand.get(hand, [])
        first = bisect_left(own, contact.start_s, key=lambda part: part.end_s)
        end = bisect_right(own, contact.end_s, key=lambda part: part.start_s)
        yield from (part for part in own[first:end] if _borders(part, contact))


def _borders(part: Segment, contact: Contact) -> bool:
    """Whether a segment belongs to a contact. At a handover, both hands count as one gripper."""
    span_s = contact.span_s(part.hand)
    if span_s is None:
        return False
    starts_in_time = part.start_s < span_s[1] or part.start_s == span_s[1] == contact.end_s
    ends_in_time = part.end_s > span_s[0] or part.end_s == span_s[0] == contact.start_s
    return starts_in_time and ends_in_time


def _snapshot(others: Scene, contact: Contact, hand: str, time_s: float) -> Snapshot:
    scene, move = others, contact.move
    if move and time_s > move.land_s:
        scene = scene.with_place(move.block, move.place, move.position)
    elif move and time_s > move.lift_s and move.how == ContactMode.CARRY:
        scene = scene.with_place(move.block, None)
    for event in contact.events:
        if event.time_s < time_s:
            scene = scene.with_word(event.block, event.word, event.value)
    return Snapshot(scene, {HAND: _hand_state(contact, hand, time_s)})


def _hand_state(contact: Contact, hand: str, time_s: float) -> HandState:
    """A free hand is taken to pause at a cut. People skip that, but operators must chain."""
    start_s, end_s = contact.span_s(hand) or (0, 0)
    if time_s == contact.start_s:
        return HandState(has_travelled=True, around=(contact.block,))
    if not start_s <= time_s <= end_s:
        return HandState()
    if contact.mode == ContactMode.CARRY:
        return HandState(is_open=False, has_travelled=time_s > contact.lift_s, holds=contact.block)
    return HandState(has_travelled=True, presses=contact.block)

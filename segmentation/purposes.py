"""Tell what a move is for, besides its support: a position, or a use of the thing that is held."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from segmentation.contacts import Contact, contacts_in
from segmentation.occlusion import gap_to
from segmentation.sequencing import STEP_S
from world_model.logic import Atom
from world_model.ontology import TABLE, Kind
from world_model.poses import Cuboid
from world_model.predicates.vocabulary import positions_in
from world_model.recording import ObservedMove, Recording, Use, places_at
from world_model.scene import ContactMode, Scene
from world_model.tracks import SceneObject, StateChange

_UNLIKE = 1.6
"""Two objects are unlike if their sides differ by more than this ratio."""
_SNUG = 0.4
"""A gap is snug below this share of the widest that a position may have."""
_WITHIN_USE = 3.0
"""The greatest distance, in block widths, from the hand to what a tool is used on."""
_JUST_S = 1e-4


def with_purposes(recording: Recording) -> Recording:
    contacts, _ = contacts_in(recording)
    uses = tuple(
        use
        for c in contacts
        if c.move and c.mode == ContactMode.CARRY
        for use in _uses(c, c.move, recording)
    )
    with_effects = {contact.move for contact in contacts if contact.events}
    moves = (
        move
        if move.is_dictated
        or (move in with_effects and move.source == move.onto and not move.is_meant)
        else replace(move, position=_position(move, recording))
        for move in recording.moves
    )
    return replace(recording, moves=tuple(moves), uses=uses)


def _position(move: ObservedMove, recording: Recording) -> Atom | None:
    """The position that a move seems meant to give, as opposed to one that it gives by chance."""
    items = {item.name: item for item in recording.objects}
    before, after = (
        _measured(recording, s) for s in (move.lift_s - _JUST_S, move.land_s + _JUST_S)
    )
    had = positions_in(before, recording.block_width)
    moved_later = {later.block for later in recording.moves if later.lift_s > move.land_s}
    is_shared = move.onto in items and items[move.onto].kind == Kind.BLOCK
    supports = (name for each in recording.moves for name in (each.source, each.onto))
    is_stacking = any(name in items and items[name].kind == Kind.BLOCK for name in supports)
    snug = positions_in(after, _SNUG * recording.block_width)

    def is_the_point(atom: Atom) -> bool:
        neighbours = [items[name] for name in atom.arguments[1:] if name != move.source]
        is_unlike = any(_differ(items[move.block], o, recording.block_width) for o in neighbours)
        lasts = moved_later.isdisjoint(atom.arguments)
        # Among towers, a block is also shifted only to make room.
        is_aimed = move.source == move.onto and (not is_stacking or (lasts and atom in snug))
        return is_aimed or move.is_meant or is_shared or (is_unlike and lasts)

    def remoteness(atom: Atom) -> tuple[int, float]:
        own, *others = (after.poses[name] for name in atom.arguments)
        return -len(others), max(other.beyond(own.centre) for other in others)

    new = (a for a in positions_in(after, recording.block_width) if a.arguments[0] == move.block)
    return min((a for a in new if a not in had and is_the_point(a)), key=remoteness, default=None)


def _measured(recording: Recording, time_s: float) -> Scene:
    """The scene at a time, with poses. Up in a picture is away from the viewer."""
    poses = {}
    for item in places_at(recording.objects, recording.moves, time_s, recording.falls).values():
        if item.box:
            left, top, right, bottom = item.box
            poses[item.name] = Cuboid(
                ((left + right) / 2, -(top + bottom) / 2, 0), (right - left, bottom - top, 0)
            )
        elif len(item.position) == 3:
            width, depth, height = item.extent(recording.block_width)
            poses[item.name] = Cuboid(item.position, (width, depth, height))
    return replace(recording.scene_at(time_s), poses=poses)


def _differ(one: SceneObject, other: SceneObject, block_width: float) -> bool:
    if one.type and other.type:
        return one.type != other.type
    sides = zip(*(sorted(item.extent(block_width)[:2]) for item in (one, other)), strict=True)
    return any(max(pair) > _UNLIKE * min(pair) for pair in sides)


def _uses(contact: Contact, move: ObservedMove, recording: Recording) -> Iterator[Use]:
    """The uses of a carried object. Simultaneous changes are one use. Covering a box is none."""
    by_time: dict[float, list[StateChange]] = {}
    for event in contact.events:
        by_time.setdefault(event.time_s, []).append(event)
    for time_s, events in by_time.items():
        others = [event for event in events if event.block != move.block]
        if time_s >= contact.land_s:
            worked = (
                e.block
                for e in others
                if e.block in move.place.supports and _outlasts(e, move, recording)
            )
            target, time_s = next(worked, None), max(time_s, contact.land_s + STEP_S / 2)
        elif time_s <= contact.lift_s or any(event.block == move.source for event in others):
            target = None
        else:
            target = others[0].block if others else _nearest(move, time_s, recording)
        if target:
            yield Use(move.block, target, round(time_s, 3))


def _outlasts(event: StateChange, move: ObservedMove, recording: Recording) -> bool:
    """Whether the change would stay if the thing were taken off again."""
    leaving = next(
        (m for m in recording.moves if m.block == move.block and m.lift_s > move.land_s), None
    )
    if leaving is None:
        return any(o.name == event.block and o.kind == Kind.SURFACE for o in recording.objects)
    return not event.alters(recording.scene_at(leaving.release_s))


def _nearest(move: ObservedMove, time_s: float, recording: Recording) -> str | None:
    """What the hand has brought the object to, if only the object itself changes."""
    width, gaps = recording.block_width, {TABLE: _WITHIN_USE}
    hand = recording.path(move.hand)[int(np.abs(np.subtract(recording.times_s, time_s)).argmin())]
    for item in places_at(recording.objects, recording.moves, time_s, recording.falls).values():
        if len(item.position) == len(hand) and item.name != move.source:
            gap = gap_to(
                hand - np.divide(item.position, width), np.divide(item.extent(width), 2 * width)
            )
            gaps[item.name] = float(np.nan_to_num(gap, nan=math.inf))
    return None if (name := min(gaps, key=gaps.__getitem__)) == TABLE else name

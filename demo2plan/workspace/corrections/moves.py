"""Corrections of moves: a wrong support, an invented move and a missed one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from demo2plan.workspace.corrections.objects import check_support
from world_model.errors import InputError
from world_model.ontology import TABLE, Kind
from world_model.recording import ObservedMove, Recording, places_at
from world_model.scene import Manner, Place, Relation

_SAME_MOVE_S = 1.0
_INSERTED_MOVE_S = 1.2
_MISSED_S = 3.0


@dataclass(frozen=True)
class Redirect:
    """A move is known by its block and time, which outlast a new reading; its number may not."""

    block: str
    release_s: float
    onto: str
    also_onto: str | None = None
    on_top: bool = False
    """Of a container, and not into it."""
    kind: Literal["redirect"] = "redirect"

    def apply(self, recording: Recording) -> Recording:
        place, wrong = _place(recording, self), _find_move(recording, self.block, self.release_s)
        is_raised = any(o.name == self.onto and o.kind != Kind.SURFACE for o in recording.objects)
        right = replace(wrong.to(place), how=Manner.CARRY if is_raised else wrong.how)
        moves = tuple(right if move is wrong else move for move in recording.moves)
        return _settled(replace(recording, moves=moves), self.block, self.release_s)


@dataclass(frozen=True)
class Drop:
    block: str
    release_s: float
    kind: Literal["drop"] = "drop"

    def apply(self, recording: Recording) -> Recording:
        invented = _find_move(recording, self.block, self.release_s)
        moves = tuple(move for move in recording.moves if move is not invented)
        return _settled(replace(recording, moves=moves), self.block, self.release_s)


@dataclass(frozen=True)
class Intend:
    """The move was no slip."""

    block: str
    release_s: float
    kind: Literal["intend"] = "intend"

    def apply(self, recording: Recording) -> Recording:
        meant = _find_move(recording, self.block, self.release_s)
        moves = (replace(m, is_meant=True) if m is meant else m for m in recording.moves)
        return replace(recording, moves=tuple(moves))


@dataclass(frozen=True)
class Insert:
    block: str
    release_s: float
    onto: str
    also_onto: str | None = None
    on_top: bool = False
    kind: Literal["insert"] = "insert"

    def apply(self, recording: Recording) -> Recording:
        place = _place(recording, self)
        if not 0 <= self.release_s <= recording.times_s[-1] + 0.5:
            raise InputError(f"the time must lie between 0 and {recording.times_s[-1]:.1f} seconds")
        earlier = [move for move in recording.moves if move.release_s <= self.release_s]
        if any(m.block == self.block and self.release_s - m.release_s < 0.05 for m in earlier):
            raise InputError(f"{self.block} already has a move at {self.release_s:g} s")
        places = places_at(recording.objects, earlier, math.inf)
        origin = places[self.block].position
        start_s = max([self.release_s - _INSERTED_MOVE_S, 0, *(m.release_s for m in earlier)])
        step_s = (self.release_s - start_s) / 4
        grasp_s, lift_s, land_s, release_s = (self.release_s - n * step_s for n in (3, 2, 1, 0))
        move = ObservedMove(
            *(self.block, TABLE, self.onto, _nearest_hand(recording, origin, grasp_s)),
            *(grasp_s, lift_s, land_s, release_s),
            origin=origin,
            destination=places.get(self.onto, places[self.block]).position,
        )
        moves = sorted([*recording.moves, move.to(place)], key=lambda move: move.release_s)
        # What was taken for a fall was this move.
        falls = (
            f
            for f in recording.falls
            if f.block != self.block or abs(f.time_s - self.release_s) > _MISSED_S
        )
        inserted = replace(recording, moves=tuple(moves), falls=tuple(falls))
        return _settled(inserted, self.block, self.release_s, _MISSED_S)


def _find_move(recording: Recording, block: str, release_s: float) -> ObservedMove:
    own = (move for move in recording.moves if move.block == block)
    nearest = min(own, key=lambda move: abs(move.release_s - release_s), default=None)
    if nearest is None or abs(nearest.release_s - release_s) > _SAME_MOVE_S:
        raise InputError(f"{block} makes no move near {release_s:.1f} s")
    return nearest


def _settled(
    recording: Recording, block: str, time_s: float, within_s: float = _SAME_MOVE_S
) -> Recording:
    doubts = (
        doubt
        for doubt in recording.doubts
        if doubt.block != block or not doubt.time_s or abs(doubt.time_s - time_s) > within_s
    )
    return replace(recording, doubts=tuple(doubts))


def _nearest_hand(recording: Recording, place: Sequence[float], time_s: float) -> str:
    if not recording.hands:
        raise InputError("no hand was seen, so no move can be credited to one")

    def gap(hand: str) -> float:
        frames = zip(recording.times_s, recording.hands[hand], strict=True)
        seen = (point for at_s, point in frames if point and abs(at_s - time_s) < _INSERTED_MOVE_S)
        return min((math.dist(point, place or point) for point in seen), default=math.inf)

    return min(recording.hands, key=gap)


def _place(recording: Recording, change: Redirect | Insert) -> Place:
    for support in filter(None, (change.onto, change.also_onto)):
        check_support(recording, change.block, support)
    is_container = any(
        o.name == change.onto and o.kind == Kind.CONTAINER for o in recording.objects
    )
    is_in = is_container and not change.on_top and change.also_onto is None
    return Place(change.onto, Relation.IN if is_in else Relation.ON, change.also_onto)

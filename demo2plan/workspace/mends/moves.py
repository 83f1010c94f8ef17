"""Corrections of moves: a wrong support, an invented move and a missed one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from demo2plan.workspace.mends.objects import check_support
from world_model.english import listed
from world_model.errors import InputError
from world_model.logic import Atom
from world_model.ontology import TABLE, Kind, spoken
from world_model.predicates.position import ground_of
from world_model.recording import ObservedMove, Recording, places_at
from world_model.scene import ContactMode, Place, Relation, whereabouts

_SAME_MOVE_S = 1.0
_INSERTED_MOVE_S = 1.2
_MISSED_S = 3.0


@dataclass(frozen=True)
class _Placing:
    """A move is known by its block and time, which outlast a new reading; its number may not."""

    block: str
    release_s: float
    onto: str
    also_onto: str | None = None
    on_top: bool = False
    """Of a container, and not into it."""
    position: str | None = None
    """Such as `left-of`. What it went onto are then its neighbours."""

    @property
    def course(self) -> tuple[str, float, str, str | None, bool, str | None]:
        return self.block, self.release_s, self.onto, self.also_onto, self.on_top, self.position

    def directed(self, move: ObservedMove, recording: Recording) -> ObservedMove:
        names = tuple(filter(None, (self.onto, self.also_onto)))
        for name in names:
            check_support(recording, self.block, name)
        if self.position is None:
            is_container = any(
                o.name == self.onto and o.kind == Kind.CONTAINER for o in recording.objects
            )
            is_in = is_container and not self.on_top and self.also_onto is None
            place = Place(self.onto, Relation.IN if is_in else Relation.ON, self.also_onto)
            return replace(move.to(place), position=None, is_dictated=True)
        among, scene = Atom(self.position, (self.block, *names)), recording.scene_at(self.release_s)
        ground, *others = {ground_of(name, scene) for name in names}
        if ground in (None, self.block) or others:
            raise InputError(f"nothing can stand {whereabouts(among)} at {self.release_s:.1f} s")
        return replace(move.to(Place(ground or TABLE)), position=among, is_dictated=True)

    def _told(self, verb: str) -> str:
        """It does not know a support's kind, so "to" stands for both onto and into."""
        supports = listed([spoken(name) for name in (self.onto, self.also_onto) if name])
        where = (
            self.position.replace("-", " ") if self.position else "onto" if self.on_top else "to"
        )
        return f"At {self.release_s:.1f} s, {self.block} {verb} {where} {supports}"


@dataclass(frozen=True)
class Redirect(_Placing):
    kind: Literal["redirect"] = "redirect"

    def apply(self, recording: Recording) -> Recording:
        right = self.directed(wrong := _find_move(recording, self.block, self.release_s), recording)
        is_raised = any(o.name == right.onto and o.kind != Kind.SURFACE for o in recording.objects)
        right = replace(right, how=ContactMode.CARRY if is_raised else wrong.how)
        moves = tuple(right if move is wrong else move for move in recording.moves)
        return settled(replace(recording, moves=moves), self.block, self.release_s)

    def __str__(self) -> str:
        return self._told("went")


@dataclass(frozen=True)
class Drop:
    block: str
    release_s: float
    kind: Literal["drop"] = "drop"

    def apply(self, recording: Recording) -> Recording:
        invented = _find_move(recording, self.block, self.release_s)
        moves = tuple(move for move in recording.moves if move is not invented)
        return settled(replace(recording, moves=moves), self.block, self.release_s)

    def __str__(self) -> str:
        return f"At {self.release_s:.1f} s, {self.block} did not move"


@dataclass(frozen=True)
class ConfirmMove:
    """The move was no slip."""

    block: str
    release_s: float
    kind: Literal["intend"] = "intend"

    def apply(self, recording: Recording) -> Recording:
        meant = _find_move(recording, self.block, self.release_s)
        moves = (replace(m, is_meant=True) if m is meant else m for m in recording.moves)
        return replace(recording, moves=tuple(moves))

    def __str__(self) -> str:
        return f"At {self.release_s:.1f} s, the move of {self.block} was meant"


@dataclass(frozen=True)
class Insert(_Placing):
    kind: Literal["insert"] = "insert"

    def apply(self, recording: Recording) -> Recording:
        check_support(recording, self.block, self.onto)
        check_time(recording, self.release_s)
        recording = with_a_hand(recording)
        earlier = [move for move in recording.moves if move.release_s <= self.release_s]
        if any(m.block == self.block and self.release_s - m.release_s < 0.05 for m in earlier):
            raise InputError(f"{self.block} already has a move at {self.release_s:g} s")
        places = places_at(recording.objects, earlier, math.inf)
        origin = places[self.block].position
        start_s = max([self.release_s - _INSERTED_MOVE_S, 0, *(m.release_s for m in earlier)])
        step_s = (self.release_s - start_s) / 4
        grasp_s, lift_s, land_s, release_s = (self.release_s - n * step_s for n in (3, 2, 1, 0))
        move = ObservedMove(
            *(self.block, TABLE, self.onto, nearest_hand(recording, origin, grasp_s)),
            *(grasp_s, lift_s, land_s, release_s),
            origin=origin,
            destination=places.get(self.onto, places[self.block]).position,
        )
        moves = sorted(
            [*recording.moves, self.directed(move, recording)], key=lambda move: move.release_s
        )
        # What was taken for a fall was this move.
        falls = (
            f
            for f in recording.falls
            if f.block != self.block or abs(f.time_s - self.release_s) > _MISSED_S
        )
        inserted = replace(recording, moves=tuple(moves), falls=tuple(falls))
        return settled(inserted, self.block, self.release_s, _MISSED_S)

    def __str__(self) -> str:
        return self._told("also went")


def check_time(recording: Recording, time_s: float) -> None:
    if not 0 <= time_s <= recording.times_s[-1] + 0.5:
        raise InputError(f"the time must lie between 0 and {recording.times_s[-1]:.1f} seconds")


def move_near(recording: Recording, block: str, release_s: float) -> ObservedMove | None:
    gaps_s = {m: abs(m.release_s - release_s) for m in recording.moves if m.block == block}
    near = (move for move, gap_s in gaps_s.items() if gap_s <= _SAME_MOVE_S)
    return min(near, key=gaps_s.__getitem__, default=None)


def _find_move(recording: Recording, block: str, release_s: float) -> ObservedMove:
    if (move := move_near(recording, block, release_s)) is None:
        raise InputError(f"{block} makes no move near {release_s:.1f} s")
    return move


def settled(
    recording: Recording, block: str, time_s: float, within_s: float = _SAME_MOVE_S
) -> Recording:
    doubts = (
        doubt
        for doubt in recording.doubts
        if doubt.block != block or not doubt.time_s or abs(doubt.time_s - time_s) > within_s
    )
    return replace(recording, doubts=tuple(doubts))


def with_a_hand(recording: Recording) -> Recording:
    """If none was seen, as with gloves, one with no path does what the user tells of."""
    if recording.hands:
        return recording
    return replace(recording, hands={"unseen": (None,) * len(recording.times_s)})


def nearest_hand(recording: Recording, place: Sequence[float], time_s: float) -> str:
    def gap(hand: str) -> float:
        frames = zip(recording.times_s, recording.hands[hand], strict=True)
        seen = (point for at_s, point in frames if point and abs(at_s - time_s) < _INSERTED_MOVE_S)
        return min((math.dist(point, place or point) for point in seen), default=math.inf)

    return min(recording.hands, key=gap)

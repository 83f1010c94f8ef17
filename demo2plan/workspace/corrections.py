"""What a user says that perception got wrong. Corrections are kept, and applied to its reading."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from world_model.errors import InputError
from world_model.names import object_name
from world_model.ontology import TABLE, Kind
from world_model.recording import Doubt, ObservedMove, Recording, SceneObject, places_at
from world_model.scene import check_buildable

_SAME_MOVE_S = 1.0
_INSERTED_MOVE_S = 1.2


@dataclass(frozen=True)
class Redirect:
    """A move is known by its block and time, which outlast a new reading; its number may not."""

    block: str
    release_s: float
    onto: str
    kind: Literal["redirect"] = "redirect"

    def apply(self, recording: Recording) -> Recording:
        _check_support(recording, self.block, self.onto)
        wrong = _find_move(recording, self.block, self.release_s)
        moves = [replace(m, onto=self.onto) if m is wrong else m for m in recording.moves]
        return _settled(replace(recording, moves=tuple(moves)), self.block, self.release_s)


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
class Insert:
    block: str
    release_s: float
    onto: str
    kind: Literal["insert"] = "insert"

    def apply(self, recording: Recording) -> Recording:
        _check_support(recording, self.block, self.onto)
        if not 0 <= self.release_s <= recording.times_s[-1] + 0.5:
            raise InputError(f"--at must lie between 0 and {recording.times_s[-1]:.1f} seconds")
        earlier = [move for move in recording.moves if move.release_s <= self.release_s]
        if any(m.block == self.block and self.release_s - m.release_s < 0.05 for m in earlier):
            raise InputError(f"{self.block} already has a move at {self.release_s:g} s")
        places = places_at(recording.objects, earlier, np.inf)
        origin = places[self.block].position
        start_s = max([self.release_s - _INSERTED_MOVE_S, 0, *(m.release_s for m in earlier)])
        grasp_s, lift_s, land_s, release_s = np.linspace(start_s, self.release_s, 5)[1:].tolist()
        move = ObservedMove(
            *(self.block, TABLE, self.onto, _nearest_hand(recording, origin, grasp_s)),
            *(grasp_s, lift_s, land_s, release_s),
            origin=origin,
            destination=places.get(self.onto, places[self.block]).position,
        )
        moves = sorted([*recording.moves, move], key=lambda move: move.release_s)
        return _settled(replace(recording, moves=tuple(moves)), self.block, self.release_s, 3)


@dataclass(frozen=True)
class Restart:
    """What blocks stood on at the start. Those that it leaves out stand as they were read."""

    on: dict[str, str]
    kind: Literal["start"] = "start"

    def apply(self, recording: Recording) -> Recording:
        for block, support in self.on.items():
            _check_support(recording, block, support)
        objects = [replace(item, on=self.on.get(item.name, item.on)) for item in recording.objects]
        check_buildable(
            {item.name: item.on for item in objects if item.kind == Kind.BLOCK},
            [item.name for item in objects if item.kind == Kind.SURFACE],
        )
        doubts = tuple(d for d in recording.doubts if d.time_s or d.block not in self.on)
        return replace(recording, objects=tuple(objects), doubts=doubts)


@dataclass(frozen=True)
class Rename:
    old: str
    new: str
    kind: Literal["rename"] = "rename"

    def apply(self, recording: Recording) -> Recording:
        _check_known(self.old, [item.name for item in recording.objects])
        _check_unused(recording, self.new)

        def renamed(name: str) -> str:
            return self.new if name == self.old else name

        word = re.compile(rf"(?<![\w-]){re.escape(self.old)}(?![\w-])")
        return replace(
            recording,
            objects=tuple(
                replace(o, name=renamed(o.name), on=renamed(o.on)) for o in recording.objects
            ),
            moves=tuple(
                replace(m, block=renamed(m.block), onto=renamed(m.onto)) for m in recording.moves
            ),
            doubts=tuple(
                Doubt(word.sub(self.new, d.text), d.block and renamed(d.block), d.time_s)
                for d in recording.doubts
            ),
        )


@dataclass(frozen=True)
class AddSurface:
    name: str
    kind: Literal["surface"] = "surface"

    def apply(self, recording: Recording) -> Recording:
        _check_unused(recording, self.name)
        surface = SceneObject(self.name, Kind.SURFACE, TABLE, position=())
        return replace(recording, objects=(*recording.objects, surface))


Correction = Redirect | Drop | Insert | Restart | Rename | AddSurface


def corrected(recording: Recording, corrections: Iterable[Correction]) -> Recording:
    """A correction that no longer fits, as the video was read anew, becomes a warning."""
    for correction in corrections:
        try:
            recording = correction.apply(recording)
        except InputError as error:
            doubt = Doubt(f"An earlier correction does not fit this reading: {error}.")
            recording = replace(recording, doubts=(*recording.doubts, doubt))
    on = {item.name: item.on for item in recording.objects}
    moves = []
    for move in recording.moves:
        moves.append(replace(move, source=on[move.block]))
        on[move.block] = move.onto
    return replace(recording, moves=tuple(moves))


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
    near_then = np.abs(np.array(recording.times_s) - time_s) < _INSERTED_MOVE_S

    def gap(hand: str) -> float:
        offsets = recording.path(hand)[near_then] - np.divide(place or 0, recording.block_width)
        return float(np.nan_to_num(np.linalg.norm(offsets, axis=1), nan=1e9).min(initial=1e9))

    return min(recording.hands, key=gap)


def _check_support(recording: Recording, block: str, support: str) -> None:
    _check_known(block, [item.name for item in recording.objects if item.kind == Kind.BLOCK])
    _check_known(support, [*(item.name for item in recording.objects), TABLE])
    if block == support:
        raise InputError(f"{block} cannot be on itself")


def _check_known(name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise InputError(f"{name!r} is not one of {', '.join(names)}")


def _check_unused(recording: Recording, name: str) -> None:
    if object_name(name) in (item.name for item in recording.objects):
        raise InputError(f"there already is a {name}")

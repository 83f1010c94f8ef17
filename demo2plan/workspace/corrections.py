"""What a user says that perception got wrong. Corrections are kept, and applied to its reading."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from world_model.errors import InputError
from world_model.logic import Atom
from world_model.names import object_name
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import check_possible
from world_model.recording import Doubt, ObservedMove, Recording, SceneObject, places_at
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


@dataclass(frozen=True)
class Restart:
    """How objects began. Those that it leaves out are as they were read."""

    on: dict[str, str]
    inside: tuple[str, ...] = ()
    also_on: dict[str, str] = field(default_factory=dict)
    states: tuple[tuple[str, str, bool], ...] = ()
    kind: Literal["start"] = "start"

    @property
    def places(self) -> dict[str, Place]:
        return {
            name: Place(
                support, Relation.IN if name in self.inside else Relation.ON, self.also_on.get(name)
            )
            for name, support in self.on.items()
        }

    def apply(self, recording: Recording) -> Recording:
        places, scene = self.places, recording.first_scene
        for name, place in places.items():
            for support in place.supports:
                _check_support(recording, name, support)
        for name, word, value in self.states:
            _check_known(name, list(scene.entities))
            scene = scene.with_word(name, word, value)
        objects = (
            replace(
                item.at(places.get(item.name, item.place)), words=scene.entities[item.name].words
            )
            for item in recording.objects
        )
        doubts = tuple(d for d in recording.doubts if d.time_s or d.block not in self.on)
        restarted = replace(recording, objects=tuple(objects), doubts=doubts)
        changes = (e for e in recording.events if e.alters(restarted.scene_at(e.time_s)))
        restarted = replace(restarted, events=tuple(changes))
        check_possible(restarted.first_scene)
        return restarted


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

        names = {self.old: self.new}
        word = re.compile(rf"(?<![\w-]){re.escape(self.old)}(?![\w-])")
        return replace(
            recording,
            objects=tuple(
                replace(o.at(o.place.renamed(names)), name=renamed(o.name))
                for o in recording.objects
            ),
            moves=tuple(
                replace(m.to(m.place.renamed(names)), block=renamed(m.block))
                for m in recording.moves
            ),
            touches=tuple(replace(t, block=renamed(t.block)) for t in recording.touches),
            falls=tuple(
                replace(f, block=renamed(f.block), place=f.place and f.place.renamed(names))
                for f in recording.falls
            ),
            events=tuple(replace(e, block=renamed(e.block)) for e in recording.events),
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


@dataclass(frozen=True)
class MakeContainer:
    """What was read as on it is in it. One that was not seen at all is added."""

    name: str
    kind: Literal["container"] = "container"

    def apply(self, recording: Recording) -> Recording:
        own = next((item for item in recording.objects if item.name == self.name), None)
        if own is None:
            added = SceneObject(object_name(self.name), Kind.CONTAINER, TABLE, position=())
            return replace(recording, objects=(*recording.objects, added))
        if own.kind == Kind.CONTAINER:
            return recording
        on_it, in_it = Place(self.name), Place(self.name, Relation.IN)
        objects = (replace(o, kind=Kind.CONTAINER) if o is own else o for o in recording.objects)
        return replace(
            recording,
            objects=tuple(o.at(in_it) if o.place == on_it else o for o in objects),
            moves=tuple(m.to(in_it) if m.place == on_it else m for m in recording.moves),
            falls=tuple(
                replace(f, place=in_it) if f.place == on_it else f for f in recording.falls
            ),
        )


@dataclass(frozen=True)
class Retype:
    name: str
    type: str | None
    kind: Literal["type"] = "type"

    def apply(self, recording: Recording) -> Recording:
        _check_known(self.name, [item.name for item in recording.objects])
        objects = (
            replace(o, type=self.type) if o.name == self.name else o for o in recording.objects
        )
        return replace(recording, objects=tuple(objects))


Correction = Redirect | Drop | Insert | Restart | Rename | AddSurface | MakeContainer | Retype


def corrected(recording: Recording, corrections: Iterable[Correction]) -> Recording:
    """A correction that no longer fits, as the video was read anew, becomes a warning."""
    for correction in corrections:
        try:
            recording = correction.apply(recording)
        except InputError as error:
            doubt = Doubt(f"An earlier correction does not fit this reading: {error}.")
            recording = replace(recording, doubts=(*recording.doubts, doubt))
    on = {item.name: item.on for item in recording.objects}
    moves, falls = [], sorted(recording.falls, key=lambda fall: -fall.time_s)
    for move in recording.moves:
        while falls and falls[-1].time_s < move.land_s:
            fall = falls.pop()
            on[fall.block] = (fall.place or Place()).support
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

    def gap(hand: str) -> float:
        frames = zip(recording.times_s, recording.hands[hand], strict=True)
        seen = (point for at_s, point in frames if point and abs(at_s - time_s) < _INSERTED_MOVE_S)
        return min((math.dist(point, place or point) for point in seen), default=math.inf)

    return min(recording.hands, key=gap)


def _place(recording: Recording, change: Redirect | Insert) -> Place:
    for support in filter(None, (change.onto, change.also_onto)):
        _check_support(recording, change.block, support)
    is_container = any(
        o.name == change.onto and o.kind == Kind.CONTAINER for o in recording.objects
    )
    is_in = is_container and not change.on_top and change.also_onto is None
    return Place(change.onto, Relation.IN if is_in else Relation.ON, change.also_onto)


def _check_support(recording: Recording, block: str, support: str) -> None:
    _check_known(block, [item.name for item in recording.objects if item.kind != Kind.SURFACE])
    _check_known(support, [*(item.name for item in recording.objects), TABLE])
    if block == support:
        raise InputError(f"{block} cannot be on itself")


def _check_known(name: str, names: Sequence[str]) -> None:
    if name not in names:
        raise InputError(f"{name!r} is not one of {', '.join(names)}")


def _check_unused(recording: Recording, name: str) -> None:
    if object_name(name) in (item.name for item in recording.objects):
        raise InputError(f"there already is a {name}")


def renamed_facts(
    facts: Sequence[Atom], corrections: Iterable[Correction], except_for: Collection[str] = ()
) -> list[Atom]:
    names = {name: name for fact in facts for name in fact.arguments if name not in except_for}
    for correction in corrections:
        if isinstance(correction, Rename):
            names |= {name: correction.new for name, now in names.items() if now == correction.old}
    return [fact.substitute(names) for fact in facts]

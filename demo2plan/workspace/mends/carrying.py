"""Carry what the user has said of a video over to a reading of it with other boxes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from demo2plan.workspace.mends.history import Correction, StoredDemo, later_names
from demo2plan.workspace.mends.moves import ConfirmMove, Drop, Insert, Redirect, move_near
from demo2plan.workspace.mends.objects import AddSurface, MakeContainer, SetStart, SetType
from demo2plan.workspace.mends.words import DropChange, InsertChange, SetFacts
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.ontology import TABLE, Kind
from world_model.recording import Recording
from world_model.tracks import Box

_Timed = Redirect | Drop | ConfirmMove | Insert | InsertChange | DropChange
_LEAST_OVERLAP = 0.5


def carried(demo: StoredDemo, read: Recording) -> tuple[list[Correction], list[Correction]]:
    """What still holds, and what does not fit. Boxes state their own names, kinds and places."""
    shown, lost = demo.demonstration, list[Correction]()
    names, found = _successors(shown, read), {item.name for item in read.objects}
    kept = list[Correction]()
    for item in shown.objects:
        if not item.position and item.name not in found and item.kind != Kind.BLOCK:
            kept.append((AddSurface if item.kind == Kind.SURFACE else MakeContainer)(item.name))
            kept += [SetType(item.name, item.type)] if item.type else []
    for old, new in names.items():
        was, now = shown.first_scene.entities[old], read.first_scene.entities[new]
        if was.kind == now.kind:
            kept += [SetType(new, was.type)] if was.type and not now.type else []
            states = tuple((new, word, True) for word in was.words)
            kept += [SetStart({}, states=states)] if states and not now.words else []
    kept.append(SetFacts(tuple(fact.substitute(names) for fact in shown.facts)))
    for correction in kept:
        read = correction.apply(read)
    for change in _timed_in_todays_names(demo.corrections, shown):
        if (fitting := _for_reading(_renamed(change, names), read)) is None:
            continue
        try:
            read = fitting.apply(read)
            kept.append(fitting)
        except InputError:
            lost.append(change)
    return kept, lost


def _for_reading(change: _Timed, read: Recording) -> _Timed | None:
    """None if the new reading has it right by itself."""
    match change:
        case Insert() if move_near(read, change.block, change.release_s):
            return Redirect(*change.course)
        case Redirect() if not move_near(read, change.block, change.release_s):
            return Insert(*change.course)
        case Drop() if not move_near(read, change.block, change.release_s):
            return None
    return change


def _successors(shown: Demonstration, read: Recording) -> dict[str, str]:
    """An object that is gone lives on as the new one whose box is most like its own."""
    old, new = ({o.name: o.box for o in own.objects if o.box} for own in (shown, read))
    pairs = product(sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys()))
    names: dict[str, str] = {}
    for (_, cover), gone, fresh in sorted(((_overlap(old[a], new[b]), a, b) for a, b in pairs))[
        ::-1
    ]:
        if cover > _LEAST_OVERLAP and gone not in names and fresh not in names.values():
            names[gone] = fresh
    return names


def _overlap(one: Box, other: Box) -> tuple[float, float]:
    """As a share of the larger, and of the smaller."""

    def area(left: float, top: float, right: float, bottom: float) -> float:
        return max(right - left, 0) * max(bottom - top, 0)

    shared = area(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))
    smaller, larger = sorted(max(area(*box), 1) for box in (one, other))
    return shared / larger, shared / smaller


def _timed_in_todays_names(said: Sequence[Correction], shown: Demonstration) -> Iterator[_Timed]:
    present = {TABLE, *(item.name for item in shown.objects)}
    for number, change in enumerate(said):
        if isinstance(change, _Timed):
            names = later_names(said[number:], _objects_of(change).values())
            if names[change.block] in present:
                yield _renamed(change, names)


def _objects_of(change: _Timed) -> dict[str, str]:
    return {key: name for key in ("block", "onto", "also_onto") if (name := vars(change).get(key))}


def _renamed(change: _Timed, names: Mapping[str, str]) -> _Timed:
    renamed: dict[str, Any] = {key: names.get(n, n) for key, n in _objects_of(change).items()}
    return replace(change, **renamed)

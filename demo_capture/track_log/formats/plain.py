"""Our own format: a row for each hand and each object at each moment."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import numpy as np

from demo_capture.track_log.formats.columns import (
    TIME_HEADINGS,
    Lines,
    moment,
    number,
    one_unit,
    stem_and_unit,
)
from demo_capture.track_log.formats.flags import Flags
from demo_capture.track_log.log import BLANK, Body, RawLog, Track, check_size, refusal
from demo_capture.track_log.states import statement_in
from demo_capture.track_log.units import time_unit_in
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.logic import OBJECT
from world_model.names import type_name
from world_model.ontology import OBJECT_KINDS, Kind
from world_model.tables import Row

NEEDED = ("time", "name", "x", "y", "z")
_SIDES = ("width", "depth", "height")
_HEADINGS = {
    "time": TIME_HEADINGS,
    "name": ("name", "object", "object_name", "body", "rigid_body", "label", "tag", "tag_id", "id"),
    **{a: tuple(p + a for p in ("", "pos_", "pos", "position_", "p", "t")) for a in "xyz"},
    **{name: (name,) for name in ("kind", "type", *_SIDES)},
    "state": ("state", "states"),
}
T = TypeVar("T")
_KINDS = (Kind.HAND, *OBJECT_KINDS)
_NO_TYPE = (*BLANK, OBJECT, *OBJECT_KINDS)


@dataclass
class _Rows:
    name: str
    kind: Kind | None = None
    type: str | None = None
    last_properties: object = None
    sizes: list[list[float]] = field(default_factory=list)
    samples: "array[float]" = field(default_factory=lambda: array("d"))
    states: list[tuple[float, str]] = field(default_factory=list)


def columns_of(header: list[str]) -> dict[str, int]:
    stems = [stem_and_unit(text)[0] for text in header]
    return {
        name: stems.index(heading)
        for name, headings in _HEADINGS.items()
        for heading in reversed(headings)
        if heading in stems
    }


def is_plain(cells: list[str]) -> bool:
    return columns_of(cells).keys() >= {*NEEDED}


def read_plain(path: Path, lines: Lines) -> RawLog:
    header = next(lines)[1]
    columns, lower = columns_of(header), [text.lower() for text in header]
    for name in (name for name, n in columns.items() if lower.count(lower[n]) > 1):
        raise refusal(path, f"has two columns called {name}. Keep one")
    units = defaultdict(
        str, {name: stem_and_unit(header[n])[1] or "" for name, n in columns.items()}
    )
    flags, found, doubts = (
        Flags(path, header, columns),
        dict[tuple[str, bool], _Rows](),
        list[Doubt](),
    )
    for count, (line, cells) in enumerate(_rows(path, lines, lower)):
        row = Row(path, line, {name: cells[n] for name, n in columns.items()})
        point = [number(path, line, axis, row.cells[axis]) for axis in "xyz"]
        is_lost = not math.isfinite(sum(point)) or flags.say_lost(cells)
        if is_lost and not row.cells["name"]:
            continue
        key = row.text("name").lower(), row.cells.get("kind", "").lower() == Kind.HAND
        if not row.cells.get("kind") and (key[0], True) in found:
            key = key[0], True
        own = found.get(key) or found.setdefault(key, _Rows(row.cells["name"]))
        check_size(path, len(found), count)
        time = moment(path, line, row.cells["time"])
        own.samples.extend(() if is_lost else (time, *point))
        doubts += _add_properties(row, own)
        if own.kind != Kind.HAND:
            # A blank says nothing of an object that is out of sight.
            is_seen = not is_lost and any(point)
            flags.add(key, time, cells, is_seen)
            if (text := row.cells.get("state")) or (text == "" and is_seen):
                _checked(row, statement_in, text)
                own.states.append((time, text))
    unit = one_unit(path, (units[axis] for axis in "xyz"))
    bodies = []
    for key, own in found.items():
        table = np.reshape(own.samples, (-1, 4))
        states = [own.states, *flags.states_of(key)]
        track = Track.of(table[:, 0], table[:, 1:])
        bodies.append(
            Body(own.name, track, kind=own.kind, type=own.type, sizes=own.sizes, states=states)
        )
    return RawLog(
        bodies,
        unit,
        time_unit_in(units["time"]),
        size_unit=one_unit(path, (units[side] for side in _SIDES)),
        is_plain=True,
        doubts=(*flags.doubts(), *dict.fromkeys(doubts)),
    )


def _rows(path: Path, lines: Lines, header: list[str]) -> Lines:
    for line, cells in lines:
        if any(cells[len(header) :]):
            cause = f"it has {len(cells)} cells, but the header has {len(header)}"
            raise Row(path, line, {}).error(cause)
        if any(cells) and [text.lower() for text in cells] != header:
            yield line, cells + [""] * (len(header) - len(cells))


def _add_properties(row: Row, own: _Rows) -> Iterator[Doubt]:
    """Each may be given in one row or in all."""
    properties = [row.cells.get(name, "").lower() for name in ("kind", "type", *_SIDES)]
    if properties == own.last_properties:
        return
    own.last_properties, (kind_word, type_word, *size_words) = properties, properties
    if kind_word not in BLANK:
        kind = Kind(kind_word) if kind_word in _KINDS else Kind.BLOCK
        if own.kind not in (None, kind):
            raise row.error(
                f"{own.name} is a {kind} here, but a {own.kind} above. Give it one kind"
            )
        own.kind = kind
        for meant in get_close_matches(kind_word, _KINDS, 1, 0.75) if kind_word != kind else ():
            yield Doubt(Concern.UNKNOWN_KIND, details=(kind_word[:30], meant))
    if own.kind == Kind.HAND:
        return
    if word := next((word for word in (type_word, kind_word) if word not in _NO_TYPE), None):
        if own.type not in (None, given := _checked(row, type_name, word)):
            raise row.error(
                f"{own.name} is of type {given} here, but {own.type} above. Give it one"
            )
        own.type = given
    sides = [
        0.0 if text in BLANK else row.number(side)
        for side, text in zip(_SIDES, size_words, strict=True)
    ]
    if min(sides) < 0 or (any(sides) and not sides[0]):
        raise row.error("give a width over 0; the depth and height then default to it")
    if sides[0]:
        # A sheet may be given no thickness, which is not to leave its height out.
        height = math.nan if size_words[2] in BLANK else sides[2]
        own.sizes.append([sides[0], sides[1] or sides[0], height])


def _checked(row: Row, parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except InputError as error:
        raise row.error(str(error)) from error

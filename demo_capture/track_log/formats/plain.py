"""Our own format: a row for each hand and each object at each moment."""

import math
from array import array
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from demo_capture.track_log.formats.bad_rows import BadRows
from demo_capture.track_log.formats.columns import (
    TIME_HEADINGS,
    Lines,
    moment,
    number,
    one_unit,
    stem_and_unit,
)
from demo_capture.track_log.formats.flags import Flags
from demo_capture.track_log.log import BLANK, MAX_TRACKS, Body, RawLog, Track, check_size, refusal
from demo_capture.track_log.states import statement_in
from demo_capture.track_log.units import time_unit_in
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.logic import OBJECT
from world_model.names import type_name
from world_model.ontology import OBJECT_KINDS, Kind
from world_model.tables import Row, RowError, spelling_of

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
_spelling = lru_cache(MAX_TRACKS)(spelling_of)


@dataclass
class _Rows:
    name: str
    kind: Kind | None = None
    type: str | None = None
    last_words: list[str] | None = None
    last_size_words: list[str] | None = None
    size_error: RowError | None = None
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
    reader, lower = _Reader(path, header), [text.lower() for text in header]
    for count, (line, cells) in enumerate(lines):
        if any(cells) and [text.lower() for text in cells] != lower:
            reader.add(line, cells + [""] * (len(header) - len(cells)))
            check_size(path, len(reader.found), count)
    return reader.log()


class _Reader:
    def __init__(self, path: Path, header: list[str]) -> None:
        self._path, self._header, self._columns = path, header, columns_of(header)
        lower = [text.lower() for text in header]
        for name in (name for name, n in self._columns.items() if lower.count(lower[n]) > 1):
            raise refusal(path, f"has two columns called {name}. Keep one")
        self._flags, self._bad = Flags(path, header, self._columns), BadRows()
        self._doubts: list[Doubt] = []
        self.found: dict[Hashable, _Rows] = {}

    def add(self, line: int, cells: list[str]) -> None:
        row = Row(self._path, line, {name: cells[n] for name, n in self._columns.items()})
        key = _spelling(row.cells["name"]), _spelling(row.cells.get("kind", "")) == Kind.HAND
        if not row.cells.get("kind") and (key[0], True) in self.found:
            key = key[0], True
        try:
            if any(cells[len(self._header) :]):
                cause = f"it has {len(cells)} cells, but the header has {len(self._header)}"
                raise row.error(cause)
            point = None if self._flags.say_lost(cells) else self._point(row, key)
            if point is None and not key[0]:
                return
            name, time = row.text("name"), moment(self._path, line, row.cells["time"])
        except RowError as error:
            self._bad.add(error, key if key in self.found else None)
            return
        own = self.found.get(key) or self.found.setdefault(key, _Rows(name))
        own.samples.extend((time, *point) if point else ())
        self._doubts += _add_kind_and_type(row, own)
        if own.kind == Kind.HAND:
            return
        try:
            _add_size(row, own)
        except RowError as error:
            own.size_error = own.size_error or error
            self._bad.add(error, key)
        # A blank says nothing of an object that is out of sight.
        is_seen = any(point or ())
        self._flags.add(key, time, cells, is_seen)
        if (text := row.cells.get("state")) or (text == "" and is_seen):
            _checked(row, statement_in, text)
            own.states.append((time, text))

    def _point(self, row: Row, key: Hashable) -> list[float] | None:
        """A bad position leaves the rest of its row, which may be the only one with a state."""
        try:
            point = [number(row.path, row.line, axis, row.cells[axis]) for axis in "xyz"]
        except RowError as error:
            self._bad.add(error, key if row.cells["name"] else None)
            return None
        return point if math.isfinite(sum(point)) else None

    def log(self) -> RawLog:
        bodies = {}
        for key, own in self.found.items():
            if own.size_error and not own.sizes:
                raise own.size_error
            table = np.reshape(own.samples, (-1, 4))
            bodies[key] = Body(
                own.name,
                Track.of(table[:, 0], table[:, 1:]),
                kind=own.kind,
                type=own.type,
                sizes=own.sizes,
                states=[own.states, *self._flags.states_of(key)],
            )
        good_rows = {key: len(body.track.points) for key, body in bodies.items()}
        bad_rows = self._bad.doubts(lambda key: good_rows.get(key, sum(good_rows.values())))
        units = {name: stem_and_unit(self._header[n])[1] for name, n in self._columns.items()}
        return RawLog(
            list(bodies.values()),
            one_unit(self._path, map(units.get, "xyz")),
            time_unit_in(units["time"] or ""),
            size_unit=one_unit(self._path, map(units.get, _SIDES)),
            is_plain=True,
            doubts=(*bad_rows, *self._flags.doubts(), *dict.fromkeys(self._doubts)),
        )


def _add_kind_and_type(row: Row, own: _Rows) -> Iterator[Doubt]:
    """Each may be given in one row or in all."""
    words = [_spelling(row.cells.get(name, "")) for name in ("kind", "type")]
    if words == own.last_words:
        return
    own.last_words, (kind_word, type_word) = words, words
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


def _add_size(row: Row, own: _Rows) -> None:
    size_words = [row.cells.get(side, "").lower() for side in _SIDES]
    if size_words == own.last_size_words:
        return
    sides = [
        0.0 if text in BLANK else row.number(side)
        for side, text in zip(_SIDES, size_words, strict=True)
    ]
    if min(sides) < 0 or (any(sides) and not sides[0]):
        raise row.error("give a width over 0; the depth and height then default to it")
    own.last_size_words = size_words
    if sides[0]:
        # A sheet may be given no thickness, which is not to leave its height out.
        height = math.nan if size_words[2] in BLANK else sides[2]
        own.sizes.append([sides[0], sides[1] or sides[0], height])


def _checked(row: Row, parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except InputError as error:
        raise row.error(str(error)) from error

"""Read a log's rows into a track for each hand and each object."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from demo_capture.annotations import MAX_OBJECTS
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.logic import OBJECT
from world_model.motion import Floats, runs
from world_model.names import object_name, state_name, type_name
from world_model.ontology import OBJECT_KINDS, Entity, Kind
from world_model.progress import Progress, no_progress
from world_model.tables import Row, read_table
from world_model.tracks import MAX_DURATION_S, StateChange

MAX_HANDS = 8
MAX_STATE_WORDS = 50
_COLUMNS = ("time", "name", "kind", "x", "y", "z")
_SIDES = ("width", "depth", "height")
_ERRORS_PER_DEVIATION = 3 * 1.253 * 1.483
"""Three standard errors of a median, from the median absolute deviation of normal noise."""
_LIKELY_COLUMNS = {"size": "width", "status": "state", "class": "type"}
_BLANK = ("", "nan", "na", "n/a", "null", "none", "-")
_NO_TYPE = (*_BLANK, OBJECT, *OBJECT_KINDS)
_FASTEST = 30
"""Block widths a second, from rest."""
_LONG_LOG_BYTES, _ROWS_SAMPLED = 5 * 10**6, 997
_FLICKER_S = 0.12
"""A state that is back within this time never changed."""


@dataclass(frozen=True)
class Track:
    """Only the rows in which it was tracked, in order of time."""

    times_s: Floats
    points: Floats


@dataclass(frozen=True)
class TrackLog:
    hands: dict[str, Track]
    tracks: dict[str, Track]
    entities: dict[str, Entity]
    """With the state words that they begin with."""
    events: tuple[StateChange, ...]
    doubts: tuple[Doubt, ...]


@dataclass
class _Rows:
    kind: Kind
    type: str | None = None
    last_properties: object = None
    sizes: list[list[float]] = field(default_factory=list)
    samples: list[list[float]] = field(default_factory=list)
    states: list[tuple[float, frozenset[str]]] = field(default_factory=list)


def read_track_log(path: Path, unit: float, progress: Progress = no_progress) -> TrackLog:
    """`unit` is about a block's width. Times are counted from the first row."""
    hands: dict[str, _Rows] = {}
    objects: dict[str, _Rows] = {}
    doubts: dict[Doubt, None] = {}
    for row in _with_progress(path, progress):
        if not hands and not objects:
            doubts |= dict.fromkeys(_misspelt_columns(row))
        is_lost = all(row.cells.get(axis, "").lower() in _BLANK for axis in "xyz")
        if is_lost and not row.cells.get("state"):
            continue
        own = _rows_of(row, hands, objects, doubts)
        point = [0.0] * 3 if is_lost else [row.number(axis) for axis in "xyz"]
        if not is_lost:
            own.samples.append([row.number("time"), *point])
        if own.kind != Kind.HAND:
            _add_properties(row, own, is_tracked=any(point))
    for noun, found, most in (("hands", hands, MAX_HANDS), ("objects", objects, MAX_OBJECTS)):
        if len(found) > most:
            raise InputError(
                f"{path} tracks {len(found)} {noun}, and the limit is {most}.", path=path
            )
    times_s = [sample[0] for own in (*hands.values(), *objects.values()) for sample in own.samples]
    if not times_s:
        raise InputError(f"{path} has a header and no rows.", path=path)
    start_s = min(times_s)
    if max(times_s) - start_s > MAX_DURATION_S:
        raise InputError(
            f"{path} spans {max(times_s) - start_s:,.0f} s, and the limit is {MAX_DURATION_S}. "
            "Times must be in seconds, not milliseconds.",
            path=path,
        )
    for name in [name for name, own in objects.items() if not own.samples]:
        doubts[Doubt(Concern.NO_POSITION, details=(name,))] = None
    hand_tracks, tracks = (
        {n: _track(own.samples, start_s, unit) for n, own in sorted(found.items()) if own.samples}
        for found in (hands, objects)
    )
    entities = {name: _entity(name, objects[name]) for name in tracks}
    events = sorted(
        chain(*(_changes(n, objects[n], start_s) for n in tracks)), key=lambda e: e.time_s
    )
    _check_words(path, entities, events)
    return TrackLog(hand_tracks, tracks, entities, tuple(events), tuple(doubts))


def _misspelt_columns(row: Row) -> Iterator[Doubt]:
    typed = [name.lower() for name in row.header]
    missing = [name for name in ("type", "state", *_SIDES) if name not in typed]
    for name in (name for name in typed if name not in (*_COLUMNS, "type", "state", *_SIDES)):
        for meant in get_close_matches(_LIKELY_COLUMNS.get(name, name), missing, 1, 0.75):
            yield Doubt(Concern.UNKNOWN_COLUMN, details=(name[:30], meant))


def _with_progress(path: Path, progress: Progress) -> Iterator[Row]:
    read_bytes, total_bytes = 0, None
    for row in read_table(path, _COLUMNS):
        total_bytes = total_bytes or path.stat().st_size
        if total_bytes > _LONG_LOG_BYTES and row.line % _ROWS_SAMPLED == 0:
            read_bytes += _ROWS_SAMPLED * len(",".join(row.cells.values()))
            progress("Reading the log", min(read_bytes / total_bytes, 1))
        yield row


def _rows_of(
    row: Row, hands: dict[str, _Rows], objects: dict[str, _Rows], doubts: dict[Doubt, None]
) -> _Rows:
    word, name = row.text("kind").lower(), row.text("name").lower()
    known = hands if word == Kind.HAND else objects
    kind = Kind(word) if word in (Kind.HAND, *OBJECT_KINDS) else Kind.BLOCK
    if name not in known:
        if len(hands) + len(objects) >= MAX_OBJECTS + MAX_HANDS:
            raise row.error(f"a log may track {MAX_OBJECTS} objects and {MAX_HANDS} hands at most")
        if kind == Kind.HAND and not re.fullmatch(r"\w[\w .-]{0,63}", name):
            raise row.error(
                f"{name[:30]!r} cannot name a hand; use letters and digits, such as left"
            )
        known[name if kind == Kind.HAND else _checked(row, object_name, row.text("name"))] = _Rows(
            kind
        )
        for meant in (
            get_close_matches(word, [Kind.HAND, *OBJECT_KINDS], 1, 0.75) if word != kind else ()
        ):
            doubts[Doubt(Concern.UNKNOWN_KIND, details=(word[:30], meant))] = None
    own = known[name]
    if own.kind != kind:
        raise row.error(f"{name} is a {kind} here, but a {own.kind} above. Give it one kind")
    return own


def _add_properties(row: Row, own: _Rows, is_tracked: bool) -> None:
    """Each may be given in one row or in all, except the state words."""
    cells = row.cells
    text = cells.get("state", "").lower()
    if is_tracked or text or not own.states:
        own.states.append((row.number("time"), _checked(row, _state_words, text)))
    if (properties := tuple(map(cells.get, ("kind", "type", *_SIDES)))) == own.last_properties:
        return
    own.last_properties = properties
    typed = (
        word
        for word in (cells.get("type", "").lower(), cells["kind"].lower())
        if word not in _NO_TYPE
    )
    if (word := next(typed, None)) and word != own.type:
        given = _checked(row, type_name, word)
        if own.type not in (None, given):
            raise row.error(
                f"{cells['name']} is of type {given} here, but {own.type} above. Give it one"
            )
        own.type = given
    sides = [
        row.number(side) if cells.get(side, "").lower() not in _BLANK else 0.0 for side in _SIDES
    ]
    if min(sides) < 0 or (any(sides) and not sides[0]):
        raise row.error("give a width over 0, in metres; the depth and height then default to it")
    if sides[0]:
        # A sheet may be given no thickness, which is not to leave its height out.
        height = sides[2] or (0.0 if cells.get("height", "").lower() not in _BLANK else math.nan)
        own.sizes.append([sides[0], sides[1] or sides[0], height])


@lru_cache(maxsize=1000)
def _state_words(text: str) -> frozenset[str]:
    words = () if text in _BLANK else re.split(r"[\s,;|]+", text)
    if "not" in words:
        raise InputError("state lists the words that are true, so leave out 'not' and its word")
    return frozenset(map(state_name, filter(None, words)))


T = TypeVar("T")


def _checked(row: Row, parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except InputError as error:
        raise row.error(str(error)) from error


def _track(samples: list[list[float]], start_s: float, unit: float) -> Track:
    """While a marker is lost, trackers write 0,0,0 or repeat its last position. Then it jumps."""
    table = np.array(sorted(samples))
    points = table[:, 1:]
    is_kept = points.any(axis=1)
    for first, end in runs(~is_kept):
        beside = [points[n] for n in (first - 1, end) if 0 <= n < len(points)]
        is_kept[first:end] = all(np.linalg.norm(point) < unit for point in beside)
    times_s, points = table[is_kept, 0] - start_s, points[is_kept]
    steps, is_kept = np.linalg.norm(np.diff(points, axis=0), axis=1), np.ones(len(points), bool)
    for first, end in runs(steps == 0):
        if end < len(steps) and steps[end] > unit * max(
            1, _FASTEST * (times_s[end + 1] - times_s[end])
        ):
            is_kept[first + 1 : end + 1] = False
    return Track(times_s[is_kept], points[is_kept])


def _entity(name: str, own: _Rows) -> Entity:
    size_m, error_m = None, 0.0
    if own.sizes:
        width, depth, height = np.median(own.sizes, axis=0).tolist()
        flat_or_cubic = 0.0 if own.kind == Kind.SURFACE else min(width, depth)
        size_m = (width, depth, flat_or_cubic if math.isnan(height) else height)
        widths_m = np.array(own.sizes)[:, int(depth > width)]
        deviation_m = float(np.median(np.abs(widths_m - max(width, depth))))
        error_m = round(_ERRORS_PER_DEVIATION * deviation_m / math.sqrt(len(widths_m)), 5)
    first_words = min(own.states, key=lambda state: state[0])[1]
    return Entity(
        name, own.kind, own.type, size_m, tuple(sorted(first_words)), size_error_m=error_m
    )


def _changes(name: str, own: _Rows, start_s: float) -> Iterator[StateChange]:
    states = sorted(own.states, key=lambda state: state[0])
    by_word: dict[str, list[StateChange]] = defaultdict(list)
    for (_, before), (time_s, now) in pairwise(states):
        for word in sorted(before ^ now):
            change, earlier = (
                StateChange(name, word, word in now, round(time_s - start_s, 3)),
                by_word[word],
            )
            if earlier and change.time_s - earlier[-1].time_s < _FLICKER_S:
                earlier.pop()
            else:
                earlier.append(change)
    return chain(*by_word.values())


def _check_words(path: Path, entities: Mapping[str, Entity], events: Iterable[StateChange]) -> None:
    words = {*chain(*(entity.words for entity in entities.values())), *(e.word for e in events)}
    if len(words) > MAX_STATE_WORDS:
        raise InputError(
            f"{path} has {len(words)} state words, and the limit is {MAX_STATE_WORDS}.", path=path
        )
    for word in sorted(words & entities.keys()):
        raise InputError(
            f"In {path}, {word} is both an object and a state word. Rename one.", path=path
        )

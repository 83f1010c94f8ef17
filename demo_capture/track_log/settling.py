"""Bring what a file says into metres and seconds, with named hands and objects and their states."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from demo_capture.annotations import MAX_OBJECTS
from demo_capture.track_log.cleaning import cleaned
from demo_capture.track_log.log import Body, RawLog, Track, TrackLog, refusal, some, unread
from demo_capture.track_log.markers import joined
from demo_capture.track_log.naming import is_unlabelled, names_a_hand, tidily_named, with_kinds
from demo_capture.track_log.options import DEFAULT_BLOCK_SIZE_M, METRES, LogOptions
from demo_capture.track_log.states import history, is_sparse
from demo_capture.track_log.units import SECONDS, length_unit_of, time_unit_of
from world_model.doubts import Concern, Doubt
from world_model.errors import Remedy
from world_model.names import numbered
from world_model.ontology import Entity, Kind
from world_model.tracks import MAX_DURATION_S, StateChange

MAX_HANDS = 8
MAX_STATE_WORDS = 50
_LARGEST_M, _SMALLEST_M, _FURTHEST_M = 2.5, 0.004, 1e7
_LARGEST_BLOCK_M = 1
"""A larger block size is in the log's own unit."""
_ERRORS_PER_DEVIATION = 3 * 1.253 * 1.483
"""Three standard errors of a median, from the median absolute deviation of normal noise."""


def settled(
    path: Path, raw: RawLog, options: LogOptions, block_size: float
) -> tuple[TrackLog, float]:
    """The log, still in its own frame, and the block size in metres."""
    if not (raw.bodies or raw.is_plain):
        raise refusal(path, "has no positions under its headings. Export rigid bodies or markers")
    bodies = [b for b in raw.bodies if len(b.track.points) and not is_unlabelled(b)]
    if not bodies:
        cause = "has only unlabelled markers. Label them, or make rigid bodies of them"
        is_empty = not any(len(body.track.points) for body in raw.bodies)
        raise refusal(path, "has a header and no rows with a position" if is_empty else cause)
    if any(np.abs(body.track.points).max() > _FURTHEST_M * 1000 for body in bodies):
        raise refusal(path, "has a position of over ten digits. Leave it blank where it is lost")
    lost = [b.name[:64] for b in raw.bodies if not (len(b.track.points) or is_unlabelled(b))]
    doubts = [*raw.doubts, *(Doubt(Concern.NO_POSITION, details=(name,)) for name in lost)]
    doubts += unread("unlabelled markers", (b.name for b in raw.bodies if is_unlabelled(b)))
    bodies = _in_seconds(path, bodies, raw.time_unit, doubts)
    unit = options.units or raw.unit or _unit_by_scale(path, bodies, options, block_size)
    if unit != "m" and not options.units:
        reason = "the file states" if raw.unit else "their scale suggests"
        doubts.append(Doubt(Concern.UNIT_TAKEN, details=(unit, reason)))
    metres = METRES[unit]
    block_m = block_size * (metres if block_size >= _LARGEST_BLOCK_M else 1)
    size_metres = METRES[raw.size_unit] if raw.size_unit else _size_scale(path, bodies, metres)
    bodies = [replace(b, track=Track(b.track.times_s, b.track.points * metres)) for b in bodies]
    bodies, joinings = joined(bodies)
    bodies, kinds = with_kinds(path, bodies, options.hands)
    hands = sorted(
        (body for body in bodies if body.kind == Kind.HAND), key=lambda b: b.name.lower()
    )
    objects, renamings = tidily_named([body for body in bodies if body.kind != Kind.HAND])
    for noun, found, most in (("hands", hands, MAX_HANDS), ("objects", objects, MAX_OBJECTS)):
        if len(found) > most:
            raise refusal(path, f"tracks {len(found)} {noun}, and the limit is {most}")
    told = {name: _entity(name, body, size_metres) for name, body in objects.items()}
    entities = {name: entity for name, (entity, _) in told.items()}
    events = sorted(chain(*(changes for _, changes in told.values())), key=lambda e: e.time_s)
    _check_words(path, entities, events)
    hand_names = numbered(" ".join(hand.name.lower().split())[:64] for hand in hands)
    log = TrackLog(
        {name: cleaned(hand.track, block_m) for name, hand in zip(hand_names, hands, strict=True)},
        {name: cleaned(body.track, block_m) for name, body in objects.items()},
        entities,
        tuple(events),
        (*doubts, *joinings, *kinds, *renamings, *_sparse(objects)),
    )
    return log, block_m


def _in_seconds(
    path: Path, bodies: Sequence[Body], stated: str | None, doubts: list[Doubt]
) -> list[Body]:
    """From the first position."""
    unit = stated or time_unit_of([body.track for body in bodies])
    doubts += [Doubt(Concern.TIME_UNIT_TAKEN, details=(unit,))] * (not stated and unit != "s")
    start, seconds = min(body.track.times_s[0] for body in bodies), SECONDS[unit]
    span_s = (float(max(body.track.times_s[-1] for body in bodies)) - float(start)) * seconds
    if span_s > MAX_DURATION_S:
        raise refusal(
            path,
            f"spans {span_s:,.6g} s, and the limit is {MAX_DURATION_S}. If its times are not in "
            "seconds, give their unit in the heading, like time_ms",
        )
    return [
        replace(
            body,
            track=Track((body.track.times_s - start) * seconds, body.track.points),
            states=[
                sorted((((t - start) * seconds, text) for t, text in own), key=lambda row: row[0])
                for own in body.states
                if own
            ],
        )
        for body in bodies
    ]


def _unit_by_scale(path: Path, bodies: Sequence[Body], options: LogOptions, block: float) -> str:
    hands, objects = list[Track](), list[Track]()
    for body in bodies:
        is_named = body.name.lower() in options.hands or (not body.kind and names_a_hand(body.name))
        (hands if is_named or body.kind == Kind.HAND else objects).append(
            body.track.without_zeros()
        )
    ratio = block / DEFAULT_BLOCK_SIZE_M if block < _LARGEST_BLOCK_M else 1
    width = float(np.median([body.sizes[0][0] for body in bodies if body.sizes] or 0))
    return length_unit_of(path, hands, objects, width, ratio)


def _size_scale(path: Path, bodies: Sequence[Body], metres: float) -> float:
    """Sizes are in the unit of the positions, or else in metres."""
    largest = max((float(np.nanmax(body.sizes)) for body in bodies if body.sizes), default=0)
    scale = 1 if largest * metres < _SMALLEST_M else metres
    if largest * scale > _LARGEST_M:
        raise refusal(
            path,
            f"has an object of {largest * scale:,.3g} m. Give positions and sizes in one unit, or "
            "give the sizes' unit in their headings, like width_mm",
            Remedy.GIVE_THE_UNITS,
        )
    return scale


def _entity(name: str, body: Body, metres: float) -> tuple[Entity, list[StateChange]]:
    size_m, error_m, kind = None, 0.0, body.kind or Kind.BLOCK
    if body.sizes:
        sizes_m = (np.array(body.sizes) * metres).round(9)
        width, depth, height = np.median(sizes_m, axis=0).tolist()
        flat_or_cubic = 0.0 if kind == Kind.SURFACE else min(width, depth)
        size_m = (width, depth, flat_or_cubic if math.isnan(height) else height)
        widths_m = sizes_m[:, int(depth > width)]
        deviation_m = float(np.median(np.abs(widths_m - max(width, depth))))
        error_m = round(_ERRORS_PER_DEVIATION * deviation_m / math.sqrt(len(widths_m)), 5)
    histories = [history(name, cells) for cells in body.states]
    words = tuple(sorted({word for first, _ in histories for word in first}))
    changes = list(chain(*(changes for _, changes in histories)))
    return Entity(name, kind, body.type, size_m, words, size_error_m=error_m), changes


def _sparse(objects: Mapping[str, Body]) -> Iterator[Doubt]:
    if names := some(name for name, body in objects.items() if any(map(is_sparse, body.states))):
        yield Doubt(Concern.STATE_HELD, details=(names,))


def _check_words(path: Path, entities: Mapping[str, Entity], events: Sequence[StateChange]) -> None:
    words = {*chain(*(entity.words for entity in entities.values())), *(e.word for e in events)}
    if len(words) > MAX_STATE_WORDS:
        raise refusal(path, f"has {len(words)} state words, and the limit is {MAX_STATE_WORDS}")
    for word in sorted(words & entities.keys()):
        raise refusal(path, f"has {word} both as an object and as a state word. Rename one")

"""Read a track log into tracks: the hands' paths, and where each object rests and on what."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, pairwise
from pathlib import Path

import numpy as np

from demo_capture.track_log.checks import doubts_about, guessed_sizes
from demo_capture.track_log.formats.reading import read_raw_log
from demo_capture.track_log.frame import called, frame_of, up_in
from demo_capture.track_log.gravity import Gravity
from demo_capture.track_log.log import Track, TrackLog
from demo_capture.track_log.options import DEFAULT_BLOCK_SIZE_M, LogOptions
from demo_capture.track_log.settling import settled
from demo_capture.track_log.stays import Stay, Trajectory, stays_of
from demo_capture.track_log.table import Table
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError, NothingDemonstratedError, Remedy
from world_model.motion import Floats
from world_model.ontology import TABLE, Kind
from world_model.progress import Progress, no_progress
from world_model.scene import Place, Relation
from world_model.tracks import Rest, SceneObject, Tracks, as_points

# In block widths.
_FAR_ABOVE, _NARROWEST_WORK = 1.0, 6.0
_STEEPEST_SLIDE = math.tan(math.radians(18))
_ENDS = slice(5), slice(-5, None)


@dataclass(frozen=True)
class TrackLogPerceiver:
    block_size_m: float = DEFAULT_BLOCK_SIZE_M
    """About how wide the objects are, if the log gives no sizes."""
    containers: Collection[str] = ()
    """Objects that are containers, whatever the log calls them."""
    options: LogOptions = LogOptions()

    def check(self, source: Path) -> None:
        if not (math.isfinite(self.block_size_m) and self.block_size_m > 0):
            raise InputError("The block size must be over 0. It is in metres, such as 0.05.")

    def perceive(self, source: Path, progress: Progress = no_progress) -> Tracks:
        raw = read_raw_log(source, progress)
        log, block_m = settled(source, raw, self.options, self.block_size_m)
        entities = {
            n: replace(e, kind=Kind.CONTAINER) if n in self.containers else e
            for n, e in log.entities.items()
        }
        log = replace(log, entities=entities)
        # Small objects need finer thresholds. Large ones are handled no less exactly.
        widths_m = _block_widths_m(log)
        unit = float(np.clip(np.median(widths_m or _room_m(log)), block_m / 4, block_m))
        reading = _Reading(log, unit)
        up = up_in(source, reading.gravity, reading.places, raw.usual_up, self.options.up)
        frame = frame_of(source, up, raw, log, self.options)
        is_turned = not np.array_equal(frame, np.eye(3))
        tracks = (_Reading(_turned(log, frame), unit) if is_turned else reading).tracks()
        taken = [Doubt(Concern.FRAME_TAKEN, details=tuple(map(called, frame)))]
        doubts = (
            *(taken if is_turned or not raw.is_plain else ()),
            *log.doubts,
            *guessed_sizes(log, unit, is_scale_guessed=unit < block_m and not widths_m),
        )
        return replace(tracks, doubts=doubts)

    def why_nothing(self, source: Path, tracks: Tracks) -> NothingDemonstratedError:
        cause = "no block is moved by a hand" if tracks.hands else "no row is of kind hand"
        told = [f"Nothing was learned from {source}: {cause}.", *map(str, tracks.doubts)]
        remedy = None if tracks.hands else Remedy.NAME_THE_HANDS
        return NothingDemonstratedError(" ".join(told), remedy, path=source)


def _block_widths_m(log: TrackLog) -> list[float]:
    return [min(e.size_m[:2]) for e in log.entities.values() if e.size_m and e.kind == Kind.BLOCK]


def _room_m(log: TrackLog) -> float:
    """How wide blocks of no given size can be, since two do not overlap at the start or the end.

    Flat or nested things also lie close, so the work as a whole must be small too.
    """
    blocks = [log.tracks[name] for name, e in log.entities.items() if e.kind == Kind.BLOCK]
    if len(blocks) < 2:
        return math.inf
    first, last = ([np.median(b.points[frames], axis=0) for b in blocks] for frames in _ENDS)
    gap_m = min(math.dist(*pair) for ends in (first, last) for pair in combinations(ends, 2))
    span_m = max(float(np.linalg.norm(b.points - at, axis=1).max()) for b in blocks for at in first)
    return max(gap_m, span_m / _NARROWEST_WORK)


def _turned(log: TrackLog, frame: Floats) -> TrackLog:
    hands, tracks = (
        {name: Track(track.times_s, track.points @ frame.T) for name, track in own.items()}
        for own in (log.hands, log.tracks)
    )
    return replace(log, hands=hands, tracks=tracks)


class _Reading:
    def __init__(self, log: TrackLog, unit: float) -> None:
        self._log, self._unit = log, unit
        self._hands = {name: Trajectory(track) for name, track in log.hands.items()}
        self._objects = {name: Trajectory(track) for name, track in log.tracks.items()}
        self._stays = {name: stays_of(name, own, unit) for name, own in self._objects.items()}

    @cached_property
    def _table(self) -> Table:
        return Table(self._log.entities, list(chain(*self._stays.values())), self._unit)

    @cached_property
    def gravity(self) -> Gravity:
        hands = list(self._hands.values())
        return Gravity(self._log, self._objects, self._stays, hands, self._unit)

    def places(self, frame: Floats) -> list[Place]:
        """Of the first few rests, as they would be in that frame."""
        rests = self.gravity.rests
        until_s = max((rest.start_s for rest in rests), default=0) + 1
        early = (
            s for own in self._stays.values() for s in own if s.start_s < until_s or s is own[0]
        )
        stays = {stay: replace(stay, centre=tuple(frame @ stay.centre)) for stay in early}
        table = Table(self._log.entities, list(stays.values()), self._unit)
        return [table.place_of(stays[rest]) for rest in rests]

    def tracks(self) -> Tracks:
        hands = self._hands
        trajectories = (*self._objects.values(), *hands.values())
        times_s = np.unique(np.concatenate([trajectory.times_s for trajectory in trajectories]))
        rests = {name: tuple(self._rests(own)) for name, own in self._stays.items()}
        objects = (
            SceneObject(
                e.name,
                e.kind,
                TABLE,
                first.position,
                type=e.type,
                size_m=e.size_m,
                words=e.words,
                size_error_m=e.size_error_m,
            ).at(first.place or Place())
            for e in self._log.entities.values()
            for first in rests[e.name][:1]
        )
        return Tracks(
            times_s=tuple(times_s.round(4).tolist()),
            block_width=self._unit,
            hands={name: as_points(hand.at(times_s), decimals=4) for name, hand in hands.items()},
            objects=tuple(objects),
            rests=rests,
            events=self._log.events,
        )

    def _rests(self, stays: Sequence[Stay]) -> Iterator[Rest]:
        yield self._rest(stays[0])
        for old, new in pairwise(stays):
            trajectory = self._objects[new.block]
            frames = trajectory.during(old.end_s, new.start_s)
            way = np.column_stack([trajectory.times_s[frames], trajectory.points[frames]]).round(4)
            rest = replace(self._rest(new), way=tuple(map(tuple, way.tolist())))
            if trajectory.is_seen_throughout(old.end_s, new.start_s):
                yield replace(rest, rise=self._rise(way[:, 1:], trajectory.noise))
            else:
                yield replace(rest, unseen_s=(rest.start_s, round(old.end_s, 3)))

    def _rest(self, stay: Stay) -> Rest:
        table, moments_s = self._table, (round(stay.start_s, 3), round(stay.end_s, 3))
        if self._log.entities[stay.block].kind == Kind.SURFACE:
            return Rest(*moments_s, stay.centre, Place())
        if (place := table.place_of(stay)) == Place() and table.is_off(stay):
            return Rest(*moments_s, stay.centre, None)
        is_aloft = (
            place.relation == Relation.ON
            and table.rise(stay) > 0
            and (place == Place() or table.clearance(stay, place.support) > _FAR_ABOVE * self._unit)
        )
        doubts = tuple(doubts_about(self._log, table, self._unit, stay, place))
        return Rest(*moments_s, stay.centre, place, is_aloft=is_aloft, doubts=doubts)

    def _rise(self, points: Floats, noise: float) -> float | None:
        """Above the line between its ends, which holds on a tilted table too."""
        if len(points) < 3:
            return None
        offsets, across = points - points[0], points[-1] - points[0]
        along = np.clip(offsets[:, :2] @ across[:2] / max(across[:2] @ across[:2], 1e-12), 0, 1)
        arch = (offsets[:, 2] - along * across[2]).max()
        climb = across[2] - _STEEPEST_SLIDE * np.hypot(*across[:2])
        return round(max(float(max(arch, climb)) - 2 * noise, 0) / self._unit, 3)

"""Read a track log: objects go from stay to stay, and a hand that moves with one has moved it."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, product
from pathlib import Path

import numpy as np

from demo_capture.hands.dwells import HandPaths
from demo_capture.track_log.checks import check_z_is_up, doubts_about, guessed_sizes
from demo_capture.track_log.grips import REACH, Grips, gap_to
from demo_capture.track_log.rows import TrackLog, read_track_log
from demo_capture.track_log.stays import Stay, Trajectory, stays_of
from demo_capture.track_log.supports import Table
from demo_capture.track_log.touches import Touches
from demo_capture.track_log.transfers import Transfers
from world_model.doubts import Concern, Doubt
from world_model.errors import Cure, InputError, NothingDemonstratedError
from world_model.motion import runs
from world_model.ontology import TABLE, Kind
from world_model.progress import Progress, no_progress
from world_model.recording import Recording, SceneObject, as_points
from world_model.scene import Place, Relation

DEFAULT_BLOCK_SIZE_M = 0.05

# In block widths.
_WIDEST_TABLE = 150
_IN_CONTACT = 0.3


_AROUND_A_CHANGE_S = 0.3
_LONGEST_PAUSE_S = 3.0
_FALLING_S = 0.6


@dataclass(frozen=True)
class TrackLogPerceiver:
    block_size_m: float = DEFAULT_BLOCK_SIZE_M
    """About how wide the objects are, if the log gives no sizes."""
    containers: Collection[str] = ()
    """Objects that are containers, whatever the log calls them."""

    def check(self, source: Path) -> None:
        if not (math.isfinite(self.block_size_m) and self.block_size_m > 0):
            raise InputError("The block size must be over 0. It is in metres, such as 0.05.")

    def perceive(self, source: Path, progress: Progress = no_progress) -> Recording:
        log = read_track_log(source, self.block_size_m, progress)
        entities = {
            n: replace(e, kind=Kind.CONTAINER) if n in self.containers else e
            for n, e in log.entities.items()
        }
        self._check_units(source, log)
        return _Reading(replace(log, entities=entities), self._unit(log), source).recording()

    def why_nothing(self, source: Path, recording: Recording) -> NothingDemonstratedError:
        cause = "no block is moved by a hand" if recording.hands else "no row is of kind hand"
        if recording.touches:
            cause += f", and no state changes when {recording.touches[0].block} is touched"
        return NothingDemonstratedError(
            " ".join([f"Nothing was learned from {source}: {cause}.", *recording.warnings]),
            path=source,
        )

    def _unit(self, log: TrackLog) -> float:
        """Small objects need finer thresholds. Large ones are handled no less exactly."""
        widths = [
            min(e.size_m[:2]) for e in log.entities.values() if e.size_m and e.kind == Kind.BLOCK
        ]
        return float(
            np.clip(
                np.median(widths or self.block_size_m), self.block_size_m / 4, self.block_size_m
            )
        )

    def _check_units(self, source: Path, log: TrackLog) -> None:
        centres = [
            np.median(track.points, axis=0) for track in (*log.tracks.values(), *log.hands.values())
        ]
        sizes = [max(entity.size_m) for entity in log.entities.values() if entity.size_m]
        spread = float(np.ptp(centres[: max(len(log.tracks), 2)], axis=0).max())
        for what, length in (("apart", spread), ("in size", 3 * max(sizes, default=0))):
            if length > _WIDEST_TABLE * self.block_size_m:
                raise InputError(
                    f"The objects of {source} are {spread if what == 'apart' else max(sizes):,.0f} "
                    f"{what}, and a block is taken to be {self.block_size_m:g} wide. Give "
                    "positions and sizes in metres, or the block size in the log's own unit.",
                    Cure.GIVE_A_BLOCK_SIZE,
                    path=source,
                )


class _Reading:
    def __init__(self, log: TrackLog, unit: float, source: Path) -> None:
        self._log, self._unit, self._source = log, unit, source
        self._objects = {name: Trajectory(track) for name, track in log.tracks.items()}
        self._grips = Grips({name: Trajectory(track) for name, track in log.hands.items()}, unit)
        self._doubts = list(log.doubts)
        unheld = {name: self._unheld_stays(name) for name in self._objects}
        self._table = Table(log.entities, list(chain(*unheld.values())), unit)
        self._stays = {name: self._placed(name, own) for name, own in unheld.items()}

    def recording(self) -> Recording:
        check_z_is_up(self._source, self._objects, self._unit)
        trajectories = (*self._objects.values(), *self._grips.hands.values())
        times_s = np.unique(np.concatenate([trajectory.times_s for trajectory in trajectories]))
        paths = {name: hand.at(times_s) for name, hand in self._grips.hands.items()}
        hand_paths = HandPaths(times_s, paths, self._unit)
        transfers = Transfers(self._log, self._objects, self._table, self._grips, hand_paths)
        for own in self._stays.values():
            for old, new in pairwise(own):
                transfers.add(old, new)
        moves, slides = transfers.handled()
        touches = Touches(self._log, self._table, self._grips, [*moves, *slides]).find()
        objects = (
            SceneObject(
                e.name,
                e.kind,
                TABLE,
                first.centre,
                type=e.type,
                size_m=e.size_m,
                words=e.words,
                size_error_m=e.size_error_m,
            ).at(first.place or Place())
            for e in self._log.entities.values()
            for first in self._stays[e.name][:1]
        )
        doubts = (*self._doubts, *guessed_sizes(self._log, self._unit), *transfers.doubts)
        return Recording(
            times_s=tuple(times_s.round(4).tolist()),
            block_width=self._unit,
            hands={hand: as_points(path, decimals=4) for hand, path in paths.items()},
            objects=tuple(objects),
            moves=tuple(moves),
            touches=tuple(sorted([*slides, *touches], key=lambda touch: touch.start_s)),
            falls=tuple(transfers.falls),
            events=self._log.events,
            doubts=tuple(dict.fromkeys(doubts)),
        )

    def _unheld_stays(self, name: str) -> list[Stay]:
        trajectory, size_m = self._objects[name], self._log.entities[name].size_m
        half = np.divide(size_m or (self._unit,) * 3, 2)
        first, *rest = stays_of(name, trajectory, self._unit)
        between = (stay for stay in rest[:-1] if not self._grips.is_held(stay, trajectory, half))
        return [first, *between, *rest[-1:]]

    def _placed(self, name: str, unheld: list[Stay]) -> list[Stay]:
        table, stays = self._table, []
        if self._log.entities[name].kind == Kind.SURFACE:
            return [replace(stay, place=Place()) for stay in unheld]
        for stay in unheld:
            place = (
                None if table.is_off(stay) and not self._bringers(stay) else table.place_of(stay)
            )
            is_first, is_last = stay is unheld[0], stay is unheld[-1]
            if is_last and not is_first and self._is_still_held(stay, place):
                self._doubts.append(Doubt(Concern.STILL_HELD, name, stay.start_s))
            elif not (is_first or is_last) and self._is_a_pause(stay, place):
                continue
            else:
                stays.append(replace(stay, place=place))
                self._doubts += doubts_about(self._log, table, self._unit, stays[-1])
        return sorted([*stays, *self._visits(name, stays)], key=lambda stay: stay.start_s)

    def _bringers(self, stay: Stay) -> dict[str, float]:
        half = self._table.half_size(stay.block)
        return self._grips.costs(stay, self._objects[stay.block], half, leaving=False)

    def _is_still_held(self, stay: Stay, place: Place | None) -> bool:
        trajectory, table = self._objects[stay.block], self._table
        if place is None or place.relation == Relation.IN or not table.rise(stay):
            return False
        is_aloft = place.support == TABLE or table.clearance(stay, place.support) > self._unit
        return is_aloft and any(
            self._grips.stays_with(h, stay, trajectory) for h in self._bringers(stay)
        )

    def _is_a_pause(self, stay: Stay, place: Place | None) -> bool:
        """Aloft, with a hand near or lost throughout, unless it was plainly put on something."""
        times_s, half = np.linspace(stay.start_s, stay.end_s, 20), self._table.half_size(stay.block)
        takers = self._grips.costs(stay, self._objects[stay.block], half, leaving=True)
        is_brief = stay.end_s - stay.start_s < _LONGEST_PAUSE_S
        is_put_down = (
            place != Place()
            and self._bringers(stay)
            and (takers or not is_brief or self._drops(stay))
        )
        if is_put_down or not self._table.rise(stay):
            return False
        gaps = (gap_to(hand.at(times_s) - stay.centre, half) for hand in self._grips.hands.values())
        return any(not (own > REACH * self._unit * 2 / 3).any() for own in gaps)

    def _drops(self, stay: Stay) -> bool:
        """Whether it leaves a stay by going down at once, as what falls does."""
        trajectory = self._objects[stay.block]
        rises = (
            trajectory.points[trajectory.during(stay.end_s, stay.end_s + _FALLING_S), 2]
            - stay.centre[2]
        )
        return bool(rises.max(initial=0) < _IN_CONTACT * self._unit < -rises.min(initial=0))

    def _visits(self, name: str, stays: Sequence[Stay]) -> Iterator[Stay]:
        """Where a held object rests on another while a state changes, as a tool on its work."""
        trajectory, table, visited_until_s = self._objects[name], self._table, 0.0
        for event, (old, new) in product(self._log.events, list(pairwise(stays))):
            if not max(old.end_s, visited_until_s) < event.time_s < new.start_s:
                continue
            frames = trajectory.during(
                event.time_s - _AROUND_A_CHANGE_S, event.time_s + _AROUND_A_CHANGE_S
            )
            if frames.start == frames.stop:
                continue
            lowest = frames.start + int(trajectory.points[frames, 2].argmin())
            centre, time_s = (
                tuple(trajectory.points[lowest].tolist()),
                float(trajectory.times_s[lowest]),
            )
            visit = Stay(name, centre, time_s, time_s)
            place = table.place_of(visit)
            if place.support == TABLE or event.block not in (name, place.support):
                continue
            if table.clearance(visit, place.support) > _IN_CONTACT * self._unit:
                continue
            offsets = trajectory.points - centre
            is_there = np.abs(offsets[:, 2]) < _IN_CONTACT * self._unit / 2
            is_there &= np.hypot(*offsets[:, :2].T) < table.half_size(place.support)[:2].max()
            first, end = next(run for run in runs(is_there) if run[0] <= lowest < run[1])
            start_s, end_s = trajectory.times_s[[first, end - 1]].tolist()
            if old.end_s < start_s and end_s < new.start_s:
                let_go_s, visited_until_s = (
                    min(max(event.time_s + 0.05, start_s), end_s),
                    end_s + _AROUND_A_CHANGE_S,
                )
                yield Stay(name, centre, start_s, end_s, place, let_go_s)

"""How well each direction would do as "up", by where objects rest and how they are lifted.

Each piece of evidence gives a likelihood ratio against chance. Each allows for exceptions, such as
a marker off its object's centre or a carry that swings aside.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from demo_capture.track_log.log import TrackLog
from demo_capture.track_log.stays import Stay, Trajectory
from world_model.motion import Floats, interpolated

# In block widths.
_LEVEL, _ROUGHLY_LEVEL, _CENTRED = 0.08, 0.6, 0.2
_TALLEST_STEP = 3.0
_SAME_PLACE, _DIP = 0.5, 0.25
_LEFT, _LOST = 0.8, 2.0
_LET_GO = 1.0
_APPROACH = 6.0

_BLUR_RAD = math.radians(1.2)
_LIFT_CONCENTRATION = 12.0
_MOST_STAYS, _MOST_RESTS, _MOST_CARRIES, _POINTS_OF_A_WAY = 40, 24, 12, 24


class Gravity:
    def __init__(
        self,
        log: TrackLog,
        objects: Mapping[str, Trajectory],
        stays: Mapping[str, Sequence[Stay]],
        hands: Sequence[Trajectory],
        unit: float,
    ) -> None:
        self._entities, self._unit, self._hands = log.entities, unit, hands
        rests = {name: list(self._let_go(own[:_MOST_STAYS])) for name, own in stays.items()}
        legs = sorted((leg for own in rests.values() for leg in pairwise(own)), key=_start_s)
        self._is_handled = bool(legs or log.events)
        self._ways, self._lifts = list[Floats](), list[Floats]()
        for old, new in legs[:_MOST_CARRIES]:
            own = objects[old.block]
            way = np.array(
                [old.centre, *own.points[own.during(old.end_s, new.start_s)], new.centre]
            )
            self._ways.append(self._thinned(way))
            ends = self._leaving(way), self._leaving(way[::-1])
            self._lifts += [ends[0] + ends[1]] if all(map(np.any, ends)) else []
        self.has_lifts = any(np.linalg.norm(lift) > 1 for lift in self._lifts)
        touched = (
            replace(stay, end_s=event.time_s)
            for event in log.events
            for stay in stays[event.block]
            if stay.start_s < event.time_s <= stay.end_s
        )
        handled = islice(chain((old for old, _ in legs), touched), _MOST_CARRIES)
        self._reaches = [reach for stay in handled for reach in self._around(stay)]
        moved_first = sorted(rests.values(), key=len, reverse=True)
        self._firsts = [own[0] for own in moved_first[: _MOST_RESTS // 2]]
        self.rests = list(self._firsts)
        for _, new in legs:
            own_places = (rest.centre for rest in self.rests if rest.block == new.block)
            is_new = all(math.dist(new.centre, old) > _SAME_PLACE * unit for old in own_places)
            self.rests += [new] * (len(self.rests) < _MOST_RESTS and is_new)

    def log_likelihood(self, ups: Floats) -> Floats:
        """For each of the unit vectors."""
        total = np.zeros(len(ups))
        if not self._is_handled:  # What stands in a row might as well be a tower.
            return total
        for n, rest in enumerate(self.rests[1:], start=1):
            total += np.log(self._borne(rest, self.rests[:n], ups))
        for way in self._ways:
            total += np.log(_clear_of_the_table(way, ups))
        for lift in self._lifts:
            total += np.log(_lifted(lift, ups))
        for reach in self._reaches:
            total += np.log(_from_above(reach, ups))
        return total

    def _borne(self, rest: Stay, earlier: Sequence[Stay], ups: Floats) -> Floats:
        """An object rests level with some other place, or right above another object."""
        offsets = np.subtract(rest.centre, [other.centre for other in earlier]) / self._unit
        distances, heights = np.linalg.norm(offsets, axis=1) + 1e-6, ups @ offsets.T
        is_own = np.array([other.block == rest.block for other in earlier])
        halves = [self._half_height(stay.block) for stay in (rest, *earlier)]
        steps = np.nan_to_num(halves[0] - np.array(halves[1:]))

        def level(deviation: float) -> Floats:
            spread = np.hypot(deviation, _BLUR_RAD * distances)
            peak = np.maximum(0.8 * distances / spread, 1)
            return peak * np.exp(-((heights - steps) ** 2) / (2 * spread**2))

        weights = np.where(is_own, 3.0, 1.0)
        on_a_level = (0.7 * level(_LEVEL) + 0.3 * level(_ROUGHLY_LEVEL)) @ weights / weights.sum()
        is_near = ~is_own & (distances < _TALLEST_STEP)
        aside = distances**2 - heights**2
        is_above = (heights > 0) | (rest in self._firsts)
        peak = np.maximum(2 * distances**2 / _CENTRED**2, 1) * is_near
        stacked = (peak * is_above * np.exp(-aside / (2 * _CENTRED**2))).max(axis=1)
        return 0.05 + 0.6 * on_a_level + 0.35 * stacked

    def _half_height(self, name: str) -> float:
        size_m = self._entities[name].size_m
        return size_m[2] / 2 / self._unit if size_m else math.nan

    def _let_go(self, stays: Sequence[Stay]) -> Iterator[Stay]:
        """Without the pauses in a hand, through which the nearest hand keeps still too."""
        yield stays[0]
        for stay in stays[1:]:
            path = self._nearest_hand(stay, stay.start_s, (stay.start_s, stay.end_s))
            is_left = not len(path) or np.ptp(path, axis=0).max() > _LET_GO * self._unit
            if is_left or stay is stays[-1]:
                yield stay

    def _leaving(self, way: Floats) -> Floats:
        """The direction in which it leaves its first point; zero if that was not seen."""
        distances = np.linalg.norm(way - way[0], axis=1) / self._unit
        first = int((distances > _LEFT).argmax())
        is_seen = _LEFT < distances[first] < _LOST
        return (way[first] - way[0]) / self._unit / distances[first] if is_seen else np.zeros(3)

    def _around(self, stay: Stay) -> Iterator[Floats]:
        """The hand's way to an object that it takes or touches, from where it ends."""
        path = self._nearest_hand(stay, stay.end_s, (stay.start_s, stay.end_s))[::-1]
        if len(path):
            is_far = np.linalg.norm(path - path[0], axis=1) > _APPROACH * self._unit
            yield self._thinned(path[: is_far.argmax() or None])

    def _nearest_hand(self, stay: Stay, time_s: float, span_s: tuple[float, float]) -> Floats:
        distances = [math.dist(hand.at([time_s])[0], stay.centre) for hand in self._hands]
        if np.isnan(distances).all():
            return np.empty((0, 3))
        hand = self._hands[int(np.nanargmin(distances))]
        return hand.points[hand.during(*span_s)]

    def _thinned(self, path: Floats) -> Floats:
        """Evenly along its length, in block widths from its start."""
        points = (path - path[0]) / self._unit
        along = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
        return interpolated(np.linspace(0, along[-1], _POINTS_OF_A_WAY), along, points)


def _start_s(leg: tuple[Stay, Stay]) -> float:
    return leg[0].end_s


def _lifted(lift: Floats, ups: Floats) -> Floats:
    """A carry leaves upwards and lands downwards. A slide's two ends cancel, and tell nothing."""
    concentration = _LIFT_CONCENTRATION * float(np.linalg.norm(lift))
    peak = 2 * concentration / -math.expm1(-2 * concentration) if concentration else 1
    return 0.2 + 0.8 * peak * np.exp(_LIFT_CONCENTRATION * ups @ lift - concentration)


def _clear_of_the_table(way: Floats, ups: Floats) -> Floats:
    """A way never dips below both its ends."""
    heights = ups @ way.T
    dip = np.minimum(heights[:, 0], heights[:, -1]) - heights.min(axis=1)
    return 0.1 + np.exp(-((dip / _DIP) ** 2) / 2)


def _from_above(reach: Floats, ups: Floats) -> Floats:
    """A hand does not come up through the table."""
    dip = -(ups @ reach.T).min(axis=1)
    return 0.15 + np.exp(-((dip / (4 * _DIP)) ** 2) / 2)

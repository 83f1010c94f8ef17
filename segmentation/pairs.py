"""Measure the features of each hand with each object, frame by frame."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from segmentation.features import Feature
from segmentation.occlusion import fill_unseen_leg, gap_to, handed_over, lost_hand_offsets
from world_model.motion import Floats, interpolated, velocities
from world_model.tracks import Rest, SceneObject, Tracks

# In block widths and seconds.
_FAR = 8.0
_REACH = 6.0
"""The farthest that a hand's marker is from what it holds."""
_LEAST_SHARED_SPEED = 0.4
_STOPPED_SPEED = 1.5
_HIGH = 1.0
_BRIEF_S, _LONG_S = 0.3, 3.0


@dataclass(frozen=True)
class Pair:
    hand: str
    block: str
    features: Floats
    """A row for each frame, and a column for each `Feature`."""
    legs_s: Mapping[Rest, tuple[float, float]]
    """When the object set out for each rest and came there, if it went with this hand."""

    def __getitem__(self, feature: Feature) -> Floats:
        return self.features[:, list(Feature).index(feature)]


def pairs_of(tracks: Tracks, hand: str) -> Iterator[Pair]:
    times_s, paths = np.array(tracks.times_s), {name: tracks.path(name) for name in tracks.hands}
    for item in tracks.objects:
        if len(item.position) == paths[hand].shape[1] > 0:
            yield _pair(tracks, times_s, hand, paths, item)


def _pair(
    tracks: Tracks, times_s: Floats, hand: str, paths: Mapping[str, Floats], item: SceneObject
) -> Pair:
    width, path = tracks.block_width, paths[hand].copy()
    hands = [own for own in paths.values() if own.shape == path.shape]
    rests = tracks.rests.get(item.name) or (Rest(0, 0, item.position, None),)
    half = np.divide(item.extent(width), 2 * width)
    knots = np.array(
        [
            knot
            for rest in rests
            for knot in (
                *(() if rest.unseen_s else rest.way[1:-1]),
                *((time_s, *rest.position) for time_s in (rest.start_s, rest.end_s)),
            )
        ]
    )
    thing = interpolated(times_s, np.maximum.accumulate(knots[:, 0]), knots[:, 1:]) / width
    legs_s = {}
    for old, new in pairwise(rests):
        ends = np.divide([old.position, new.position], width)
        filled_s = None
        if new.unseen_s:
            passing = handed_over(times_s, hands, (old, new), ends, half)
            carrier = path if passing is None else passing
            filled_s = fill_unseen_leg(times_s, carrier, thing, (old, new), ends, half)
        legs_s[new] = filled_s or (old.end_s, new.start_s)
        if new.unseen_s and not filled_s:  # It has not gone with this hand, so it only turns up.
            thing[slice(*np.searchsorted(times_s, legs_s[new]))] = ends[0]
    changes_s = [
        [e.time_s for e in tracks.events if name in (None, e.block)] for name in (item.name, None)
    ]
    table = measure(
        times_s, thing + lost_hand_offsets(times_s, path - thing, legs_s.values()), thing, half
    )
    table |= _of_the_way(times_s, thing, rests, legs_s, table[Feature.SEPARATION] < _HIGH)
    is_near_in_time = (table[Feature.SHARED_SPEED] > 0) | (table[Feature.DRIFT] < _HIGH)
    table[Feature.RISE] *= is_near_in_time
    for feature, own_s in zip(
        (Feature.TIME_TO_OWN_CHANGE, Feature.TIME_TO_ANY_CHANGE), changes_s, strict=True
    ):
        for time_s in own_s:
            table[feature] = np.minimum(table[feature], np.abs(times_s - time_s))
    return Pair(hand, item.name, rows(table), legs_s)


def measure(times_s: Floats, hand: Floats, thing: Floats, half: Floats) -> dict[Feature, Floats]:
    """The features that two paths give. The others are as for an object that nothing changes."""
    own, its = velocities(times_s, hand), velocities(times_s, thing)
    hand_speed, object_speed, slip = (np.linalg.norm(v, axis=1) for v in (own, its, own - its))
    offsets = thing - hand
    apart = np.nan_to_num(np.linalg.norm(offsets, axis=1), nan=100 * _FAR)
    gap = np.fmin(gap_to(offsets, half), _FAR)
    shared = np.maximum(np.minimum(hand_speed, object_speed) - slip / 2, 0) * (gap < _REACH)
    is_together = shared > _LEAST_SHARED_SPEED
    since, until = (_drift(apart[::way], is_together[::way])[::way] for way in (1, -1))
    return {feature: np.full(len(times_s), value) for feature, value in _AT_REST.items()} | {
        Feature.SHARED_SPEED: np.where(is_together, shared, 0),
        Feature.OBJECT_SPEED: object_speed,
        Feature.HAND_SPEED: hand_speed,
        Feature.DISTANCE: gap,
        Feature.CLOSING_SPEED: ((own - its) * offsets).sum(axis=1) / np.maximum(apart, 0.1),
        Feature.NEXT_STOP_DISTANCE: gap[_next_stop(hand_speed)],
        Feature.DRIFT: np.where(is_together, _FAR, np.minimum(since, until)),
        Feature.SEPARATION: np.where(is_together, _FAR, np.maximum(since, until)),
    }


_AT_REST = {
    Feature.RISE: 0.0,
    Feature.WAY_LEFT: 0.0,
    Feature.WAY_DONE: 1.0,
    Feature.TIME_TO_OWN_CHANGE: _LONG_S,
    Feature.TIME_TO_ANY_CHANGE: _LONG_S,
}


def rows(table: Mapping[Feature, Floats]) -> Floats:
    return np.nan_to_num(np.column_stack([table[feature] for feature in Feature]), nan=_FAR)


def _next_stop(speed: Floats) -> NDArray[np.intp]:
    """For each frame, the next at which the hand has slowed down and slows no further."""
    is_stop = (speed < _STOPPED_SPEED) & (np.diff(speed, append=np.inf) >= 0)
    frames = np.where(is_stop, np.arange(len(speed)), len(speed) - 1)
    return np.minimum.accumulate(frames[::-1])[::-1]


def _drift(apart: Floats, is_together: NDArray[np.bool_]) -> Floats:
    """The most that their distance has changed since they last moved together."""
    last = np.maximum.accumulate(np.where(is_together, np.arange(len(apart)), -1))
    change = np.where(last < 0, _FAR, np.minimum(np.abs(apart - apart[last]), _FAR))
    floor = 2 * _FAR * last  # It starts the running maximum afresh at each such frame.
    return np.asarray(np.maximum.accumulate(change + floor) - floor)


def _of_the_way(
    times_s: Floats,
    thing: Floats,
    rests: Sequence[Rest],
    legs_s: Mapping[Rest, tuple[float, float]],
    is_paused: NDArray[np.bool_],
) -> dict[Feature, Floats]:
    """The features of the object's progress to its next rest, with pauses passed over."""
    table = {
        f: np.full(len(times_s), _AT_REST[f])
        for f in (Feature.RISE, Feature.WAY_LEFT, Feature.WAY_DONE)
    }
    legs, came_s = list[Rest](), -np.inf
    for rest in rests[1:]:
        legs.append(rest)
        own = is_paused[slice(*np.searchsorted(times_s, (rest.start_s, rest.end_s)))]
        is_brief = rest.end_s - rest.start_s < _BRIEF_S and not rest.unseen_s
        if (rest.is_aloft or is_brief or own.any()) and rest is not rests[-1]:
            continue
        left_s = legs_s[legs[0]][0]
        rise = max(_HIGH if leg.is_aloft or leg.rise is None else leg.rise for leg in legs)
        nearest = np.searchsorted(times_s, (came_s + left_s) / 2)
        table[Feature.RISE][nearest:] = min(rise, _HIGH)
        table[Feature.WAY_DONE][nearest : np.searchsorted(times_s, left_s, "right")] = 0
        came_s, legs = legs_s[rest][1], []
        frames = slice(*np.searchsorted(times_s, (left_s, came_s), "right"))
        if len(way := thing[frames]):
            gone, left = (np.linalg.norm(way - way[end], axis=1) for end in (0, -1))
            table[Feature.WAY_LEFT][frames] = np.minimum(left, _FAR)
            table[Feature.WAY_DONE][frames] = gone / np.maximum(gone + left, 1e-6)
    return table


def live_features(
    times_s: Floats, path: Floats, blocks: Sequence[Floats], carried_from: Floats | None
) -> Floats:
    """One row for the last frame of a take, with the block that the hand holds or is nearest.

    The future is unknown, so the hand is taken to stop at a block that it heads for.
    """
    nearest = min(
        blocks, key=lambda block: np.linalg.norm(block - path[-1]), default=path[-1] + _FAR
    )
    thing = np.tile(nearest, (len(path), 1)) if carried_from is None else path
    table = measure(times_s, path, thing, np.full(path.shape[1], 0.5))
    if carried_from is not None:
        gone, left = (np.linalg.norm(path - end, axis=1) for end in (carried_from, nearest))
        table |= {Feature.WAY_LEFT: left, Feature.WAY_DONE: gone / np.maximum(gone + left, 1e-6)}
        table |= {Feature.DRIFT: 0 * gone, Feature.RISE: np.full(len(path), _HIGH)}
    elif table[Feature.CLOSING_SPEED][-1] > 0.8 * table[Feature.HAND_SPEED][-1]:
        table[Feature.NEXT_STOP_DISTANCE] *= 0
    return rows(table)[-1:]

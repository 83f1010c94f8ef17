"""What the tree knows of a hand in a frame. Block widths and seconds, never pixels and frames."""

import math
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from segmentation.visits import Visit
from world_model.motion import Floats, velocities

_FAR = 20.0
_ARRIVING = 1.0
_SETTLING_S = 1.0


class Feature(StrEnum):
    HOLDING = "holding"
    SPEED = "speed"
    CLOSING_SPEED = "closing speed"
    SLOWEST_CLOSING_AHEAD = "slowest closing speed still to come"
    TARGET_DISTANCE = "distance to the target"
    CARRIED_DISTANCE = "distance carried"
    PROGRESS = "share of the way done"

    def condition(self, above: float, at_most: float) -> str:
        """In words, that the feature lies in a range."""
        if self == Feature.HOLDING:
            return "the hand holds a block" if above > 0 else "the hand is empty"
        bounds = [f"over {above:.2f}"] * math.isfinite(above)
        bounds += [f"at most {at_most:.2f}"] * math.isfinite(at_most)
        unit = " widths/s" if "speed" in self else " widths" if "distance" in self else ""
        return f"its {self} is {' but '.join(bounds)}{unit}"


def features(times_s: Floats, path: Floats, visits: Sequence[Visit]) -> Floats:
    """A row for each frame, of NaN where the hand was not seen. The target is its next visit."""
    table = {feature: np.zeros(len(times_s)) for feature in Feature}
    table[Feature.TARGET_DISTANCE] += _FAR
    table[Feature.SLOWEST_CLOSING_AHEAD] -= _FAR
    velocity = velocities(times_s, path)
    table[Feature.SPEED] = np.linalg.norm(velocity, axis=1)
    seen = ~np.isnan(path).any(axis=1)

    def position(time_s: float) -> Floats:
        return np.array([np.interp(time_s, times_s[seen], axis) for axis in path[seen].T])

    start = 0
    for visit in visits:
        end = int(np.searchsorted(times_s, visit.leave_s if visit.holding else visit.arrive_s))
        start = max(start, int(np.searchsorted(times_s, visit.set_out_s)))
        frames, start = slice(start, max(start, end)), max(start, end)
        ahead = position(visit.arrive_s) - path[frames]
        distance = np.linalg.norm(ahead, axis=1)
        closing = (velocity[frames] * ahead).sum(axis=1) / np.maximum(distance, 1e-6)
        # A reach slows as it arrives, but a hand that waits beside the block is not reaching.
        settling = (distance <= _ARRIVING) & (times_s[frames] > visit.arrive_s - _SETTLING_S)
        en_route = np.where(settling, _FAR, closing)
        table[Feature.TARGET_DISTANCE][frames] = np.minimum(distance, _FAR)
        table[Feature.CLOSING_SPEED][frames] = closing
        if not visit.holding:
            slowest = np.fmin.accumulate(en_route[::-1])[::-1]
            table[Feature.SLOWEST_CLOSING_AHEAD][frames] = slowest
        else:
            carried = np.linalg.norm(path[frames] - position(visit.set_out_s), axis=1)
            table[Feature.HOLDING][frames] = 1
            table[Feature.CARRIED_DISTANCE][frames] = carried
            table[Feature.PROGRESS][frames] = carried / np.maximum(carried + distance, 1e-6)
    rows = np.column_stack(list(table.values()))
    rows[~seen] = np.nan
    return rows


def live_features(
    times_s: Floats, path: Floats, blocks: Sequence[Floats], carried_from: Floats | None
) -> Floats:
    """One row for the last frame. With the future unknown, the target is the block it heads for."""
    here = path[-1]
    velocity = (here - path[0]) / max(float(times_s[-1] - times_s[0]), 1e-3)
    distance, closing = _FAR, 0.0
    for block in blocks:
        gap = float(np.linalg.norm(block - here))
        towards = float(velocity @ (block - here)) / max(gap, 1e-6)
        if gap < min(distance, _ARRIVING) or (gap < distance and towards > 0.8 * _norm(velocity)):
            distance, closing = gap, towards
    carried = 0.0 if carried_from is None else _norm(here - carried_from)
    row = {
        Feature.HOLDING: carried_from is not None,
        Feature.SPEED: _norm(velocity),
        Feature.CLOSING_SPEED: closing,
        Feature.SLOWEST_CLOSING_AHEAD: closing if carried_from is None else -_FAR,
        Feature.TARGET_DISTANCE: distance,
        Feature.CARRIED_DISTANCE: carried,
        Feature.PROGRESS: carried / max(carried + distance, 1e-6),
    }
    return np.array([[row[feature] for feature in Feature]], float)


def _norm(vector: Floats) -> float:
    return float(np.linalg.norm(vector))

"""Tell a log's units from its scale: how far and how fast a person moves things on a table."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from demo_capture.track_log.log import Track, refusal
from demo_capture.track_log.options import METRES
from world_model.errors import Remedy
from world_model.motion import interpolated

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_SPELT_OUT = {"sec": "s", "secs": "s", "seconds": "s", "milliseconds": "ms", "μs": "us", "µs": "us"}
_SPELT_OUT |= {"microseconds": "us", "nanoseconds": "ns", "nsec": "ns"}
_LONGEST_STEP_S, _SLOWEST_STEP_S, _FEWEST_STEPS = 0.5, 2, 20

# Each is a median, and the standard deviation of its logarithm.
_USUAL_REACH_M, _USUAL_SPEED_M_PER_S = (0.65, 0.5), (0.5, 0.6)
_USUAL_WIDTH_M = 0.07, 0.8
_WIDEST_M, _FASTEST_M_PER_S = 7.5, 3.0
_RARITIES = {"cm": 0.0, "mm": 0.0, "in": 3.0}
_STRIDE_S = 0.3
_MOST_MISFIT, _PLAINLY_BETTER = 7.0, 3.0


def time_unit_in(text: str) -> str | None:
    return text if text in SECONDS else _SPELT_OUT.get(text)


def time_unit_of(tracks: Sequence[Track]) -> str:
    """Seconds, unless frames would then be too far apart to show any move."""
    steps = np.diff(np.unique(max(tracks, key=lambda track: len(track.times_s)).times_s))
    if len(steps) < _FEWEST_STEPS or (step := np.median(steps)) < _SLOWEST_STEP_S:
        return "s"
    return next((unit for unit, s in SECONDS.items() if step * s <= _LONGEST_STEP_S), "s")


def length_unit_of(
    path: Path, hands: Sequence[Track], objects: Sequence[Track], width: float, block_ratio: float
) -> str:
    """`width` is the objects' median, or 0. `block_ratio` is the block size over the usual one."""
    places, ranges = (
        [np.percentile(track.points, (2, 98), axis=0) for track in tracks if len(track.points)]
        for tracks in (objects, hands)
    )
    groups = [*ranges, *([np.concatenate(places)] if places else [])]
    reach = max((math.hypot(*np.ptp(group, axis=0)) for group in groups), default=0)
    speed = max((_speed(track) for track in hands if len(track.points)), default=0)
    if reach <= _WIDEST_M * max(block_ratio, 1) and speed <= _FASTEST_M_PER_S * max(block_ratio, 1):
        return "m"
    cues = [(reach, *_USUAL_REACH_M), *([(speed, *_USUAL_SPEED_M_PER_S)] if speed else [])]
    cues += [(width, *_USUAL_WIDTH_M)] * (width > 1)  # A smaller one is in metres.
    (misfit, unit), (next_misfit, rival), _ = sorted(
        (rarity + sum((math.log(x * METRES[u] / usual) / sd) ** 2 / 2 for x, usual, sd in cues), u)
        for u, rarity in _RARITIES.items()
    )
    if misfit < min(_MOST_MISFIT, next_misfit - _PLAINLY_BETTER):
        return unit
    fit = f"could be {unit!r} or {rival!r}" if misfit < _MOST_MISFIT else "fits no usual one"
    cause = f"states no unit, and its scale {fit}: the work spans {reach:,.3g}. Give the unit"
    raise refusal(path, cause, Remedy.GIVE_THE_UNITS)


def _speed(track: Track) -> float:
    """Near its fastest, and over long enough that noise does not count."""
    later = interpolated(track.times_s + _STRIDE_S, track.times_s, track.points)
    return float(np.percentile(np.linalg.norm(later - track.points, axis=1), 90)) / _STRIDE_S

"""Find the stretches in which an object keeps its position."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from demo_capture.track_log.log import Track
from world_model.motion import LONGEST_BRIDGE_S, Floats, interpolated
from world_model.poses import Point

FRAMES_PER_S = 30

_STILL = 0.22
"""Block widths, unless the tracker's noise is more."""
_EXACT = 0.04
_STILL_SIGMAS, _EXACT_SIGMAS = 4.5, 2.5
_SHORTEST_STAY_S = 0.25
_LONGEST_SAMPLING_GAP_S = 1.5
_MEDIAN_FRAMES = 5


@dataclass(frozen=True)
class Stay:
    block: str
    centre: Point
    start_s: float
    end_s: float


def noise_of(track: Track) -> float:
    """The standard deviation along one axis, from the smaller second differences."""
    if len(track.points) < 10:
        return 0.0
    bends = np.abs(np.diff(track.points, 2, axis=0))
    return float(np.percentile(bends, 30)) / (0.385 * math.sqrt(6))


class Trajectory:
    """A track at an even rate where it has rows, so that work follows the rows, not the clock."""

    def __init__(self, track: Track) -> None:
        gaps_s = np.diff(track.times_s)
        usual_gap_s = float(np.median(gaps_s)) if len(gaps_s) else 0.0
        self.bridge_s = max(LONGEST_BRIDGE_S, min(2.5 * usual_gap_s, _LONGEST_SAMPLING_GAP_S))
        self._track = track
        frames = np.rint(track.times_s * FRAMES_PER_S).astype(int)
        bridged = np.flatnonzero((gaps_s <= self.bridge_s) & (np.diff(frames) > 1))
        between = [np.arange(frames[n] + 1, frames[n + 1]) for n in bridged]
        self.times_s = np.unique(np.concatenate([frames, *between])) / FRAMES_PER_S
        self.points = interpolated(self.times_s, track.times_s, track.points)
        for first, end in self.pieces():
            padded = np.pad(self.points[first:end], ((_MEDIAN_FRAMES // 2,) * 2, (0, 0)), "edge")
            self.points[first:end] = np.median(
                sliding_window_view(padded, _MEDIAN_FRAMES, 0), axis=-1
            )

    @cached_property
    def noise(self) -> float:
        return noise_of(self._track)

    def pieces(self) -> list[tuple[int, int]]:
        """The stretches of frames between gaps."""
        breaks = np.flatnonzero(np.diff(self.times_s) > 1.5 / FRAMES_PER_S) + 1
        return list(pairwise([0, *breaks.tolist(), len(self.times_s)]))

    def during(self, start_s: float, end_s: float) -> slice:
        return slice(*np.searchsorted(self.times_s, (start_s - 1e-6, end_s + 1e-6)))

    def at(self, times_s: Floats | Sequence[float]) -> Floats:
        """NaN where it was lost."""
        times_s = np.asarray(times_s)
        after = np.searchsorted(self.times_s, times_s).clip(0, len(self.times_s) - 1)
        off_s = np.abs(self.times_s[[after, np.maximum(after - 1, 0)]] - times_s).min(axis=0)
        points = interpolated(times_s, self.times_s, self.points)
        points[off_s > 2 / FRAMES_PER_S] = np.nan
        return points

    def is_seen_throughout(self, start_s: float, end_s: float) -> bool:
        seen_s = [start_s, *self.times_s[self.during(start_s, end_s)], end_s]
        return bool(np.diff(seen_s).max() <= self.bridge_s)


def stays_of(block: str, trajectory: Trajectory, unit: float) -> list[Stay]:
    """Pauses in a hand are among them. An object that is not reported has not moved."""
    times_s, points = trajectory.times_s, trajectory.points
    still = max(_STILL * unit, _STILL_SIGMAS * trajectory.noise)
    exact = max(_EXACT * unit, _EXACT_SIGMAS * trajectory.noise)
    pieces = set(trajectory.pieces())
    stays, first, total = [], 0, [0.0, 0.0, 0.0]
    for index, point in enumerate([*points.tolist(), [math.inf] * 3]):
        if index > first and math.dist(point, [part / (index - first) for part in total]) > still:
            is_long = times_s[index - 1] - times_s[first] >= _SHORTEST_STAY_S
            if is_long or first == 0 or index == len(points) or (first, index) in pieces:
                centre = np.median(points[first:index], axis=0)
                near = np.flatnonzero(np.linalg.norm(points[first:index] - centre, axis=1) <= exact)
                ends = first + (near[[0, -1]] if len(near) else np.array([0, index - 1 - first]))
                stays.append(Stay(block, tuple(centre.round(4).tolist()), *times_s[ends].tolist()))
            first, total = index, [0.0, 0.0, 0.0]
        total = [a + b for a, b in zip(total, point, strict=True)]
    return stays

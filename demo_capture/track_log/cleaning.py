"""Drop the rows in which a tracker has lost its target, or has jumped for a frame."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from demo_capture.track_log.log import Track
from demo_capture.track_log.stays import noise_of
from world_model.motion import runs

_FASTEST = 30
"""Block widths a second, from rest."""
_JUMP, _JUMP_SIGMAS = 0.25, 6
"""In block widths, unless the tracker's noise is more."""
_LONGEST_JUMP_S = 0.25
_NEIGHBOURS = 2


def cleaned(track: Track, unit: float) -> Track:
    return _without_jumps(_without_losses(track, unit), unit)


def _without_losses(track: Track, unit: float) -> Track:
    """While a marker is lost, trackers write 0,0,0 or repeat its last position. Then it jumps."""
    points = track.points
    is_kept = points.any(axis=1)
    for first, end in runs(~is_kept):
        beside = [points[n] for n in (first - 1, end) if 0 <= n < len(points)]
        is_kept[first:end] = all(np.linalg.norm(point) < unit for point in beside)
    times_s, points = track.times_s[is_kept], points[is_kept]
    steps, is_kept = np.linalg.norm(np.diff(points, axis=0), axis=1), np.ones(len(points), bool)
    for first, end in runs(steps == 0):
        if end < len(steps) and steps[end] > unit * max(
            1, _FASTEST * (times_s[end + 1] - times_s[end])
        ):
            is_kept[first + 1 : end + 1] = False
    return Track(times_s[is_kept], points[is_kept])


def _without_jumps(track: Track, unit: float) -> Track:
    """A Hampel filter. A row must also be further off than the motion around it could explain."""
    if len(track.points) <= 2 * _NEIGHBOURS:
        return track
    padded = np.pad(track.points, ((_NEIGHBOURS,) * 2, (0, 0)), "reflect")
    medians = np.median(sliding_window_view(padded, 2 * _NEIGHBOURS + 1, 0), axis=-1)
    off = np.linalg.norm(track.points - medians, axis=1)
    strides = np.linalg.norm(np.gradient(medians, axis=0), axis=1)
    least = max(_JUMP * unit, _JUMP_SIGMAS * noise_of(track))
    is_kept = (off <= np.maximum(least, strides)) | (
        np.gradient(track.times_s) > _LONGEST_JUMP_S / 2
    )
    return Track(track.times_s[is_kept], track.points[is_kept])

"""Paths and velocities from positions that come at uneven times, with noise and gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

LONGEST_BRIDGE_S = 0.45
"""The longest gap in a track that is interpolated."""

_SPANS_S = (0.075, 0.15, 0.225)
_MEDIAN_SPAN_S = 0.42


def velocities(times_s: Floats, path: Floats) -> Floats:
    """The mean velocity over 0.2 s around each frame; NaN where `path` is."""
    seen = ~np.isnan(path).any(axis=1)
    result = np.full(path.shape, np.nan)
    if seen.any():
        for axis, values in enumerate(path[seen].T):
            ahead, behind = (
                np.mean([np.interp(times_s + s, times_s[seen], values) for s in shifts], axis=0)
                for shifts in np.outer((0.5, -0.5), _SPANS_S)
            )
            result[seen, axis] = (ahead - behind)[seen] / np.mean(_SPANS_S)
    return result


def speeds(times_s: Floats, path: Floats) -> Floats:
    return np.asarray(np.linalg.norm(velocities(times_s, path), axis=1))


def without_jumps(times_s: Floats, path: Floats) -> Floats:
    """A running median: it drops a tracker's brief jumps, and leaves a stroke's timing as it was.

    Neighbours count in pairs, one before and one after, so that no gap drags a position along.
    """
    frames = np.arange(len(path))
    neighbours = [path]
    for shift in range(1, (len(path) + 1) // 2):
        before, after = np.maximum(frames - shift, 0), np.minimum(frames + shift, frames[-1])
        close = (after - before == 2 * shift) & (times_s[after] - times_s[before] <= _MEDIAN_SPAN_S)
        if not close.any():
            break
        pair = np.array([path[before], path[after]])
        pair[:, ~close | np.isnan(pair).any(axis=(0, 2))] = np.nan
        neighbours.extend(pair)
    seen = ~np.isnan(path).any(axis=1)
    result = path.copy()
    result[seen] = np.nanmedian(np.array(neighbours)[:, seen], axis=0)
    return result


def interpolated(times_s: Floats, known_s: Floats, points: Floats) -> Floats:
    return np.transpose([np.interp(times_s, known_s, axis) for axis in points.T])


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The first index of each stretch of true values, and the index after its last."""
    edges = np.flatnonzero(np.diff(np.concatenate([[False], flags, [False]]))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))

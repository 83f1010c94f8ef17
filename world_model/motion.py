"""Velocities from positions that come at uneven times, with noise and gaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

_SPANS_S = (0.075, 0.15, 0.225)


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

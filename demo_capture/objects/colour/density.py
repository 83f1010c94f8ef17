"""How common each colour is in some pixels: a smoothed histogram over cells of Lab space."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from demo_capture.images import Image
from demo_capture.objects.settings.colour import PaintSettings
from world_model.motion import Floats

_CELLS = (64, 64, 26)
_CHROMA_STEP, _LIGHTNESS_STEP = 3, 10
"""A cell's sides in levels. With them, the cells cover Lab space."""


def density(
    colours: Image, gains: Sequence[float], settings: PaintSettings, weights: Floats | None = None
) -> Floats:
    """A share for each cell. `gains` add the same colours as they look in shade and in light."""
    stride = len(colours) // settings.most_samples + 1
    colours = colours[::stride]
    counts = np.zeros(np.prod(_CELLS))
    for gain in gains if len(colours) else ():
        lit = np.clip(colours * np.float32(gain), 0, 255).astype(np.uint8)
        some = None if weights is None else weights[::stride]
        counts += np.bincount(cells(lit), some, len(counts))
    grid = counts.reshape(_CELLS).astype(np.float32)
    smooth = cv2.GaussianBlur(grid, (settings.kernel_cells,) * 2, settings.hue_blur_cells)
    smooth = smooth @ _blur(settings.lightness_blur_cells)
    return np.asarray(smooth.ravel() / max(float(smooth.sum()), 1e-9))


def cells(colours: Image) -> NDArray[np.intp]:
    """The cell of each colour, in an array of colours of any shape."""
    if not colours.size:
        return np.zeros(colours.shape[:-1], np.intp)
    lab = cv2.cvtColor(colours.reshape(1, -1, 3), cv2.COLOR_BGR2Lab)[0].astype(np.intp)
    a, b = np.clip((lab[:, 1:] - 128) // _CHROMA_STEP + _CELLS[0] // 2, 0, _CELLS[0] - 1).T
    flat = (a * _CELLS[1] + b) * _CELLS[2] + lab[:, 0] // _LIGHTNESS_STEP
    return np.asarray(flat.reshape(colours.shape[:-1]))


def resemblance(one: Floats, other: Floats) -> float:
    """The Bhattacharyya coefficient: 1 for equal densities, 0 for ones that share no colour."""
    return float(np.sqrt(one * other).sum())


@cache
def _blur(deviation: float) -> Floats:
    levels = np.arange(_CELLS[2], dtype=np.float32)
    return np.asarray(np.exp(-((levels[:, None] - levels) ** 2) / (2 * deviation**2)))

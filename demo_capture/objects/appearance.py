"""Cheap evidence from pixels: what has changed, what has an object's colours, what is in place.

The numbers here define features of the fitted models, so run `make judges` after changing any.
"""

import cv2
import numpy as np

from demo_capture.images import Image, Patch, reshaped
from world_model.motion import Floats

_WEIGHTS = np.array([0.35, 1, 1], np.float32)
"""Lightness counts less than the two axes of hue, because a shadow changes it alone."""
_DEEPEST_SHADE = 0.35
"""The share of the lightness that a shadow takes."""
_BINS = (8, 24, 24)
_RANGES = (0, 256, 56, 200, 56, 200)
_SAMPLE_STEP_PX, _MOST_SAMPLES = 3, 5000
_RIM_PX, _GROUND_PX, _GROUND_SIZES = 2, 5, 0.25
_CONTRAST_WEIGHTS, _CONTRAST_PERCENTILE = np.array([1, 1.5, 1.5], np.float32), 30
_FINE_BLUR_PX, _COARSE_BLUR_PX, _NOISE_LEVELS = 0.5, 2.5, 0.3
_TEMPLATE_PX, _TEMPLATE_MARGIN_CELLS, _TEMPLATE_BLUR_CELLS = 48, 1.5, 0.6
_TEMPLATE_WEIGHTS = np.array([0.7, 1.5, 1.5], np.float32)
_FAINT_EDGE = 20.0
"""A Sobel response of this size counts half: a step of about five levels of 255."""


def to_lab(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2Lab))


def colour_distance(one: Image, other: Image) -> Floats:
    """Between Lab colours, in levels."""
    return np.asarray(np.abs(one.astype(np.float32) - other) @ _WEIGHTS)


def difference(lab: Image, other: Image, slack_px: int, levels: float) -> Floats:
    """For each pixel: 1 if it is like none nearby in the other, and 0.5 if shade explains that."""
    kernel = np.ones((2 * slack_px + 1,) * 2, np.uint8)
    under = cv2.subtract(cv2.erode(other, kernel), lab)
    over = cv2.subtract(lab, cv2.dilate(other, kernel))
    lightness, *hues = cv2.split(cv2.max(under, over))
    hue = cv2.add(*hues)
    is_changed = cv2.addWeighted(lightness, float(_WEIGHTS[0]), hue, 1, 0) > levels
    brighter = cv2.max(lab[..., 0], other[..., 0])
    is_shade = (hue <= levels) & (lightness < cv2.multiply(brighter, (_DEEPEST_SHADE,)))
    return np.asarray(is_changed * (1 - np.float32(0.5) * is_shade))


def histogram(lab: Image, patch: Patch | None = None) -> Floats:
    """The share of each colour, spread over its neighbours so that a change of light is no jump."""
    step = _SAMPLE_STEP_PX
    pixels = lab[::step, ::step].reshape(-1, 3) if patch is None else patch.pixels(lab)
    bins = _bins(pixels[:: 1 + len(pixels) // _MOST_SAMPLES])
    counts = np.bincount(bins, minlength=np.prod(_BINS)).reshape(_BINS).astype(np.float32)
    for axis in range(3):
        along = counts.swapaxes(0, axis)
        own = along / 2
        along[1:] += own[:-1]
        along[:-1] += own[1:]
    return np.asarray(counts.ravel() / max(counts.sum(), 1))


def ground(lab: Image, patch: Patch) -> Floats:
    """The colours around the lower half of a patch."""
    ring = patch.surroundings(lab.shape, _RIM_PX, _GROUND_PX + _GROUND_SIZES * patch.size)
    rows = np.arange(ring.top, ring.bottom)[:, None]
    return histogram(lab, Patch(ring.left, ring.top, ring.mask & (rows > patch.centre[1])))


def alike(one: Floats, other: Floats) -> float:
    """The Bhattacharyya coefficient of two histograms: 1 for the same, 0 for none in common."""
    return float(np.sqrt(one * other).sum())


def back_projection(lab: Image, own: Floats, others: Floats) -> Floats:
    """For each pixel, the probability that its colour is from `own`."""
    return np.asarray((own / (own + others + 1e-5))[_bins(lab)])


def outline_contrast(lab: Image, patch: Patch) -> tuple[float, float]:
    """The gradient that most of its outline reaches, and how much of that a blur takes away.

    The first is in levels a pixel. The second is a ratio: near 1 for a shadow, 3 for a crisp edge.
    """
    region = patch.grown(6)
    crop = cv2.getRectSubPix(lab, region.mask.T.shape, np.subtract(region.centre, 0.5))
    inside = region.overlap(patch)
    rows, columns = np.nonzero(inside & ~reshaped(inside, cv2.MORPH_ERODE, 1))
    x, y = columns + region.left, rows + region.top
    in_view = (np.minimum(x, y) > 3) & (x < lab.shape[1] - 4) & (y < lab.shape[0] - 4)
    if not in_view.any():
        return 0.0, 0.0

    def gradients(blur_px: float) -> Floats:
        smooth = cv2.GaussianBlur(crop * _CONTRAST_WEIGHTS, (0, 0), blur_px)
        squares = cv2.Sobel(smooth, -1, 1, 0) ** 2 + cv2.Sobel(smooth, -1, 0, 1) ** 2
        nearby = cv2.dilate(np.sqrt(squares.sum(axis=2)) / 8, np.ones((5, 5), np.uint8))
        return np.asarray(nearby[rows[in_view], columns[in_view]])

    fine, coarse = gradients(_FINE_BLUR_PX), gradients(_COARSE_BLUR_PX) + _NOISE_LEVELS
    return float(np.percentile(fine, _CONTRAST_PERCENTILE)), float(np.median(fine / coarse))


class Template:
    """An object's edges at its place. Shadows leave them alone, and what hides half takes half."""

    def __init__(self, lab: Image, patch: Patch) -> None:
        self._shrink = max(1.0, max(patch.width, patch.height) / _TEMPLATE_PX)
        self._region = patch.grown(_TEMPLATE_MARGIN_CELLS * self._shrink)
        self._size = tuple(max(3, round(side / self._shrink)) for side in self._region.mask.T.shape)
        self._edges = self._edges_in(lab, 0)

    def match(self, lab: Image, slack: int = 1) -> float:
        """The share of the edges that are found, if it may have shifted by `slack` cells."""
        mask = cv2.resize(
            self._region.mask.astype(np.float32), self._size, None, 0, 0, cv2.INTER_AREA
        )
        own = self._edges * mask[..., None]
        around = np.lib.stride_tricks.sliding_window_view(  # type: ignore[call-overload]
            self._edges_in(lab, slack), own.shape[:2], axis=(0, 1)
        )
        scores = np.einsum("yxcij,ijc->yx", around, own) / max((own * self._edges).sum(), 1e-3)
        return min(1.0, float(scores.max()))

    def _edges_in(self, lab: Image, slack: int) -> Floats:
        region, cells = self._region, [side + 2 * (slack + 1) for side in self._size]
        size = [round(cells[n] * region.mask.shape[1 - n] / self._size[n]) for n in (0, 1)]
        crop = cv2.getRectSubPix(lab, size, np.subtract(region.centre, 0.5))
        small = cv2.resize(crop, cells, interpolation=cv2.INTER_AREA).astype(np.float32)
        small = cv2.GaussianBlur(small, (3, 3), _TEMPLATE_BLUR_CELLS) * _TEMPLATE_WEIGHTS
        edges = np.dstack([cv2.Sobel(small, -1, 1, 0), cv2.Sobel(small, -1, 0, 1)])[1:-1, 1:-1]
        return np.asarray(edges / np.sqrt((edges**2).sum(2, keepdims=True) + _FAINT_EDGE**2))


def _bins(lab: Image) -> Floats:
    if not lab.size:  # Such as the ground of a thing at the picture's edge. OpenCV would give None.
        return np.zeros(lab.shape[:-1], int)
    return np.asarray(cv2.LUT(lab.reshape(-1, 1, 3), _BIN_OF).sum(2).reshape(lab.shape[:-1]))


def _bin_table() -> Floats:
    lows, highs = np.reshape(_RANGES, (3, 2)).T
    shares = (np.arange(256)[:, None] - lows) / (highs - lows)
    bins = np.clip(shares * _BINS, 0, np.subtract(_BINS, 1)).astype(np.int32)
    return np.asarray((bins * (_BINS[1] * _BINS[2], _BINS[2], 1)).astype(np.int32)[None])


_BIN_OF = _bin_table()

"""Find what may be blocks in one picture: compact regions of one colour that stand out."""

import cv2
import numpy as np

from demo_capture.colour_density import cells, density
from demo_capture.images import Floats, Image, Mask, Patch, blobs, reshaped

MAX_PROPOSALS = 24
_SIDE_RANGE = (0.015, 0.3)
"""Of the picture's longer side."""
_SAME_PAINT = 11.0
_LEAST_CONTRAST = 13.0


def propose_blocks(image: Image, skin: Floats, hands: Mask) -> list[Patch]:
    """Those that stand out most come first. Some will turn out to be no blocks."""
    paint = _paint(image)
    regions = _merged(_oversegmented(paint), paint)
    least, most = ((share * max(image.shape)) ** 2 for share in _SIDE_RANGE)
    skin_like = (skin > skin.max() * 0.02)[cells(image)]
    arms = _arms(skin_like, hands)
    areas = np.bincount(regions.ravel())
    found = []
    for region in np.flatnonzero((areas >= least) & (areas <= most)):
        whole = Patch.around(regions == region)
        opened = reshaped(np.pad(whole.mask, 2), cv2.MORPH_OPEN, 2)
        for patch in blobs(opened, least, whole.left - 2, whole.top - 2):
            contrast = _contrast(patch, paint)
            of_a_hand = patch.pixels(arms).mean() > 0.5
            if contrast > _LEAST_CONTRAST and _block_like(patch, image) and not of_a_hand:
                found.append((contrast, patch))
    found.sort(key=lambda candidate: -candidate[0])
    return [patch for _, patch in found[:MAX_PROPOSALS]]


def stands_out(image: Image, patch: Patch) -> float:
    """How far its colour is from most of what surrounds it. A shadow scores about 10."""
    return _contrast(patch, _paint(image))


def ground_colour(image: Image, patch: Patch) -> Floats:
    """What lies around its foot, in a form that shade changes little."""
    ring = patch.surroundings(image.shape, 0.2 * patch.size, 0.8 * patch.size)
    lower = np.nonzero(ring.mask)[0] + ring.top > patch.centre[1]
    around = ring.pixels(image)
    return np.asarray(np.median(_paint(around[lower][None] if lower.any() else around[None]), (0, 1)))


def _paint(image: Image) -> Floats:
    """Colour with most of the shading taken out, so that a block's faces look alike."""
    lab = cv2.cvtColor(cv2.GaussianBlur(image, (3, 3), 0), cv2.COLOR_BGR2Lab).astype(np.float32)
    # In Lab, chroma falls with light in proportion to L + 16, which is 41 on OpenCV's scale.
    light = lab[..., :1] + 41
    return np.dstack([22 * np.log(light), (lab[..., 1:] - 128) * 180 / (light + 20)])


def _oversegmented(paint: Floats) -> np.typing.NDArray[np.int32]:
    segmenter = cv2.ximgproc.segmentation.createGraphSegmentation(0.5, 25, 20)
    return np.asarray(segmenter.processImage(paint))


def _merged(regions: np.typing.NDArray[np.int32], paint: Floats) -> np.typing.NDArray[np.int32]:
    """Join neighbouring regions of like paint, the likest first."""
    areas = np.bincount(regions.ravel()).astype(float)
    means = np.stack([np.bincount(regions.ravel(), p.ravel()) for p in cv2.split(paint)], axis=1)
    means /= areas[:, None]
    borders = [(regions[:, 1:], regions[:, :-1]), (regions[1:], regions[:-1])]
    pairs = np.concatenate([np.stack([a[a != b], b[a != b]], axis=1) for a, b in borders])
    pairs = np.unique(np.sort(pairs, axis=1), axis=0)
    owner = np.arange(len(areas), dtype=np.int32)
    for pair in pairs[np.argsort(_difference(means[pairs[:, 0]], means[pairs[:, 1]]))]:
        one, other = owner[pair]
        if one != other and _difference(means[one], means[other]) < _SAME_PAINT:
            means[one] = np.average(means[[one, other]], axis=0, weights=areas[[one, other]])
            areas[one] += areas[other]
            owner[owner == other] = one
    return np.asarray(owner[regions])


def _difference(one: Floats, other: Floats) -> Floats:
    """Between paints. Vivid ones vary more, from gloss and from light cast by their neighbours."""
    chroma = np.minimum(np.hypot(one[..., 1], one[..., 2]), np.hypot(other[..., 1], other[..., 2]))
    return np.asarray(np.linalg.norm(one - other, axis=-1) / (1 + chroma / 50))


def _contrast(patch: Patch, paint: Floats) -> float:
    ring = patch.surroundings(paint.shape, 3, 3 + 0.25 * patch.size)
    offsets = ring.pixels(paint) - np.median(patch.pixels(paint), axis=0)
    return float(np.quantile(np.linalg.norm(offsets, axis=1), 0.3))


def _block_like(patch: Patch, image: Image) -> bool:
    height, width = image.shape[:2]
    cut_off = patch.left < 3 or patch.top < 3 or patch.right > width - 3
    cut_off |= patch.bottom > height - 3 and patch.width > 2 * patch.height
    sides = cv2.minAreaRect(cv2.findNonZero(patch.mask.view(np.uint8)))[1]
    return not cut_off and patch.solidity > 0.7 and max(sides) < 5 * min(sides)


def _arms(skin_like: Mask, hands: Mask) -> Mask:
    """The skin on and next to the hands that were found."""
    return np.asarray(skin_like & reshaped(hands, cv2.MORPH_DILATE, 8))


def skin_density(colours: Image) -> Floats:
    return density(colours, gains=(0.8, 1, 1.15))

"""Find what may be blocks in one picture: compact regions of one colour that stand out."""

from collections.abc import Sequence

import cv2
import numpy as np

from demo_capture.images import Image, Mask, Patch, blobs, reshaped
from demo_capture.objects.colour.density import cells
from demo_capture.objects.settings import Settings
from world_model.motion import Floats

MAX_PROPOSALS = 24


def propose_blocks(image: Image, skin: Floats, hands: Mask, settings: Settings) -> list[Patch]:
    """Those that stand out most come first. Some will turn out to be no blocks."""
    paint = _paint(image)
    regions = _merged(_oversegmented(paint), paint, settings.same_paint_levels)
    least, most = ((share * max(image.shape)) ** 2 for share in settings.block_side_shares)
    skin_like = (skin > skin.max() * 0.02)[cells(image)]
    near_hands = reshaped(hands, cv2.MORPH_DILATE, 8)
    areas = np.bincount(regions.ravel())
    found = []
    for region in np.flatnonzero((areas >= least) & (areas <= most)):
        whole = Patch.around(regions == region)
        opened = reshaped(np.pad(whole.mask, 2), cv2.MORPH_OPEN, 2)
        for patch in blobs(opened, least, whole.left - 2, whole.top - 2):
            contrast = _contrast(patch, paint)
            # The creases between fingers stand out too, but less than a block in a hand does.
            of_a_hand = patch.pixels(skin_like & near_hands).mean() > 0.5 or (
                patch.pixels(near_hands).mean() > 0.5 and contrast < settings.plain_contrast_levels
            )
            if (
                contrast > settings.least_contrast_levels
                and _block_like(patch, image)
                and not of_a_hand
            ):
                found.append((contrast, patch))
    found.sort(key=lambda candidate: -candidate[0])
    patches = [patch for _, patch in found]
    return [p for p in patches if not any(_marks(p, other) for other in patches)][:MAX_PROPOSALS]


def overlooked_twins(labels: Image, found: Sequence[Patch], colours: Sequence[int]) -> list[Patch]:
    """Blobs with the colour and size of a block that was found, against a poorer background."""
    free = np.ones(labels.shape, np.bool_)
    for patch in found:
        patch.paint(free, False)
    twins = []
    for colour in set(colours):
        area = max(patch.area for patch, c in zip(found, colours, strict=True) if c == colour)
        rest = reshaped(free & (labels == colour), cv2.MORPH_OPEN, area**0.5 / 8)
        twins += [b for b in blobs(rest, area / 3) if b.area < 2 * area and b.solidity > 0.88]
    return [twin for twin in twins if _block_like(twin, labels)]


def contrast_with_ground(image: Image, patches: Sequence[Patch]) -> list[float]:
    """How far each one's colour is from most of what surrounds it. A shadow scores about 10."""
    paint = _paint(image)
    return [_contrast(patch, paint) for patch in patches]


def paint_change(then: Image, now: Image, patch: Patch) -> float:
    before, after = (_paint(image[patch.window()])[patch.mask] for image in (then, now))
    return float(np.median(np.linalg.norm(after - before, axis=1)))


def ground_colour(image: Image, patch: Patch) -> Floats:
    """What lies around its foot, in a form that shade changes little."""
    ring = patch.surroundings(image.shape, 0.2 * patch.size, 0.8 * patch.size)
    lower = np.nonzero(ring.mask)[0] + ring.top > patch.centre[1]
    around = ring.pixels(image)
    return np.asarray(
        np.median(_paint(around[lower][None] if lower.any() else around[None]), (0, 1))
    )


def _paint(image: Image) -> Floats:
    """Colour with most of the shading taken out, so that a block's faces look alike."""
    lab = cv2.cvtColor(cv2.GaussianBlur(image, (3, 3), 0), cv2.COLOR_BGR2Lab).astype(np.float32)
    # In Lab, chroma falls with light in proportion to L + 16, which is 41 on OpenCV's scale.
    light = lab[..., :1] + 41
    return np.dstack([22 * np.log(light), (lab[..., 1:] - 128) * 180 / (light + 20)])


def _oversegmented(paint: Floats) -> np.typing.NDArray[np.int32]:
    segmenter = cv2.ximgproc.segmentation.createGraphSegmentation(0.5, 25, 20)
    return np.asarray(segmenter.processImage(paint))


def _merged(
    regions: np.typing.NDArray[np.int32], paint: Floats, same_levels: float
) -> np.typing.NDArray[np.int32]:
    """Join neighbouring regions of like paint, the likest first."""
    areas = np.bincount(regions.ravel()).astype(float)
    means = np.stack([np.bincount(regions.ravel(), p.ravel()) for p in cv2.split(paint)], axis=1)
    means = means / areas[:, None]
    borders = [(regions[:, 1:], regions[:, :-1]), (regions[1:], regions[:-1])]
    pairs = np.concatenate([np.stack([a[a != b], b[a != b]], axis=1) for a, b in borders])
    pairs = np.unique(np.sort(pairs, axis=1), axis=0)
    owner = np.arange(len(areas), dtype=np.int32)
    for pair in pairs[np.argsort(_difference(means[pairs[:, 0]], means[pairs[:, 1]]))]:
        one, other = owner[pair]
        if one != other and _difference(means[one], means[other]) < same_levels:
            means[one] = np.average(means[[one, other]], axis=0, weights=areas[[one, other]])
            areas[one] += areas[other]
            owner[owner == other] = one
    return np.asarray(owner[regions])


def _difference(one: Floats, other: Floats) -> Floats:
    """Between paints. Gloss and shade move a vivid one's lightness and chroma, not its hue."""
    chromas = [np.hypot(paint[..., 1], paint[..., 2]) for paint in (one, other)]
    vividness = np.minimum(*chromas) / 30
    shading = (one[..., 0] - other[..., 0]) ** 2 + (chromas[0] - chromas[1]) ** 2
    hue = np.maximum(((one - other) ** 2).sum(axis=-1) - shading, 0)
    return np.asarray(np.sqrt(shading / (1 + 2 * vividness) ** 2 + hue / (1 + vividness / 2) ** 2))


def _contrast(patch: Patch, paint: Floats) -> float:
    ring = patch.surroundings(paint.shape, 3, 3 + 0.25 * patch.size)
    offsets = ring.pixels(paint) - np.median(patch.pixels(paint), axis=0)
    return float(np.quantile(np.linalg.norm(offsets, axis=1), 0.3))


def _block_like(patch: Patch, image: Image) -> bool:
    height, width = image.shape[:2]
    cut_off = patch.left < 3 or patch.top < 3 or patch.right > width - 3
    cut_off |= patch.bottom > height - 3 and patch.width > 2 * patch.height
    sides = cv2.minAreaRect(cv2.findNonZero(patch.mask.view(np.uint8)))[1]
    return not cut_off and patch.solidity > 0.62 and max(sides) < 5 * min(sides)


def _marks(small: Patch, large: Patch) -> bool:
    """Whether `small` is a stud, a glint or a print on `large`."""
    return bool(small.area < large.area / 4 and large.distances_to(np.array(small.centre)) == 0)

"""Find what may be blocks in one picture: compact regions of one colour that stand out."""

from collections.abc import Sequence

import cv2
import numpy as np

from demo_capture.images import Image, Mask, Patch, blobs, reshaped
from demo_capture.objects.colour.density import cells
from demo_capture.objects.settings.colour import BlockSettings
from world_model.motion import Floats

_LAB_OFFSET = 41
"""In Lab, chroma falls with light in proportion to L + 16, which is this on OpenCV's scale."""
_LIGHTNESS_SCALE, _CHROMA_SCALE, _DARK_OFFSET = 22, 180, 20
"""They define a paint's levels, in which the settings for blocks are given."""


def propose_blocks(image: Image, skin: Floats, hands: Mask, settings: BlockSettings) -> list[Patch]:
    """Those that stand out most come first. Some will turn out to be no blocks."""
    paint = _paint(image)
    cutter = cv2.ximgproc.segmentation.createGraphSegmentation(*settings.graph_cut)
    regions = _merged(np.asarray(cutter.processImage(paint)), paint, settings)
    least, most = ((share * max(image.shape)) ** 2 for share in settings.side_shares)
    skin_like = (skin > skin.max() * settings.least_skin_share)[cells(image)]
    near_hands = reshaped(hands, cv2.MORPH_DILATE, settings.hand_margin_px)
    areas, thread_px = np.bincount(regions.ravel()), settings.thread_px
    found = []
    for region in np.flatnonzero((areas >= least) & (areas <= most)):
        whole = Patch.around(regions == region)
        opened = reshaped(np.pad(whole.mask, thread_px), cv2.MORPH_OPEN, thread_px)
        for patch in blobs(opened, least, whole.left - thread_px, whole.top - thread_px):
            contrast = _contrast(patch, paint, settings)
            # The creases between fingers stand out too, but less than a block in a hand does.
            of_a_hand = patch.pixels(skin_like & near_hands).mean() > 0.5 or (
                patch.pixels(near_hands).mean() > 0.5 and contrast < settings.plain_contrast_levels
            )
            if (
                contrast > settings.least_contrast_levels
                and _block_like(patch, image, settings)
                and not of_a_hand
            ):
                found.append((contrast, patch))
    found.sort(key=lambda candidate: -candidate[0])
    patches = [patch for _, patch in found]
    wholes = [p for p in patches if not any(_marks(p, other, settings) for other in patches)]
    return wholes[: settings.most_proposals]


def overlooked_twins(
    labels: Image, found: Sequence[Patch], colours: Sequence[int], settings: BlockSettings
) -> list[Patch]:
    """Blobs with the colour and size of a block that was found, against a poorer background."""
    free = np.ones(labels.shape, np.bool_)
    for patch in found:
        patch.paint(free, False)
    twins, (least, most) = [], settings.twin_areas
    for colour in set(colours):
        area = max(patch.area for patch, c in zip(found, colours, strict=True) if c == colour)
        thread_px = area**0.5 * settings.twin_thread_sizes
        rest = reshaped(free & (labels == colour), cv2.MORPH_OPEN, thread_px)
        twins += [blob for blob in blobs(rest, least * area) if blob.area < most * area]
    solid = (twin for twin in twins if twin.solidity > settings.twin_solidity)
    return [twin for twin in solid if _block_like(twin, labels, settings)]


def contrast_with_ground(
    image: Image, patches: Sequence[Patch], settings: BlockSettings
) -> list[float]:
    """How far each one's colour is from most of what surrounds it. A shadow scores about 10."""
    paint = _paint(image)
    return [_contrast(patch, paint, settings) for patch in patches]


def paint_change(then: Image, now: Image, patch: Patch) -> float:
    before, after = (_paint(image[patch.window()])[patch.mask] for image in (then, now))
    return float(np.median(np.linalg.norm(after - before, axis=1)))


def ground_colour(image: Image, patch: Patch, settings: BlockSettings) -> Floats:
    """What lies around its foot, in a form that shade changes little."""
    ring = patch.surroundings(image.shape, *np.multiply(settings.ground_ring_sizes, patch.size))
    lower = np.nonzero(ring.mask)[0] + ring.top > patch.centre[1]
    around = ring.pixels(image)
    return np.asarray(
        np.median(_paint(around[lower][None] if lower.any() else around[None]), (0, 1))
    )


def _paint(image: Image) -> Floats:
    """Colour with most of the shading taken out, so that a block's faces look alike."""
    lab = cv2.cvtColor(cv2.GaussianBlur(image, (3, 3), 0), cv2.COLOR_BGR2Lab).astype(np.float32)
    light = lab[..., :1] + _LAB_OFFSET
    chroma = (lab[..., 1:] - 128) * _CHROMA_SCALE / (light + _DARK_OFFSET)
    return np.dstack([_LIGHTNESS_SCALE * np.log(light), chroma])


def _merged(
    regions: np.typing.NDArray[np.int32], paint: Floats, settings: BlockSettings
) -> np.typing.NDArray[np.int32]:
    """Join neighbouring regions of like paint, the likest first."""
    areas = np.bincount(regions.ravel()).astype(float)
    means = np.stack([np.bincount(regions.ravel(), p.ravel()) for p in cv2.split(paint)], axis=1)
    means = means / areas[:, None]
    borders = [(regions[:, 1:], regions[:, :-1]), (regions[1:], regions[:-1])]
    pairs = np.concatenate([np.stack([a[a != b], b[a != b]], axis=1) for a, b in borders])
    pairs = np.unique(np.sort(pairs, axis=1), axis=0)
    owner = np.arange(len(areas), dtype=np.int32)
    same_levels = settings.same_paint_levels
    for pair in pairs[np.argsort(_difference(means[pairs[:, 0]], means[pairs[:, 1]], settings))]:
        one, other = owner[pair]
        if one != other and _difference(means[one], means[other], settings) < same_levels:
            means[one] = np.average(means[[one, other]], axis=0, weights=areas[[one, other]])
            areas[one] += areas[other]
            owner[owner == other] = one
    return np.asarray(owner[regions])


def _difference(one: Floats, other: Floats, settings: BlockSettings) -> Floats:
    """Between paints. Gloss and shade move a vivid one's lightness and chroma, not its hue."""
    chromas = [np.hypot(paint[..., 1], paint[..., 2]) for paint in (one, other)]
    vividness = np.minimum(*chromas) / settings.vivid_levels
    shading = (one[..., 0] - other[..., 0]) ** 2 + (chromas[0] - chromas[1]) ** 2
    hue = np.maximum(((one - other) ** 2).sum(axis=-1) - shading, 0)
    of_shading, of_hue = (1 + ratio * vividness for ratio in settings.vivid_slack_ratios)
    return np.asarray(np.sqrt(shading / of_shading**2 + hue / of_hue**2))


def _contrast(patch: Patch, paint: Floats, settings: BlockSettings) -> float:
    gap_px = settings.ring_gap_px
    ring = patch.surroundings(paint.shape, gap_px, gap_px + settings.ring_sizes * patch.size)
    offsets = ring.pixels(paint) - np.median(patch.pixels(paint), axis=0)
    return float(np.quantile(np.linalg.norm(offsets, axis=1), settings.contrast_quantile))


def _block_like(patch: Patch, image: Image, settings: BlockSettings) -> bool:
    (height, width), edge_px = image.shape[:2], settings.picture_edge_px
    is_flat = patch.width > settings.cut_off_width_heights * patch.height
    cut_off = min(patch.left, patch.top, width - patch.right) < edge_px
    cut_off |= is_flat and height - patch.bottom < edge_px
    sides = cv2.minAreaRect(cv2.findNonZero(patch.mask.view(np.uint8)))[1]
    is_compact = max(sides) < settings.most_length_widths * min(sides)
    return not cut_off and is_compact and patch.solidity > settings.least_solidity


def _marks(small: Patch, large: Patch, settings: BlockSettings) -> bool:
    """Whether `small` is a stud, a glint or a print on `large`."""
    is_small = small.area < large.area * settings.mark_areas
    return bool(is_small and large.distances_to(np.array(small.centre)) == 0)

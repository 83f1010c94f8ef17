"""The regions of one picture that are whole objects, with no move to vouch for them."""

import math
from collections.abc import Sequence

import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike, ground, histogram, outline_contrast, to_lab
from demo_capture.objects.discovery import bare_table, contents, grounded, is_solid, whole_objects
from demo_capture.objects.masks import confirmed, distinct, propose, tiles_for, window_around
from demo_capture.objects.networks.models import Models
from demo_capture.objects.networks.sam import Proposal, Sam
from demo_capture.objects.regions import Region, Stay
from world_model.motion import Floats

_TILES = 8
_SMALL_PX = 90
_MOST_CLOSE_UPS = 30
_SMALLEST_SHARE, _WORKTOP_SHARE = 0.0005, 0.2
"""Of the picture's area."""
_MARK_QUALITY, _MARK_CONTRAST, _MARK_LIKENESS = 0.9, 9, 0.3
"""A stain or a shadow is fainter and more doubted than this, and more like the ground."""
_TABLE_CENTRE = (0.5, 0.58)


def whole_regions(models: Models, image: Image, hands: Sequence[Patch]) -> list[Region]:
    sam, lab, (height, width) = models.sam, to_lab(image), image.shape[:2]

    def interest(points: Floats) -> Floats:
        return np.asarray(1 / (0.15 + np.abs(points / (width, height) - _TABLE_CENTRE).max(axis=1)))

    embedding = sam.embed(image, (0, 0, width, height), tiles_for(width, height, _TILES))
    proposals = propose(sam, embedding, image, interest)
    table, is_hollow = bare_table(proposals, lab), models.classifier.hollow_test(image)
    solid = [p for p in proposals if _may_be_object(p, lab, hands)]
    solid = list(filter(grounded(solid, table.hull).__contains__, solid))
    small = [
        p.patch for p in whole_objects(solid, lab, lambda _: False) if p.patch.size < _SMALL_PX
    ]
    closer = [p for patch in small[:_MOST_CLOSE_UPS] for p in _close_up(sam, image, patch)]
    solid = distinct([*solid, *(p for p in closer if _may_be_object(p, lab, hands))])
    wholes = whole_objects(solid, lab, is_hollow)
    inside = [part for whole in wholes for part in contents(whole, solid, lab, is_hollow)]
    return [
        Region(
            [Stay(p.patch, 0)], p.quality, is_grounded=_has_table_around(p.patch, table, lab.shape)
        )
        for p in (*wholes, *inside)
    ]


def _may_be_object(proposal: Proposal, lab: Image, hands: Sequence[Patch]) -> bool:
    patch = proposal.patch
    if not _SMALLEST_SHARE < patch.hull.area / math.prod(lab.shape[:2]) < _WORKTOP_SHARE:
        return False
    is_hand = any(max(hand.share_in(patch), patch.share_in(hand)) > 0.4 for hand in hands)
    is_mark = (
        proposal.quality < _MARK_QUALITY
        and outline_contrast(lab, patch)[0] < _MARK_CONTRAST
        and alike(histogram(lab, patch), ground(lab, patch)) > _MARK_LIKENESS
    )
    return not (is_hand or is_mark) and is_solid(patch, lab)


def _close_up(sam: Sam, image: Image, patch: Patch) -> list[Proposal]:
    """A small thing has too few cells in the whole picture's embedding for a true outline."""
    window = Patch.of_box(window_around(patch, patch.centre, image.shape), image.shape)
    embedding = sam.embed(image, window.box, (1, 1))
    column = [(patch.centre[0], patch.top + share * patch.height) for share in (0.15, 0.5, 0.85)]
    found = confirmed(
        sam, embedding, sam.at_points(embedding, np.array([patch.innermost, *column]))
    )
    return [p for p in found if p.patch.grown(2).share_in(window) == 1]


def _has_table_around(patch: Patch, table: Patch, shape: tuple[int, ...]) -> bool:
    ring = patch.hull.surroundings(shape, 3, 7 + patch.size / 4)
    rows = np.arange(ring.top, ring.bottom)[:, None]
    below = Patch(ring.left, ring.top, ring.mask & (rows > patch.top + 0.7 * patch.height))
    return below.share_in(table) > 0.35

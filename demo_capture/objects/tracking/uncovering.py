"""Outline in full what an object stood on, once the object has gone."""

from collections.abc import Iterable, Iterator

import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike, ground, histogram
from demo_capture.objects.discovery import is_solid
from demo_capture.objects.masks import sound, window_around
from demo_capture.objects.networks.sam import Sam
from demo_capture.objects.regions import Region, Stay
from demo_capture.objects.relations import footing
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.trails import Carry
from world_model.tracks import Box

_POINT_HEIGHTS = (0.5, 0.8, 1.1)
"""Down from the object's top, in its heights: where its support most likely shows."""
_LEAST_QUALITY = 0.7
_PART = 0.7
_GROUND_LIKE = 0.7
_UNCHANGED = 0.3
_NEW_SUPPORT_AREAS = (0.5, 6)


def uncover(sam: Sam, clip: Clip, carry: Carry, things: list[Region]) -> None:
    """A support that was too well hidden to have a region is added to `things`."""
    upper, index = carry.origin.patch, carry.emptied
    others = [region for region in things if region is not carry.region]
    window = window_around(upper, upper.centre, clip.shape)
    embedding = sam.embed(clip.image(index), window, (1, 1))
    points = [(upper.centre[0], upper.top + share * upper.height) for share in _POINT_HEIGHTS]
    at_points = sound(sam.at_points(embedding, np.array(points)), _LEAST_QUALITY)
    boxed = [
        proposal
        for box in _boxes_reaching_up(upper, (region.stays[0].patch for region in others))
        for proposal in sound(sam.in_box(embedding, box), _LEAST_QUALITY)
    ]
    inner = Patch.of_box(np.add(window, (2, 2, -2, -2)).tolist(), clip.shape)
    resting = [stay for region in things if (stay := region.stay_at(index))]
    for proposal in sorted((*at_points, *boxed), key=lambda proposal: -proposal.patch.area):
        lower = proposal.patch
        has_a_newcomer = any(s.since > 0 and s.patch.share_in(lower) > 0.4 for s in resting)
        if lower.share_in(inner) < 1 or has_a_newcomer or not _bears(lower, upper, clip.lab(index)):
            continue
        parts = [r.stays[0] for r in others if r.stays[0].patch.share_in(lower) > _PART]
        rest = lower.without(upper.grown(2))
        if parts:
            own = max(parts, key=lambda stay: stay.patch.area)
            if rest.share_in(own.patch.grown(3)) > 0.6:
                own.uncovered = lower, index
                return
        elif (
            proposal in at_points  # A box is given a mask even where there is nothing.
            and rest.area
            and _NEW_SUPPORT_AREAS[0] < lower.area / upper.area < _NEW_SUPPORT_AREAS[1]
            and all(lower.share_in(stay.patch.hull) < 0.5 for stay in resting)
            and clip.changed_share(rest, 0, index) < _UNCHANGED
        ):
            things.append(Region([Stay(lower, 0, uncovered=(lower, index))], is_whole=True))
            return


def _boxes_reaching_up(upper: Patch, others: Iterable[Patch]) -> Iterator[Box]:
    """Of the things just below `upper`, each as tall as it may be without it."""
    for below in others:
        met = footing(upper, below)
        if met and met.clearance > 0 and below.width < 2 * upper.width:
            for top in (upper.top, upper.centre[1]):
                yield below.left, min(top, below.top), below.right, below.bottom


def _bears(lower: Patch, upper: Patch, bare: Image) -> bool:
    met = footing(upper, lower)
    if not (met and met.is_on and is_solid(lower, bare)):
        return False
    uncovered = Patch(upper.left, upper.top, upper.overlap(lower))
    return alike(histogram(bare, uncovered), ground(bare, lower)) < _GROUND_LIKE

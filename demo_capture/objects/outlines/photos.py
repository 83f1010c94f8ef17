"""Find the whole objects in a single picture, where no motion shows what is one."""

from collections.abc import Callable, Sequence

import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike, ground, histogram, outline_contrast, to_lab
from demo_capture.objects.networks.sam import Proposal
from demo_capture.objects.outlines.discovery import Picture, grounded
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.settings.outlines import PhotoSettings
from demo_capture.objects.things import Outline, Stay, Thing
from world_model.motion import Floats


def things_in_a_photo(
    outliner: Outliner, image: Image, hands: Sequence[Patch], is_hollow: Callable[[Patch], bool]
) -> list[Thing]:
    settings, size = outliner.settings.photos, image.shape[1::-1]
    picture = Picture(to_lab(image), outliner.settings)

    def interest(points: Floats) -> Floats:
        apart = np.abs(points / size - settings.table_centre_shares).max(axis=1)
        return np.asarray(1 / (settings.interest_reach_share + apart))

    proposals = outliner.everything(image, interest, settings.points)
    table = picture.table(proposals)
    solid = [p for p in proposals if _may_be_object(p, picture, hands)]
    on_table = grounded(solid, table.hull, solid, outliner.settings.discovery)
    solid = [proposal for proposal in solid if proposal in on_table]
    small = [p.patch for p in picture.whole_objects(solid) if p.patch.size < settings.small_px]
    closer = [p for patch in small[: settings.close_ups] for p in _close_up(outliner, image, patch)]
    solid = outliner.distinct([*solid, *(p for p in closer if _may_be_object(p, picture, hands))])
    wholes = picture.whole_objects(solid)
    inside = [
        part for whole in wholes for part in _contents(whole.patch, solid, picture, is_hollow)
    ]
    return [
        Thing(
            [Stay([Outline(p.patch)])],
            quality=p.quality,
            is_on_table=_has_table_around(p.patch, table, image.shape, settings),
        )
        for p in (*wholes, *inside)
    ]


def _may_be_object(proposal: Proposal, picture: Picture, hands: Sequence[Patch]) -> bool:
    patch, lab, settings = proposal.patch, picture.lab, picture.settings
    least, most = settings.photos.object_shares
    if not least < patch.hull.area / lab[..., 0].size < most:
        return False
    shares = (max(hand.share_in(patch), patch.share_in(hand)) for hand in hands)
    is_hand = max(shares, default=0) > settings.photos.hand_share
    is_a_stain = (
        proposal.quality < settings.photos.most_stain_quality
        and outline_contrast(lab, patch)[0] < settings.strong_edge_levels
        and alike(histogram(lab, patch), ground(lab, patch)) > settings.photos.stain_likeness
    )
    return not (is_hand or is_a_stain) and picture.is_solid(patch)


def _close_up(outliner: Outliner, image: Image, patch: Patch) -> list[Proposal]:
    """Outline a small thing again in a crop, since the whole picture's embedding is too coarse."""
    window = outliner.window_around(patch, image.shape)
    heights = outliner.settings.photos.close_up_point_heights
    column = [(patch.centre[0], patch.top + share * patch.height) for share in heights]
    embedding = outliner.sam.embed(image, window.box, (1, 1))
    found = outliner.confirmed(embedding, np.array([patch.innermost, *column]))
    return [p for p in found if p.patch.grown(outliner.settings.rim_px).share_in(window) == 1]


def _contents(
    outer: Patch,
    proposals: Sequence[Proposal],
    picture: Picture,
    is_hollow: Callable[[Patch], bool],
) -> list[Proposal]:
    """Objects in a bowl or on a plate that its outline has taken in."""
    settings = picture.settings.photos
    inside = [
        p
        for p in proposals
        if p.quality > settings.least_content_quality
        and settings.least_content_areas < p.patch.area / outer.area < settings.most_content_areas
        and p.patch.width < settings.most_content_widths * outer.width
        and p.patch.centre[1] < outer.top + settings.lowest_content_heights * outer.height
        and p.patch.share_in(outer) > picture.settings.nested_share
        and picture.likeness(p.patch, outer.without(p.patch)) < picture.settings.other_likeness
    ]
    return picture.whole_objects(inside) if inside and is_hollow(outer) else []


def _has_table_around(
    patch: Patch, table: Patch, shape: tuple[int, ...], settings: PhotoSettings
) -> bool:
    reach_px = settings.ring_px + patch.size * settings.ring_sizes
    ring = patch.hull.surroundings(shape, settings.ring_gap_px, reach_px)
    rows = np.arange(ring.top, ring.bottom)[:, None]
    is_low = rows > patch.top + settings.ring_top_heights * patch.height
    below = Patch(ring.left, ring.top, ring.mask & is_low)
    return below.share_in(table) > settings.ring_table_share

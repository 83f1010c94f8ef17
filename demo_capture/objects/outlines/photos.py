"""The regions of one picture that are whole objects, with no move to vouch for them."""

from collections.abc import Callable, Sequence

import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike, ground, histogram, outline_contrast, to_lab
from demo_capture.objects.networks.sam import Proposal
from demo_capture.objects.outlines.discovery import Picture, grounded
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.things import Outline, Stay, Thing
from world_model.motion import Floats

_TABLE_CENTRE = (0.5, 0.58)


def things_in_a_photo(
    outliner: Outliner, image: Image, hands: Sequence[Patch], is_hollow: Callable[[Patch], bool]
) -> list[Thing]:
    settings, size = outliner.settings, image.shape[1::-1]
    picture = Picture(to_lab(image), settings)

    def interest(points: Floats) -> Floats:
        return np.asarray(1 / (0.15 + np.abs(points / size - _TABLE_CENTRE).max(axis=1)))

    proposals = outliner.everything(image, interest, settings.photo_points)
    table = picture.table(proposals)
    solid = [p for p in proposals if _may_be_object(p, picture, hands)]
    solid = list(filter(grounded(solid, table.hull, solid).__contains__, solid))
    small = [p.patch for p in picture.whole_objects(solid) if p.patch.size < settings.small_px]
    closer = [
        p for patch in small[: settings.photo_close_ups] for p in _close_up(outliner, image, patch)
    ]
    solid = outliner.distinct([*solid, *(p for p in closer if _may_be_object(p, picture, hands))])
    wholes = picture.whole_objects(solid)
    inside = [
        part for whole in wholes for part in _contents(whole.patch, solid, picture, is_hollow)
    ]
    return [
        Thing(
            [Stay([Outline(p.patch)])],
            quality=p.quality,
            is_on_table=_has_table_around(p.patch, table, image.shape),
        )
        for p in (*wholes, *inside)
    ]


def _may_be_object(proposal: Proposal, picture: Picture, hands: Sequence[Patch]) -> bool:
    patch, lab, settings = proposal.patch, picture.lab, picture.settings
    least, most = settings.photo_object_shares
    if not least < patch.hull.area / lab[..., 0].size < most:
        return False
    is_hand = any(max(hand.share_in(patch), patch.share_in(hand)) > 0.4 for hand in hands)
    is_a_stain = (
        proposal.quality < 0.9
        and outline_contrast(lab, patch)[0] < settings.strong_edge_levels
        and alike(histogram(lab, patch), ground(lab, patch)) > 0.3
    )
    return not (is_hand or is_a_stain) and picture.is_solid(patch)


def _close_up(outliner: Outliner, image: Image, patch: Patch) -> list[Proposal]:
    """A small thing has too few cells in the whole picture's embedding for a true outline."""
    window = outliner.window_around(patch, image.shape)
    column = [(patch.centre[0], patch.top + share * patch.height) for share in (0.15, 0.5, 0.85)]
    embedding = outliner.sam.embed(image, window.box, (1, 1))
    found = outliner.confirmed(embedding, np.array([patch.innermost, *column]))
    return [p for p in found if p.patch.grown(2).share_in(window) == 1]


def _contents(
    outer: Patch,
    proposals: Sequence[Proposal],
    picture: Picture,
    is_hollow: Callable[[Patch], bool],
) -> list[Proposal]:
    """Objects in a bowl or on a plate that its outline has taken in."""
    inside = [
        p
        for p in proposals
        if p.quality > 0.8
        and 0.02 < p.patch.area / outer.area < 0.45
        and p.patch.width < 0.75 * outer.width
        and p.patch.centre[1] < outer.top + 0.7 * outer.height
        and p.patch.share_in(outer) > picture.settings.nested_share
        and picture.likeness(p.patch, outer.without(p.patch)) < picture.settings.other_likeness
    ]
    return picture.whole_objects(inside) if inside and is_hollow(outer) else []


def _has_table_around(patch: Patch, table: Patch, shape: tuple[int, ...]) -> bool:
    ring = patch.hull.surroundings(shape, 3, 7 + patch.size / 4)
    rows = np.arange(ring.top, ring.bottom)[:, None]
    below = Patch(ring.left, ring.top, ring.mask & (rows > patch.top + 0.7 * patch.height))
    return below.share_in(table) > 0.35

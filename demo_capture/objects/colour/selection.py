"""Decide which proposed regions are blocks: what moved, and what is like that."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from demo_capture.objects.colour.proposals import contrast_with_ground, ground_colour, paint_change
from demo_capture.objects.things import Stay, Thing
from demo_capture.objects.tracking.clip import Clip

_Leg = tuple[Stay, Stay]


def select_blocks(things: Sequence[Thing], clip: Clip) -> list[Thing]:
    """Those that are no blocks by this test stay in place, in case something is put on them."""
    settings = clip.settings.blocks
    legs = {t: [leg for leg in pairwise(t.stays) if _is_reached(leg, clip)] for t in things}
    # What is carried along with something larger is a part of it, or its shadow.
    parts = [
        thing
        for thing, own in legs.items()
        for other in things
        if own
        and thing.patch.area < other.patch.area
        and all(any(_are_together(mine, its, clip) for its in legs[other]) for mine in own)
    ]
    image, kept = clip.image(0), [thing for thing in things if thing not in parts]
    contrasts = dict(
        zip(things, contrast_with_ground(image, [t.patch for t in things], settings), strict=True)
    )
    grounds = {thing: ground_colour(image, thing.patch, settings) for thing in kept}

    def belongs(thing: Thing, model: Thing) -> bool:
        least = min(settings.plain_contrast_levels, settings.like_contrast_share * contrasts[model])
        return bool(
            1 / settings.like_sizes < thing.patch.size / model.patch.size < settings.like_sizes
            and contrasts[thing] > least
            and np.linalg.norm(grounds[thing] - grounds[model]) < settings.same_ground_levels
            and not any(thing.patch.adjoins(part.patch) for part in parts)
        )

    # Until something has moved, the region that stands out most is the model.
    models = [thing for thing in kept if legs[thing] and _has_really_left(thing, clip)]
    models = models or sorted(kept, key=contrasts.__getitem__)[-1:]
    for thing in kept:
        thing.is_bystander = thing in models or any(belongs(thing, model) for model in models)
        thing.is_on_table = thing.is_bystander or contrasts[thing] > settings.plain_contrast_levels
        if not thing.is_bystander:
            thing.stays = [Stay(thing.stays[0].outlines[:1])]
    return kept


def _is_reached(leg: _Leg, clip: Clip) -> bool:
    """Whether a hand came near both its ends, as far as one was seen. If not, it was a shadow."""
    settings = clip.settings.blocks
    first = clip.after(leg[0].until or 0, -settings.before_leaving_s)
    frames = range(first, clip.after(leg[1].since, settings.after_landing_s) + 1)
    nearer, farther = sorted(clip.gaps_spans(stay.patch, frames).min() for stay in leg)
    is_lost = not all(clip.hands[index] for index in frames)
    return bool(
        nearer < settings.blob_reach_spans and (is_lost or farther < settings.far_end_reach_spans)
    )


def _are_together(one: _Leg, other: _Leg, clip: Clip) -> bool:
    shifts = [np.subtract(new.patch.centre, old.patch.centre) for old, new in (one, other)]
    is_meanwhile = (one[0].until or 0) < other[1].since and (other[0].until or 0) < one[1].since
    most_px = clip.settings.blocks.alongside_spans * clip.hand_span
    return is_meanwhile and math.dist(*shifts) < most_px


def _has_really_left(thing: Thing, clip: Clip) -> bool:
    """A patch of wall seems to move when an arm hides it and shade turns another its colour."""
    settings = clip.settings.blocks
    first, second = clip.image(0), thing.stays[1]
    last = max(second.until or clip.last, second.since)
    frames = np.linspace(second.since, last, settings.frames_checked)
    return all(
        paint_change(first, image, patch) > settings.least_contrast_levels
        for image in map(clip.image, frames.astype(int).tolist())
        for patch in (thing.patch, second.patch)
    )

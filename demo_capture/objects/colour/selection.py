"""Decide which proposed regions are blocks: what moved, and what is like that."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from demo_capture.objects.colour.proposals import (
    PLAINLY_A_BLOCK,
    contrast_with_ground,
    ground_colour,
    paint_change,
)
from demo_capture.objects.things import Stay, Thing
from demo_capture.objects.tracking.clip import Clip

_SAME_GROUND_LEVELS, _LEAST_CHANGE_LEVELS = 12.0, 8.0
_WITHIN_REACH_SPANS, _ALONGSIDE_SPANS = 0.75, 0.45
_LIKE_SIZES = 2.0
_Leg = tuple[Stay, Stay]


def select_blocks(things: Sequence[Thing], clip: Clip) -> list[Thing]:
    """Those that are no blocks by this test stay in place, in case something is put on them."""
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
        zip(things, contrast_with_ground(image, [t.patch for t in things]), strict=True)
    )
    grounds = {thing: ground_colour(image, thing.patch) for thing in kept}

    def belongs(thing: Thing, model: Thing) -> bool:
        return bool(
            1 / _LIKE_SIZES < thing.patch.size / model.patch.size < _LIKE_SIZES
            and contrasts[thing] > min(PLAINLY_A_BLOCK, 0.8 * contrasts[model])
            and np.linalg.norm(grounds[thing] - grounds[model]) < _SAME_GROUND_LEVELS
            and not any(thing.patch.adjoins(part.patch) for part in parts)
        )

    # Until something has moved, the region that stands out most is the model.
    models = [thing for thing in kept if legs[thing] and _has_really_left(thing, clip)]
    models = models or sorted(kept, key=contrasts.__getitem__)[-1:]
    for thing in kept:
        thing.is_bystander = thing in models or any(belongs(thing, model) for model in models)
        thing.is_on_table = thing.is_bystander or contrasts[thing] > PLAINLY_A_BLOCK
        if not thing.is_bystander:
            thing.stays = [Stay(thing.stays[0].outlines[:1])]
    return kept


def _is_reached(leg: _Leg, clip: Clip) -> bool:
    """Whether a hand came near both its ends, as far as one was seen. If not, it was a shadow."""
    frames = range(clip.after(leg[0].until or 0, -1), clip.after(leg[1].since, 0.5) + 1)
    nearer, farther = sorted(clip.gaps_spans(stay.patch, frames).min() for stay in leg)
    is_lost = not all(clip.hands[index] for index in frames)
    return bool(nearer < _WITHIN_REACH_SPANS and (is_lost or farther < 2 * _WITHIN_REACH_SPANS))


def _are_together(one: _Leg, other: _Leg, clip: Clip) -> bool:
    shifts = [np.subtract(new.patch.centre, old.patch.centre) for old, new in (one, other)]
    is_meanwhile = (one[0].until or 0) < other[1].since and (other[0].until or 0) < one[1].since
    return is_meanwhile and math.dist(*shifts) < _ALONGSIDE_SPANS * clip.hand_span


def _has_really_left(thing: Thing, clip: Clip) -> bool:
    """A patch of wall seems to move when an arm hides it and shade turns another its colour."""
    first, second = clip.image(0), thing.stays[1]
    frames = np.linspace(second.since, max(second.until or clip.last, second.since), 5)
    return all(
        paint_change(first, image, patch) > _LEAST_CHANGE_LEVELS
        for image in map(clip.image, frames.astype(int).tolist())
        for patch in (thing.patch, second.patch)
    )

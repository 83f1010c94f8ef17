"""Decide which proposed regions are blocks: what moved, what carried it, and what is like those."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, permutations

import numpy as np

from demo_capture.objects.colour.arrangement import Footing
from demo_capture.objects.colour.proposals import (
    PLAINLY_A_BLOCK,
    contrast_with_ground,
    ground_colour,
    paint_change,
)
from demo_capture.objects.colour.stays import Stay
from demo_capture.objects.colour.tracker import BlockTracker
from demo_capture.objects.names import name_by_looks
from world_model.ontology import Kind
from world_model.tracks import Rest, Tracks

_SAME_GROUND = 12.0
_WITHIN_REACH, _ALONGSIDE = 2.5, 1.5
"""In block widths."""
_LEAST_CHANGE = 8.0
_LIKE_SIZE = 2.0


def select_blocks(
    tracker: BlockTracker,
    footings: Mapping[Stay, Footing],
    rests: Mapping[int, Sequence[Rest]],
    tracks: Tracks,
) -> dict[int, str]:
    """The name of each proposal that is a block, given where each would rest."""
    legs = {
        b: [leg for leg in pairwise(own) if _is_reached(leg, tracks)] for b, own in rests.items()
    }
    image, patches = tracker.footage.image(0), tracker.first_patches
    # What is carried along with something larger is a part of it, or its shadow.
    parts = {
        block
        for block, other in permutations(legs, 2)
        if patches[block].area < patches[other].area
        and legs[block]
        and all(any(_together(mine, its, tracks) for its in legs[other]) for mine in legs[block])
    }
    moved = {block for block in legs if legs[block]}
    moved = {block for block in moved - parts if _really_left(tracker, block, footings)}
    contrast = contrast_with_ground(image, patches)
    grounds = [ground_colour(image, patch) for patch in patches]

    def belongs(block: int, model: int) -> bool:
        return bool(
            1 / _LIKE_SIZE < patches[block].size / patches[model].size < _LIKE_SIZE
            and contrast[block] > min(PLAINLY_A_BLOCK, 0.8 * contrast[model])
            and np.linalg.norm(grounds[block] - grounds[model]) < _SAME_GROUND
            and block not in parts
            and not any(patches[block].adjoins(patches[part]) for part in parts)
        )

    # Until something has moved, the region that stands out most is the model.
    models = moved or ({int(np.argmax(contrast))} if patches else set())
    blocks = models | {b for b in range(len(patches)) if any(belongs(b, m) for m in models)}
    carried = [
        (stay.block, footing.below)
        for stay, footing in footings.items()
        if footing.below is not None and (stay.since or contrast[footing.below] > PLAINLY_A_BLOCK)
    ]
    for _ in carried:
        blocks |= {below for block, below in carried if block in blocks}
    ordered = sorted(blocks)
    names = name_by_looks(
        [(image, patches[block]) for block in ordered], [Kind.BLOCK] * len(ordered)
    )
    return dict(sorted(zip(ordered, names, strict=True), key=lambda named: named[1]))


def _is_reached(leg: tuple[Rest, Rest], tracks: Tracks) -> bool:
    """Whether a hand came near both its ends, as far as one was seen. If not, it was a shadow."""
    times_s, (old, new) = np.array(tracks.times_s), leg
    frames = (times_s > old.end_s - 1) & (times_s < new.start_s + 0.5)
    ends = np.divide([old.position, new.position], tracks.block_width)
    paths = np.reshape([tracks.path(hand)[frames] for hand in tracks.hands], (-1, 1, 2))
    gaps = np.nan_to_num(np.linalg.norm(paths - ends, axis=2), nan=np.inf).min(
        axis=0, initial=np.inf
    )
    return bool(
        gaps.min() < _WITHIN_REACH and (gaps.max() < 2 * _WITHIN_REACH or np.isnan(paths).any())
    )


def _together(one: tuple[Rest, Rest], other: tuple[Rest, Rest], tracks: Tracks) -> bool:
    shifts = [np.subtract(new.position, old.position) for old, new in (one, other)]
    is_meanwhile = one[0].end_s < other[1].start_s and other[0].end_s < one[1].start_s
    return is_meanwhile and math.dist(*shifts) < _ALONGSIDE * tracks.block_width


def _really_left(tracker: BlockTracker, block: int, stays: Iterable[Stay]) -> bool:
    """A patch of wall seems to move when an arm hides it and shade turns another its colour."""
    second = next(stay for stay in stays if stay.block == block and stay.since)
    first_image = tracker.footage.image(0)
    return all(
        paint_change(first_image, image, patch) > _LEAST_CHANGE
        for index in np.linspace(second.since, second.last_seen, 5).astype(int).tolist()
        for image in [tracker.footage.image(index)]
        for patch in (tracker.first_patches[block], second.patch)
    )

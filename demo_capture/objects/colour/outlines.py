"""From rough boxes around the blocks to their pixels, and to groups of like-coloured blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from demo_capture.images import Image, Mask, Patch, blobs, reshaped
from demo_capture.objects.colour.density import cells, density, resemblance
from demo_capture.objects.settings.colour import PaintSettings
from world_model.motion import Floats


@dataclass(frozen=True)
class Outline:
    patch: Patch
    group: int
    """Shared by the blocks that colour cannot tell apart; counted from 0."""


def outline(
    image: Image, boxes: Sequence[Patch], skin: Floats, hands: Mask, settings: PaintSettings
) -> list[Outline]:
    """The block in each box: the colours that are common at its middle and rare around it."""
    boxed = np.zeros(image.shape[:2], np.bool_)
    for box in boxes:
        box.paint(boxed, True)
    grounds = [_ground(image, box, boxed, settings) for box in boxes]
    skin = skin * settings.skin_weight
    percepts = [
        (box, np.maximum(ground, skin), hands | _under_higher_boxes(box, boxes, hands.shape))
        for box, ground in zip(boxes, grounds, strict=True)
    ]
    figures = [_figure(image, *percept, settings.focus, settings) for percept in percepts]
    # Judged at their middles, since the rim of a box in a tower shows the next block.
    middles = [_figure(image, *percept, settings.middle_focus, settings) for percept in percepts]
    groups = _like_coloured(middles, settings)
    outlines = []
    for index, box in enumerate(boxes):
        others = (f for f, group in zip(figures, groups, strict=True) if group != groups[index])
        unlike = [figure * settings.other_block_weight for figure in others]
        rivals = np.maximum.reduce([grounds[index] * settings.ground_weight, skin, *unlike])
        window = box.window(settings.box_slack_sizes * box.size)
        least = figures[index].max() * settings.least_outline_share
        mine = (figures[index] > np.maximum(rivals, least))[cells(image[window])]
        alike = [other for other, g in zip(boxes, groups, strict=True) if g == groups[index]]
        rows, columns = np.indices(mine.shape)
        points = np.dstack([columns + window[1].start, rows + window[0].start])
        remoteness = [_remoteness(points, other) for other in alike]
        mine &= _remoteness(points, box) <= np.min(remoteness, axis=0)
        outlines.append(Outline(_solid(mine, window, box, settings), groups[index]))
    return outlines


def _ground(image: Image, box: Patch, boxed: Mask, settings: PaintSettings) -> Floats:
    ring = box.surroundings(image.shape, *np.multiply(settings.ground_ring_sizes, box.size))
    return density(ring.pixels(image)[~ring.pixels(boxed)], settings.shadow_gains, settings)


def _under_higher_boxes(box: Patch, boxes: Sequence[Patch], shape: tuple[int, ...]) -> Mask:
    """Where the boxes of a tower overlap, it is the higher block that shows."""
    covered = np.zeros(shape, np.bool_)
    for other in boxes:
        if other.top < box.top and other.bottom < box.bottom:
            other.paint(covered, True)
    return covered


def _figure(
    image: Image, box: Patch, rivals: Floats, hidden: Mask, focus: float, settings: PaintSettings
) -> Floats:
    rows, columns = np.indices(box.mask.shape)
    points = np.dstack([columns + box.left, rows + box.top])
    weights = np.exp(-focus * _remoteness(points, box) ** 2)[box.mask]
    weights *= np.where(box.pixels(hidden), settings.hidden_weight, 1)
    colours = box.pixels(image)
    inside = cells(colours)
    seen = density(colours, (1.0,), settings, weights)[inside]
    weights *= (seen / (seen + settings.rival_weight * rivals[inside])) ** settings.rival_power
    return density(colours, settings.shading_gains, settings, weights)


def _remoteness(points: Floats, box: Patch) -> Floats:
    """0 at the box's centre and 1 on its edge."""
    return np.asarray((np.abs(points + 0.5 - box.centre) / (box.width, box.height)).max(-1) * 2)


def _like_coloured(figures: Sequence[Floats], settings: PaintSettings) -> list[int]:
    groups = list(range(len(figures)))
    for index, figure in enumerate(figures):
        for earlier in range(index):
            if resemblance(figure, figures[earlier]) > settings.same_colour_likeness:
                groups = [groups[earlier] if g == groups[index] else g for g in groups]
    return [sorted(set(groups)).index(group) for group in groups]


def _solid(mine: Mask, window: tuple[slice, slice], box: Patch, settings: PaintSettings) -> Patch:
    """The main parts of `mine`; or the box, for a block that looks like its surroundings."""
    speck_px = box.size * settings.speck_sizes
    mine = reshaped(reshaped(mine, cv2.MORPH_CLOSE, speck_px), cv2.MORPH_OPEN, speck_px)
    parts = blobs(mine, box.area * settings.least_piece_areas, window[1].start, window[0].start)
    return max(parts, key=lambda part: np.count_nonzero(part.overlap(box)), default=box)

"""Label every pixel as background, skin, or the colour of one group of blocks."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from demo_capture.images import Image, Mask, reshaped
from demo_capture.objects.colour.density import cells, density
from demo_capture.objects.colour.outlines import Outline
from demo_capture.objects.settings.colour import PaintSettings
from world_model.motion import Floats

BACKGROUND, SKIN = 0, 1
_FIRST_GROUP = 2


class Palette:
    def __init__(
        self,
        image: Image,
        outlines: Sequence[Outline],
        skin: Floats,
        hands: Mask,
        settings: PaintSettings,
    ) -> None:
        self.labels = [_FIRST_GROUP + outline.group for outline in outlines]
        """Each block's label."""
        owner = np.zeros(image.shape[:2], np.uint8)
        for outline, label in zip(outlines, self.labels, strict=True):
            outline.patch.paint(owner, label)
        behind = ~reshaped((owner > 0) | hands, cv2.MORPH_DILATE, settings.background_gap_px)
        nearby = np.zeros_like(behind)
        for outline in outlines:
            nearby[outline.patch.window(settings.nearby_sizes * outline.patch.size)] = True
        background = np.maximum(
            settings.room_weight * density(image[behind], settings.shadow_gains, settings),
            density(image[behind & nearby], settings.shadow_gains, settings),
        )
        groups = (image[owner == label] for label in sorted(set(self.labels)))
        figures = [density(colours, settings.shading_gains, settings) for colours in groups]
        least = settings.least_label_share
        odds = [background + 1e-9, *(d * (d > d.max() * least) for d in (skin, *figures))]
        self._table = np.argmax(odds, axis=0).astype(np.uint8)[_cells_of_all_colours()]

    def label(self, image: Image) -> Image:
        blue, green, red = (channel.astype(np.int32) for channel in cv2.split(image >> 2))
        return np.asarray(self._table.take(blue << 12 | green << 6 | red))


@cache
def _cells_of_all_colours() -> NDArray[np.intp]:
    """For six bits a channel, which is finer than a camera's noise."""
    return cells((np.indices((64, 64, 64)).reshape(3, -1).T * 4 + 2).astype(np.uint8, order="C"))

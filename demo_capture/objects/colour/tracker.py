"""Set up the tracking of blocks from a video's first frame, and run it over the rest."""

from collections.abc import Sequence

import cv2
import numpy as np

from demo_capture.hands.landmarks import hand_mask
from demo_capture.images import Mask, Patch, reshaped
from demo_capture.known_object import KnownObject
from demo_capture.objects.colour.density import density
from demo_capture.objects.colour.outlines import outline
from demo_capture.objects.colour.palette import SKIN, Palette
from demo_capture.objects.colour.proposals import overlooked_twins, propose_blocks
from demo_capture.objects.colour.resting_places import RestingPlaces
from demo_capture.objects.colour.views import View
from demo_capture.objects.settings import Settings
from demo_capture.video.footage import Footage
from world_model.motion import Floats
from world_model.ontology import Kind
from world_model.progress import Progress


class BlockTracker:
    """Blocks are numbered as in `known`, surfaces left out; without it, as they were proposed."""

    def __init__(
        self, footage: Footage, known: Sequence[KnownObject] | None, settings: Settings
    ) -> None:
        self.footage = footage
        self.known = known
        self._settings, first = settings, footage.image(0)
        skin = density(footage.skin(), settings.paint.skin_gains, settings.paint)
        hands = hand_mask(footage.hands[0], footage.shape)
        if known is None:
            found = propose_blocks(first, skin, hands, settings.blocks)
            self._learn_colours(found, skin, hands)
            labels = self.palette.label(first)
            colours = self.palette.labels
            if twins := overlooked_twins(labels, self.first_patches, colours, settings.blocks):
                self._learn_colours([*found, *twins], skin, hands)
        else:
            boxes = [self.patch_of(item) for item in known if item.kind == Kind.BLOCK]
            self._learn_colours(boxes, skin, hands)
        self._lookalikes = reshaped(self.palette.label(first) == SKIN, cv2.MORPH_DILATE, 1)
        self._lookalikes &= ~reshaped(hands, cv2.MORPH_DILATE, settings.paint.hand_margin_px)
        self.places = RestingPlaces(
            self.view(0), self.first_patches, self.palette.labels, settings.rests
        )
        self.frames_done = 0

    def _learn_colours(self, blocks: Sequence[Patch], skin: Floats, hands: Mask) -> None:
        first = self.footage.image(0)
        outlines = outline(first, blocks, skin, hands, self._settings.paint)
        self.first_patches = [block.patch for block in outlines]
        self.palette = Palette(first, outlines, skin, hands, self._settings.paint)

    def patch_of(self, item: KnownObject) -> Patch:
        return Patch.of_box(np.divide(item.box, self.footage.scale).tolist(), self.footage.shape)

    def view(self, index: int) -> View:
        footage = self.footage
        labels = self.palette.label(footage.image(index))
        time_s, hands = footage.times_s[index], footage.hands[index]
        return View(index, time_s, labels, hands, self._lookalikes, self._settings.rests)

    def step(self) -> None:
        """Look at the next frame of the footage."""
        self.places.update(self.view(self.frames_done))
        self.frames_done += 1

    def run(self, progress: Progress) -> None:
        """Look at all the rest."""
        while self.frames_done < len(self.footage):
            self.step()
            progress("Following blocks", self.frames_done / len(self.footage))
        self.places.finish()

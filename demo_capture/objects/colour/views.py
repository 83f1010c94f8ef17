"""One frame as the block tracker sees it: colour labels, and where the hands are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from demo_capture.hands.landmarks import Hand, hand_mask
from demo_capture.images import Image, Mask, Patch, reshaped
from demo_capture.objects.colour.palette import SKIN
from demo_capture.objects.settings.colour import RestSettings


@dataclass(frozen=True, eq=False)
class View:
    index: int
    time_s: float
    labels: Image
    hands: Sequence[Hand]
    lookalikes: Mask
    """What has the colour of skin and is no hand, such as a wooden table."""
    settings: RestSettings

    @cached_property
    def hidden(self) -> Mask:
        """Where a hand or an arm may be in the way."""
        return np.asarray(hand_mask(self.hands, self.labels.shape) | self._skin)

    @cached_property
    def _skin(self) -> Mask:
        skin = (self.labels == SKIN) & ~self.lookalikes
        return reshaped(skin, cv2.MORPH_OPEN, self.settings.thinnest_skin_px)

    def gripping(self, patch: Patch) -> list[Hand]:
        return [hand for hand in self.hands if grips(hand, patch, self.settings)]

    def touches(self, patch: Patch) -> bool:
        """Whether a fingertip is at `patch`, or the skin of a hand that was not found."""
        gaps = (min(_fingertip_gaps(hand, patch, self.settings)) for hand in self.hands)
        by_finger = any(gap < self.settings.touch_grips for gap in gaps)
        return by_finger or self.unfound_hand_at(patch)

    def clear_of_hands(self, patch: Patch) -> bool:
        around = patch.window(patch.size * self.settings.clear_sizes)
        most = self.settings.most_hidden_share
        return not self.touches(patch) or self.hidden[around].mean() < most

    def unfound_hand_at(self, patch: Patch) -> bool:
        spans = self.settings.found_hand_spans
        if any(patch.distances_to(hand.landmarks).min() < spans * hand.span for hand in self.hands):
            return False
        around = patch.window(patch.size * self.settings.unfound_hand_sizes)
        return np.count_nonzero(self._skin[around]) > self.settings.unfound_hand_areas * patch.area


def grips(hand: Hand, patch: Patch, settings: RestSettings) -> bool:
    """Whether both the thumb and a finger are at `patch`."""
    thumb, *fingers = _fingertip_gaps(hand, patch, settings)
    return max(thumb, min(fingers)) < 1


def _fingertip_gaps(hand: Hand, patch: Patch, settings: RestSettings) -> list[float]:
    """In units of the gap that landmarks may show although the finger touches."""
    slack_px = max(settings.grip_sizes * patch.size, settings.grip_spans * hand.span)
    return [gap / slack_px for gap in patch.distances_to(hand.fingertips).tolist()]

"""The first frame with the hands and all that moves painted out, from frames that show it bare."""

from collections.abc import Sequence

import cv2
import numpy as np

from demo_capture.images import Image, Mask, Patch
from demo_capture.objects.tracking.changes import Change
from demo_capture.objects.tracking.clip import Clip


def clean_plate(clip: Clip, changes: Sequence[Change]) -> Image:
    """`changes` are in order."""
    plate, same = clip.image(0), clip.settings.same_place_share
    arrivals, departures = ([c for c in changes if c.way == way] for way in (-1, 1))
    for hand in clip.hands[0].values():
        ends = (
            hand.landmarks.min(axis=0) - hand.span / 6,
            hand.landmarks.max(axis=0) + hand.span / 6,
        )
        own = Patch.of_box(np.ravel(ends), clip.shape)
        limits = (c.timing.absent for c in arrivals if c.patch.adjoins(own))
        frames = range(0, min([*limits, clip.after(0, 2 * clip.settings.search_s)]), 3)
        clear = (i for i in frames if clip.hands[i] and own.pixels(clip.arms(i)).mean() < 0.02)
        plate = _painted(plate, clip.image(next(clear, 0)), own.on_canvas(clip.shape), 5)
    for gone in departures:
        earlier = (c.patch for c in arrivals if c.timing.present < gone.timing.present)
        if gone.chance < 0.5 or any(gone.patch.likeness(patch) > same for patch in earlier):
            continue
        margin_px = 4 + gone.patch.size / 6
        mask = gone.patch.hull.grown(margin_px).on_canvas(clip.shape)
        for come in arrivals:
            has_left_again = any(
                come.timing.present < c.timing.absent <= gone.empty
                and c.patch.likeness(come.patch) > same
                for c in departures
            )
            if come.timing.absent < gone.empty and not has_left_again:
                mask &= ~come.patch.grown(2).on_canvas(clip.shape)
        plate = _painted(plate, clip.image(gone.empty), mask, margin_px)
    return plate


def _painted(plate: Image, image: Image, mask: Mask, blur_px: float) -> Image:
    weights = cv2.blur(mask.astype(np.float32), (round(blur_px) | 1,) * 2)
    return np.asarray(cv2.blendLinear(image, plate, weights, 1 - weights))

"""The clean plate: the first frame, with hands and moved things painted out from later frames."""

from collections.abc import Sequence

import cv2
import numpy as np

from demo_capture.images import Image, Mask, Patch
from demo_capture.objects.tracking.changes import Change
from demo_capture.objects.tracking.clip import Clip


def clean_plate(clip: Clip, changes: Sequence[Change]) -> Image:
    """`changes` must be in order of time."""
    settings = clip.settings.plate
    plate, same = clip.image(0), clip.settings.same_place_share
    arrivals, departures = ([c for c in changes if c.way == way] for way in (-1, 1))
    for hand in clip.hands[0].values():
        margin_px = hand.span * settings.hand_margin_spans
        ends = hand.landmarks.min(axis=0) - margin_px, hand.landmarks.max(axis=0) + margin_px
        own = Patch.of_box(np.ravel(ends), clip.shape)
        limits = (c.timing.absent for c in arrivals if c.patch.adjoins(own))
        end = min([*limits, clip.after(0, settings.hand_search_s)])
        seen = (index for index in range(0, end, settings.step_frames) if clip.hands[index])
        clear = (i for i in seen if own.pixels(clip.arms(i)).mean() < settings.most_arm_share)
        bare = clip.image(next(clear, 0))
        plate = _painted(plate, bare, own.on_canvas(clip.shape), settings.hand_blur_px)
    for gone in departures:
        earlier = (c.patch for c in arrivals if c.timing.present < gone.timing.present)
        came_later = any(gone.patch.likeness(patch) > same for patch in earlier)
        if came_later or gone.chance < clip.settings.doubt_chance:
            continue
        margin_px = settings.margin_px + gone.patch.size * settings.margin_sizes
        mask = gone.patch.hull.grown(margin_px).on_canvas(clip.shape)
        for come in arrivals:
            has_left_again = any(
                come.timing.present < c.timing.absent <= gone.empty
                and c.patch.likeness(come.patch) > same
                for c in departures
            )
            if come.timing.absent < gone.empty and not has_left_again:
                mask &= ~come.patch.grown(clip.settings.rim_px).on_canvas(clip.shape)
        plate = _painted(plate, clip.image(gone.empty), mask, margin_px)
    return plate


def _painted(plate: Image, image: Image, mask: Mask, blur_px: float) -> Image:
    weights = cv2.blur(mask.astype(np.float32), (round(blur_px) | 1,) * 2)
    return np.asarray(cv2.blendLinear(image, plate, weights, 1 - weights))

"""Follow an arm whose hand the hand model misses, as it may in dim light or in a glove."""

import cv2
import numpy as np

from demo_capture.images import Patch, blobs, reshaped
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.pairing import Leg
from world_model.poses import Point


def arm_tips(leg: Leg, clip: Clip) -> dict[int, Point]:
    """The arm's tip in each frame of a leg. It is empty if a hand was seen at both ends."""
    settings, margin_s = clip.settings.hands, clip.settings.hands.arm_margin_s
    first, last = leg.departure.timing.present, leg.arrival.timing.present
    frames = range(clip.after(first, -margin_s), clip.after(last, margin_s) + 1)
    gaps_spans = [clip.gaps_spans(end.patch, frames).min() for end in leg.ends]
    if max(gaps_spans) < clip.settings.near_spans:
        return {}
    ends, tips = np.array([end.patch.centre for end in leg.ends]), dict[int, Point]()
    for index in frames:
        is_new = np.minimum(*(clip.difference(index, end.seen) for end in leg.ends))
        mask = reshaped(is_new == 1, cv2.MORPH_CLOSE, settings.arm_gap_px)
        pieces = blobs(mask, leg.departure.patch.area)
        arms = [piece for piece in pieces if clip.touches_edge(piece)]
        if arm := min(arms, key=lambda arm: arm.distances_to(ends).min(), default=None):
            tips[index] = _tip(arm, clip)
    return tips


def _tip(arm: Patch, clip: Clip) -> Point:
    """The middle of its end that is farthest from where it enters the picture."""
    points = np.column_stack(np.nonzero(arm.mask)[::-1]) + np.array([arm.left, arm.top])
    from_edge = np.minimum(points, clip.corners[2] - points).min(axis=1)
    reach = np.hypot(*(points - points[from_edge <= clip.settings.edge_px].mean(axis=0)).T)
    is_tip = reach > reach.max() - clip.settings.reach_spans * clip.hand_span
    return tuple(points[is_tip].mean(axis=0))

"""Tell a push from a carry: the foot keeps to a straight line, which a lift would leave."""

import cv2
import numpy as np

from demo_capture.images import Patch, blobs, reshaped
from demo_capture.objects.appearance import back_projection, histogram
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.pairing import Leg


def has_slid(leg: Leg, clip: Clip) -> bool:
    settings = clip.settings.slides
    gone, origin, destination = leg.departure, leg.departure.patch, leg.arrival.patch
    way = np.subtract(destination.foot, origin.foot)
    length = float(np.linalg.norm(way))
    if abs(way[0]) <= length * settings.least_sideways_share:
        return False  # Along the line of sight, a lift does not show.
    margin_px, least_px = settings.window_sizes * origin.size, settings.least_areas * origin.area
    rows, columns = window = Patch.union([origin, destination]).window(margin_px)
    frames = np.linspace(gone.timing.present, leg.arrival.timing.present, settings.frames_tried)
    others, strays = histogram(clip.lab(gone.empty)) + clip.skin, []
    for index in np.unique(frames.astype(int)).tolist():
        chances = back_projection(clip.lab(index)[window], gone.colours, others)
        is_new = clip.difference_in(index, gone.empty, window) > 0
        mask = reshaped(is_new & (chances > settings.own_chance), cv2.MORPH_CLOSE, settings.gap_px)
        for blob in blobs(mask, least_px, columns.start, rows.start)[:1]:
            offset = np.subtract(blob.foot, origin.foot)
            if settings.first_way_share < offset @ way / length**2 < settings.last_way_share:
                strays.append(abs(offset @ (way[1], -way[0])) / length)
    is_seen = len(strays) >= settings.least_frames
    return is_seen and bool(np.median(strays) < settings.stray_sizes * origin.size)

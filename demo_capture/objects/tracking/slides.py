"""Tell a push from a carry: the foot keeps to a straight line, which a lift would leave."""

import cv2
import numpy as np

from demo_capture.images import Patch, blobs, reshaped
from demo_capture.objects.appearance import back_projection, histogram
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.pairing import Leg

_FRAMES_TRIED = 14


def has_slid(leg: Leg, clip: Clip) -> bool:
    gone, origin, destination = leg.departure, leg.departure.patch, leg.arrival.patch
    way = np.subtract(destination.foot, origin.foot)
    length = float(np.linalg.norm(way))
    if abs(way[0]) <= length / 2:  # Along the line of sight, a lift does not show.
        return False
    rows, columns = window = Patch.union([origin, destination]).window(2 * origin.size)
    frames = np.linspace(gone.timing.present, leg.arrival.timing.present, _FRAMES_TRIED)
    others, strays = histogram(clip.lab(gone.empty)) + clip.skin, []
    for index in np.unique(frames.astype(int)).tolist():
        mask = back_projection(clip.lab(index)[window], gone.colours, others) > 0.6
        mask = reshaped(
            mask & (clip.difference_in(index, gone.empty, window) > 0), cv2.MORPH_CLOSE, 2
        )
        for blob in blobs(mask, origin.area / 4, columns.start, rows.start)[:1]:
            offset = np.subtract(blob.foot, origin.foot)
            if 0.15 < offset @ way / length**2 < 0.85:
                strays.append(abs(offset @ (way[1], -way[0])) / length)
    return len(strays) >= 2 and bool(np.median(strays) < clip.settings.slide_sizes * origin.size)

"""Tell a plain block, which has no better name than its colour, without any network."""

from enum import IntEnum

import cv2
import numpy as np

from demo_capture.images import Image, Mask
from world_model.tracks import Box

_SIDE_PX = 64
_MARGIN = 1.15
_HUE_DEGREES, _LEAST_SATURATION = 14, 0.35
_LEAST_FILL, _MOST_FILL = 0.4, 0.88
"""Of the crop. Under a warm lamp the table has a thing's hue too, and the crop is the outline."""
_MOST_CORNERS, _LEAST_FIT = 6, 0.91
"""A cuboid's outline is a hexagon. The best hexagon in an ellipse has 83% of its area."""
_LEAST_SOLIDITY = 0.9


class Plainness(IntEnum):
    NONE = 0
    ROUNDED = 1
    """Convex and of one vivid hue, as a cylinder is, and also an orange."""
    ANGULAR = 2


def plainness(image: Image, box: Box) -> Plainness:
    left, top, right, bottom = box
    size = round(_MARGIN * (right - left)) + 1, round(_MARGIN * (bottom - top)) + 1
    crop = cv2.getRectSubPix(image, size, ((left + right) / 2, (top + bottom) / 2))
    small = cv2.resize(crop, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    degrees, saturation, _ = cv2.split(cv2.cvtColor(small / np.float32(255), cv2.COLOR_BGR2HSV))
    hues, middle = np.exp(1j * np.radians(degrees)), slice(_SIDE_PX // 3, -_SIDE_PX // 3)
    apart = np.degrees(np.abs(np.angle(hues * hues[middle, middle].sum().conjugate())))
    least = max(_LEAST_SATURATION, 0.6 * float(np.median(saturation[middle, middle])))
    painted = ((apart < _HUE_DEGREES) & (saturation > least)).astype(np.uint8)
    outlines, _ = cv2.findContours(painted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines or painted.mean() < _LEAST_FILL:
        return Plainness.NONE
    hull = cv2.fillConvexPoly(0 * painted, cv2.convexHull(max(outlines, key=cv2.contourArea)), (1,))
    if hull.mean() > _MOST_FILL or cv2.mean(painted, hull)[0] <= _LEAST_SOLIDITY:
        return Plainness.NONE
    return Plainness.ANGULAR if is_angular(hull > 0) else Plainness.ROUNDED


def is_angular(mask: Mask) -> bool:
    hull = cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))
    corners = list(hull[:, 0])
    while len(corners) > _MOST_CORNERS:  # Visvalingam's method
        ears = zip(np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), strict=True)
        del corners[int(np.argmin([cv2.contourArea(np.array(ear)) for ear in ears]))]
    return bool(cv2.contourArea(np.array(corners)) > _LEAST_FIT * cv2.contourArea(hull))

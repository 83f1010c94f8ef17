"""Tell a plain block, which has no better name than its colour, without any network."""

from enum import IntEnum

import cv2
import numpy as np

from demo_capture.images import Image, Mask
from demo_capture.objects.settings.judging import NounSettings
from world_model.tracks import Box

_CUBOID_CORNERS = 6
"""A cuboid's outline is a hexagon."""


class BlockShape(IntEnum):
    NONE = 0
    ROUNDED = 1
    """Convex and of one vivid hue, as a cylinder is, and also an orange."""
    ANGULAR = 2


def block_shape(image: Image, box: Box, settings: NounSettings) -> BlockShape:
    left, top, right, bottom = box
    sides, side_px = settings.crop_sides, settings.crop_px
    size = round(sides * (right - left)) + 1, round(sides * (bottom - top)) + 1
    crop = cv2.getRectSubPix(image, size, ((left + right) / 2, (top + bottom) / 2))
    small = cv2.resize(crop, (side_px, side_px), interpolation=cv2.INTER_AREA)
    degrees, saturation, _ = cv2.split(cv2.cvtColor(small / np.float32(255), cv2.COLOR_BGR2HSV))
    hues, middle = np.exp(1j * np.radians(degrees)), slice(side_px // 3, -side_px // 3)
    apart = np.degrees(np.abs(np.angle(hues * hues[middle, middle].sum().conjugate())))
    own = float(np.median(saturation[middle, middle]))
    least = max(settings.least_saturation, settings.own_saturation_share * own)
    painted = ((apart < settings.same_hue_degrees) & (saturation > least)).astype(np.uint8)
    outlines, _ = cv2.findContours(painted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines or painted.mean() < settings.least_fill_share:
        return BlockShape.NONE
    hull = cv2.fillConvexPoly(0 * painted, cv2.convexHull(max(outlines, key=cv2.contourArea)), (1,))
    solidity = cv2.mean(painted, hull)[0]
    if hull.mean() > settings.most_fill_share or solidity <= settings.least_solidity:
        return BlockShape.NONE
    return BlockShape.ANGULAR if is_angular(hull > 0, settings) else BlockShape.ROUNDED


def is_angular(mask: Mask, settings: NounSettings) -> bool:
    hull = cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))
    corners = list(hull[:, 0])
    while len(corners) > _CUBOID_CORNERS:  # Visvalingam's method
        ears = zip(np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), strict=True)
        del corners[int(np.argmin([cv2.contourArea(np.array(ear)) for ear in ears]))]
    hexagon = np.array(corners)
    return bool(cv2.contourArea(hexagon) > settings.hexagon_share * cv2.contourArea(hull))

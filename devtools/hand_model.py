"""The joints of a hand that pinches a block, in MediaPipe's order, and its forearm."""

import numpy as np
from scipy.spatial.transform import Rotation

from world_model.motion import Floats

# A right hand: x towards the thumb, y along the fingers, z out of its back. Metres and degrees.
_KNUCKLES = ((0.029, 0.090), (0.008, 0.094), (-0.012, 0.088), (-0.030, 0.078))
_SPREAD = (5, 1, -4, -10)
_FINGER_BONES = ((42, 25, 21), (46, 28, 22), (42, 26, 21), (33, 20, 19))
_THUMB_OPEN = ((24, 20, -6), (54, 42, -16), (76, 66, -26), (90, 90, -34))
_THUMB_CLOSED = ((24, 20, -6), (52, 44, -20), (70, 70, -34), (76, 96, -46))
_ELBOW = (-0.01, -0.3, -0.06)

ELBOW = 21
BONES = (
    *((0, 1, 0.017), (1, 2, 0.016), (2, 3, 0.0115), (3, 4, 0.0105), (2, 5, 0.011)),
    *((0, knuckle, 0.0125) for knuckle in (5, 17)),
    *((k + j, k + j + 1, 0.0098 - 0.0007 * j) for k in (5, 9, 13, 17) for j in range(3)),
    (0, ELBOW, 0.026),
)
"""Two joints and a radius in metres."""
NAILS = ((3, 4), (7, 8), (11, 12), (15, 16), (19, 20))
"""The bones that carry them. Without nails, MediaPipe takes the back for the other hand's palm."""
BACK_RADII_M = (0.046, 0.066, 0.019)


def joints(side: str, grasp_point: Floats, closure: float, pitch_degrees: float) -> Floats:
    """22 points, for a hand that reaches towards the camera and down."""
    closed = _right_hand(1.0)
    local = _right_hand(closure) - (2 * closed[4] + closed[8] + closed[12]) / 4
    # Turned to point at the camera, where a right hand's thumb is on the picture's right.
    local *= (1, -1, 1)
    turned = Rotation.from_euler("xz", (pitch_degrees, 18), degrees=True).apply(local)
    return np.asarray(turned * (1 if side == "right" else -1, 1, 1) + grasp_point)


def _right_hand(closure: float) -> Floats:
    thumb = (np.multiply(_THUMB_OPEN, 1 - closure) + np.multiply(_THUMB_CLOSED, closure)) / 1000
    points = [np.zeros(3), *thumb]
    bends = np.radians(np.cumsum(np.array([10, 14, 8]) + closure * np.array([10, 12, 8])))
    for knuckle, spread, bones in zip(_KNUCKLES, np.radians(_SPREAD), _FINGER_BONES, strict=True):
        points.append(np.array([*knuckle, 0]))
        for bend, length_mm in zip(bends, bones, strict=True):
            along = np.cos(bend) * np.array([np.sin(spread), np.cos(spread), -np.tan(bend)])
            points.append(points[-1] + along * length_mm / 1000)
    return np.array([*points, _ELBOW])


def back_of(hand: Floats) -> tuple[Floats, Floats]:
    """The centre of the back of a hand, and its axes as rows: across, along and outwards."""
    along = hand[[9, 13]].mean(axis=0) - hand[0]
    outwards = np.cross(hand[5] - hand[17], along)
    outwards *= np.sign(outwards[2])
    axes = np.array([np.cross(along, outwards), along, outwards])
    return hand[0] + 0.5 * along, axes / np.linalg.norm(axes, axis=1, keepdims=True)

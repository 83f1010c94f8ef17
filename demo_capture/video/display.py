"""Make of a decoded frame what a player shows: upright, with square pixels, in standard range."""

from collections.abc import Callable
from functools import cache

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from demo_capture.images import Image
from world_model.motion import Floats

_REFERENCE_WHITE_NITS = 203
"""By ITU-R BT.2408, as bright as white is in standard range."""
_HLG_PEAK_NITS, _HLG_SYSTEM_GAMMA = 1000, 1.2
_PQ, _HLG = 16, 18
"""Transfer characteristics, as ITU-T H.273 numbers them."""
_BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
_KNEE = 0.7
"""Of white. Brighter light is compressed, so that a highlight keeps its hue."""
_DISPLAY_GAMMA = 2.4


def square_size(frame: av.VideoFrame, stream: av.VideoStream) -> tuple[int, int]:
    """Before it is turned. Browsers, too, stretch one side and never shrink the other."""
    ratio = float(stream.sample_aspect_ratio or 1)
    return round(frame.width * max(ratio, 1)), round(frame.height / min(ratio, 1))


def as_displayed(frame: av.VideoFrame, stream: av.VideoStream, size: tuple[int, int]) -> Image:
    """`size` is the width and height before it is turned."""
    transfer, (width, height) = stream.codec_context.color_trc, size
    is_hdr = transfer in (_PQ, _HLG)
    pixels = frame.to_ndarray(
        width=width, height=height, format="rgb48le" if is_hdr else "bgr24", interpolation="AREA"
    )
    image = _tone_mapped(_light(np.asarray(pixels, np.uint16), transfer)) if is_hdr else pixels
    if matrix := frame.side_data.get("DISPLAYMATRIX"):
        (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
        if abs(b) > abs(a):  # It takes (x, y) to (ax + cy, bx + dy).
            image, a, d = image.swapaxes(0, 1), c, b
        image = image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]
    return np.ascontiguousarray(image, np.uint8)


def _light(signal: NDArray[np.uint16], transfer: int) -> NDArray[np.float32]:
    """By ITU-R BT.2100, in its primaries. Reference white is 1."""
    if transfer == _PQ:
        return _table(_pq_nits)[signal] / np.float32(_REFERENCE_WHITE_NITS)
    scene = _table(_hlg_scene_light)[signal]
    gain = (scene @ _BT2020_LUMINANCE) ** np.float32(_HLG_SYSTEM_GAMMA - 1)
    return np.asarray(scene * (gain * (_HLG_PEAK_NITS / _REFERENCE_WHITE_NITS))[..., None])


@cache
def _table(curve: Callable[[Floats], Floats]) -> NDArray[np.float32]:
    return curve(np.linspace(0, 1, 2**16)).astype(np.float32)


def _hlg_scene_light(signal: Floats) -> Floats:
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    return np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12)


def _pq_nits(signal: Floats) -> Floats:
    m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
    power = signal ** (1 / m2)
    return np.asarray(10_000 * (np.maximum(power - c1, 0) / (c2 - c3 * power)) ** (1 / m1))


def _tone_mapped(light: NDArray[np.float32]) -> Image:
    blue, green, red = cv2.split(np.maximum(cv2.transform(light, _BT2020_TO_BT709[::-1].copy()), 0))
    peak = np.maximum(np.maximum(blue, green), np.maximum(red, _KNEE))
    gain = (_KNEE + (1 - _KNEE) * np.tanh((peak - _KNEE) / (1 - _KNEE))) / peak
    within = cv2.merge([channel * gain for channel in (blue, green, red)])
    return np.asarray(cv2.convertScaleAbs(cv2.pow(within, 1 / _DISPLAY_GAMMA), alpha=255))

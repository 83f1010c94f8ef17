"""Captions and name tags, as small pictures with transparency that are stamped onto frames."""

import textwrap
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from demo_capture.images import Image
from world_model.motion import Floats

_TAG, _CAPTION, _ALERT = (20, 22, 28, 170), (20, 22, 28, 215), (170, 28, 28, 240)
_LETTER_WIDTH = 0.5
"""Beside a letter's height, on average."""


@lru_cache(maxsize=512)
def name_tag(label: str, height_px: int) -> Image:
    return _plate(label, max(height_px, 9), _TAG, 0.15)


@lru_cache(maxsize=4)
def caption(text: str, size_px: tuple[int, int], *, is_alert: bool) -> Image:
    height_px = round(min(size_px[0] / 40, size_px[1] / 22) * (0.85 if is_alert else 1))
    letters = int(0.9 * size_px[0] / (_LETTER_WIDTH * height_px))
    lines = textwrap.fill(text, letters, break_on_hyphens=False)
    return _plate(lines, height_px, _ALERT if is_alert else _CAPTION, 0.4)


def stamp(image: Image, plate: Image, centre_px: Floats) -> None:
    """Whatever of it lies outside the picture is cut off."""
    start = np.rint(centre_px - np.divide(plate.shape[1::-1], 2)).astype(int)
    (left, top), (right, bottom) = (
        np.clip(corner, 0, image.shape[1::-1]) for corner in (start, start + plate.shape[1::-1])
    )
    if left < right and top < bottom:
        part = plate[top - start[1] : bottom - start[1], left - start[0] : right - start[0]]
        opacity, window = part[..., 3] / np.float32(255), image[top:bottom, left:right]
        window[:] = cv2.blendLinear(part[..., :3], window, opacity, 1 - opacity)


def _plate(text: str, height_px: int, colour: tuple[int, ...], padding: float) -> Image:
    font, margin_px = ImageFont.load_default(height_px), round(padding * height_px)
    spacing_px = height_px // 4
    pen = ImageDraw.Draw(Pillow.new("RGBA", (1, 1)))
    _, _, width_px, _ = pen.multiline_textbbox((0, 0), text, font)
    bottom_px = pen.multiline_textbbox((0, 0), f"{text}g", font, spacing=spacing_px)[3]
    size_px = round(width_px) + 4 * margin_px, round(bottom_px) + 2 * margin_px
    plate = Pillow.new("RGBA", size_px)
    pen = ImageDraw.Draw(plate)
    pen.rounded_rectangle((0, 0, size_px[0] - 1, size_px[1] - 1), 1.5 * margin_px, colour)
    pen.multiline_text((2 * margin_px, margin_px - 1), text, "white", font, spacing=spacing_px)
    return np.asarray(cv2.cvtColor(np.asarray(plate), cv2.COLOR_RGBA2BGRA))

"""Name blocks as people would: `red`, `green`, `green-2`."""

import colorsys
from collections.abc import Sequence

import numpy as np

from demo_capture.images import Image, Patch
from world_model.names import numbered

_HUES_UP_TO_DEGREES = (
    (14, "red"),
    (36, "orange"),
    (68, "yellow"),
    (165, "green"),
    (195, "cyan"),
    (252, "blue"),
    (315, "purple"),
    (338, "pink"),
    (361, "red"),
)


def name_by_colour(image: Image, patches: Sequence[Patch]) -> list[str]:
    """Blocks of one colour are numbered from left to right."""
    from_left = sorted(patches, key=lambda patch: patch.centre)
    colours = (np.median(patch.pixels(image), axis=0) / 255 for patch in from_left)
    words = (colour_word(red, green, blue) for blue, green, red in colours)
    names = dict(zip(from_left, numbered(words), strict=True))
    return [names[patch] for patch in patches]


def colour_word(red: float, green: float, blue: float) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if value < 0.12 or (value < 0.25 and saturation < 0.45):
        return "black"
    if saturation < 0.16:
        return "white" if value > 0.7 else "grey"
    word = next(word for limit, word in _HUES_UP_TO_DEGREES if hue * 360 < limit)
    if word in ("orange", "yellow") and saturation < 0.5 and value > 0.45:
        return "beige"
    if word == "orange" and value < (0.35 if saturation > 0.85 else 0.55):
        return "brown"
    return "pink" if word == "red" and saturation < 0.45 and value > 0.65 else word

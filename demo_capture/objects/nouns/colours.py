"""Name objects as people would: `red`, `green`, `green-2`."""

import colorsys
from collections.abc import Sequence

import numpy as np

from demo_capture.images import Image, Patch
from world_model.names import numbered
from world_model.ontology import Kind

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


def colour_of(image: Image, patch: Patch) -> str:
    return colour_word(*np.median(patch.pixels(image), axis=0)[::-1] / 255)


def name_by_looks(
    views: Sequence[tuple[Image, Patch]], kinds: Sequence[Kind], taken: Sequence[str] = ()
) -> list[str]:
    """`red` for a block and `red-container` for a bowl. Alike ones are numbered from the left."""
    from_left = sorted(range(len(views)), key=lambda number: views[number][1].centre)
    words = []
    for number in from_left:
        word = colour_of(*views[number])
        words.append(word if kinds[number] == Kind.BLOCK else f"{word}-{kinds[number]}")
    names = dict(zip(from_left, numbered(words, taken), strict=True))
    return [names[number] for number in range(len(views))]

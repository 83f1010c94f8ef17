"""The faces of rendered blocks that are more than flat paint."""

import cv2
import numpy as np

from demo_capture.images import Image
from devtools.render_settings import Texture
from world_model.colours import NAMED_COLOURS, Rgb

_SIDE_PX = 64
_WOOD = (0.85, 0.66, 0.42)
_WORN_EDGE = 0.72
"""A real block's edges are rounded, so that a dark crease shows where two of them meet."""


def face(texture: Texture, colour: Rgb, rng: np.random.Generator) -> Image:
    rows, columns = np.indices((_SIDE_PX, _SIDE_PX))
    paint = np.array((_WOOD if texture == Texture.WOODEN else colour)[::-1]) * 255
    image = np.full((_SIDE_PX, _SIDE_PX, 3), paint)
    if texture == Texture.WOODEN:
        rings = np.hypot(*(np.stack([rows, columns]).T - rng.uniform(-90, 150, 2)).T)
        image *= (rng.uniform(0.85, 1.1) + 0.08 * np.sin(rings / rng.uniform(0.9, 2)))[..., None]
    if texture == Texture.PATTERNED:
        others = [other for other in NAMED_COLOURS.values() if other != colour]
        ink = (np.array(others[rng.integers(len(others))][::-1]) * 255).tolist()
        pattern = rng.integers(3)
        if pattern == 0:
            image[(rows + rng.integers(2) * columns) // 11 % 2 == 1] = ink
        elif pattern == 1:
            image[np.hypot(rows % 21 - 10, columns % 21 - 10) < 6] = ink
        else:
            letter = np.zeros(rows.shape, np.uint8)
            cv2.putText(letter, chr(rng.integers(65, 91)), (12, 52), 0, 2, (1,), 7)
            image[letter > 0] = ink
    inner = np.pad(np.ones((_SIDE_PX - 4,) * 2), 2, constant_values=_WORN_EDGE)
    return np.asarray(np.clip(image * inner[..., None], 0, 255), np.uint8)

"""Guess sizes, shapes and positions in metres from outlines. They are too rough for any rule."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.nouns.plainness import is_angular
from world_model.ontology import TABLE, Estimate, Kind
from world_model.tracks import SceneObject

_HAND_SPAN_M = 0.14
"""Of an adult's hand as it works on a table, which is seldom flat to the camera."""
_USUAL_WIDTH_M = 0.06
"""Of the middling object, for a picture with no hand in it."""
_PITCH = math.radians(35)
"""How far the camera is taken to look down."""
_THINNEST = 0.1
"""Beside its width."""


def with_estimates(
    outlines: Mapping[SceneObject, Patch], hand_span_px: float | None
) -> list[SceneObject]:
    """Positions are from the middle of all the objects, to the right and away from the camera."""
    if not outlines:
        return []
    widths = [patch.width for patch in outlines.values()]
    px_per_m = hand_span_px / _HAND_SPAN_M if hand_span_px else np.median(widths) / _USUAL_WIDTH_M
    sizes = {item.name: _size_px(item, patch) / px_per_m for item, patch in outlines.items()}
    patches = {item.name: patch for item, patch in outlines.items()}
    supports = {item.name: item.on for item in outlines}

    def foot_m(name: str) -> tuple[float, float]:
        raised_m, below = 0.0, supports[name]
        for _ in supports:
            if below != TABLE:
                raised_m, below = raised_m + sizes[below][2], supports[below]
        x, y = np.divide((patches[name].centre[0], -patches[name].bottom), px_per_m)
        return x, (y - raised_m * math.cos(_PITCH)) / math.sin(_PITCH) + sizes[name][1] / 2

    feet = np.array([foot_m(item.name) for item in outlines])
    feet -= (feet.min(axis=0) + feet.max(axis=0)) / 2
    return [
        replace(
            item,
            estimate=Estimate(
                tuple(sizes[item.name].round(3).tolist()),
                tuple(foot.round(3).tolist()),
                is_round=not is_angular(patch.mask),
            ),
        )
        for (item, patch), foot in zip(outlines.items(), feet, strict=True)
    ]


def _size_px(item: SceneObject, patch: Patch) -> np.typing.NDArray[np.float64]:
    """The outline's height is shared between the thing's depth and its height."""
    sin, cos, width = math.sin(_PITCH), math.cos(_PITCH), patch.width
    if item.kind == Kind.SURFACE:
        return np.array([width, patch.height / sin, 0.2 * _THINNEST * width])
    depth = min(width, patch.height / (sin + (cos if item.kind == Kind.BLOCK else cos / 3)))
    return np.array([width, depth, max((patch.height - depth * sin) / cos, _THINNEST * width)])

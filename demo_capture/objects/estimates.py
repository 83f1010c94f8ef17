"""Guess sizes, shapes and positions in metres from outlines. They are too rough for any rule."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.nouns.block_shapes import is_angular
from demo_capture.objects.settings import Settings
from demo_capture.objects.settings.judging import EstimateSettings
from world_model.motion import Floats
from world_model.ontology import TABLE, Estimate, Kind
from world_model.tracks import SceneObject


def with_estimates(
    outlines: Mapping[SceneObject, Patch], hand_span_px: float | None, settings: Settings
) -> list[SceneObject]:
    """Positions are from the middle of all the objects, to the right and away from the camera."""
    if not outlines:
        return []
    usual, width_px = settings.estimates, np.median([patch.width for patch in outlines.values()])
    pitch = math.radians(usual.pitch_degrees)
    px_per_m = hand_span_px / usual.hand_span_m if hand_span_px else width_px / usual.width_m
    sizes = {item.name: _size_px(item, patch, usual) / px_per_m for item, patch in outlines.items()}
    patches = {item.name: patch for item, patch in outlines.items()}
    supports = {item.name: item.on for item in outlines}

    def foot_m(name: str) -> tuple[float, float]:
        raised_m, below = 0.0, supports[name]
        for _ in supports:
            if below != TABLE:
                raised_m, below = raised_m + sizes[below][2], supports[below]
        x, y = np.divide((patches[name].centre[0], -patches[name].bottom), px_per_m)
        return x, (y - raised_m * math.cos(pitch)) / math.sin(pitch) + sizes[name][1] / 2

    feet = np.array([foot_m(item.name) for item in outlines])
    feet -= (feet.min(axis=0) + feet.max(axis=0)) / 2
    return [
        replace(
            item,
            estimate=Estimate(
                tuple(sizes[item.name].round(3).tolist()),
                tuple(foot.round(3).tolist()),
                is_round=not is_angular(patch.mask, settings.nouns),
            ),
        )
        for (item, patch), foot in zip(outlines.items(), feet, strict=True)
    ]


def _size_px(item: SceneObject, patch: Patch, settings: EstimateSettings) -> Floats:
    """The outline's height is shared between the thing's depth and its height."""
    pitch, width = math.radians(settings.pitch_degrees), patch.width
    sin, cos = math.sin(pitch), math.cos(pitch)
    if item.kind == Kind.SURFACE:
        return np.array([width, patch.height / sin, settings.surface_height_widths * width])
    height_depths = 1 if item.kind == Kind.BLOCK else settings.container_height_depths
    depth = min(width, patch.height / (sin + cos * height_depths))
    height = max((patch.height - depth * sin) / cos, settings.thinnest_widths * width)
    return np.array([width, depth, height])

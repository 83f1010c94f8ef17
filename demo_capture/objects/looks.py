"""Know an object again in another picture, taken from elsewhere and in other light."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike
from world_model.motion import Floats

_HUES = 24
_GREYS = 4
_VIVID = (0.12, 0.3)
"""The saturations between which a pixel goes from grey to having a hue."""
_DARKEST_HUE = 0.12
_SHAPE_WEIGHT = 0.3
_POSITION_WEIGHT = 0.05
"""Only enough to settle a tie between two of a kind."""

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Looks:
    colours: Floats
    features: Floats
    """The network's, of unit length."""
    position: Floats
    """As shares of the picture's sides."""

    def likeness(self, other: "Looks") -> float:
        colours = alike(self.colours, other.colours)
        return (1 - _SHAPE_WEIGHT) * colours + _SHAPE_WEIGHT * float(self.features @ other.features)


def looks_of(image: Image, patch: Patch, features: Floats) -> Looks:
    """Hues count in full and brightness hardly, since the light changes that most."""
    pixels = patch.pixels(image)[None].astype(np.float32) / 255
    degrees, saturation, value = cv2.cvtColor(pixels, cv2.COLOR_BGR2HSV)[0].T
    vivid = np.interp(saturation, _VIVID, (0, 1)) * (value > _DARKEST_HUE)
    apart = np.abs(
        (degrees[:, None] / 360 * _HUES - np.arange(_HUES) + _HUES / 2) % _HUES - _HUES / 2
    )
    hues = vivid @ _spread(apart)
    greys = (1 - vivid) @ _spread(np.abs(value[:, None] * (_GREYS - 1) - np.arange(_GREYS)))
    colours = np.concatenate([hues, greys])
    return Looks(colours / colours.sum(), features, np.divide(patch.centre, image.shape[1::-1]))


def pair_up(new: Mapping[Key, Looks], known: Mapping[str, Looks], least: float) -> dict[Key, str]:
    """The name of each new object that has a like among the known ones. No name is given twice."""
    keys, names = list(new), list(known)
    likeness = np.array([[new[k].likeness(known[n]) for n in names] for k in keys])
    if not likeness.size:
        return {}
    apart = np.array(
        [[np.hypot(*(new[k].position - known[n].position)) for n in names] for k in keys]
    )
    gains = np.where(likeness >= least, likeness - _POSITION_WEIGHT * apart, 0)
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {keys[row]: names[column] for row, column in pairs if gains[row, column] > 0}


def _spread(bins_apart: Floats) -> Floats:
    weights = np.exp(-0.5 * (bins_apart / 0.7) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))

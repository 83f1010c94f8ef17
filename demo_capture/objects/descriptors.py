"""Know an object again in another picture, taken from elsewhere and in other light."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike
from demo_capture.objects.settings.judging import DescriptorSettings
from world_model.motion import Floats

Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Descriptor:
    colours: Floats
    features: Floats
    """The network's, of unit length."""
    position: Floats
    """As shares of the picture's sides."""

    def likeness(self, other: "Descriptor", settings: DescriptorSettings) -> float:
        colours, weight = alike(self.colours, other.colours), settings.shape_weight
        return (1 - weight) * colours + weight * float(self.features @ other.features)


def descriptor_of(
    image: Image, patch: Patch, features: Floats, settings: DescriptorSettings
) -> Descriptor:
    """Hues count in full and brightness hardly, since the light changes that most."""
    pixels = patch.pixels(image)[None].astype(np.float32) / 255
    degrees, saturation, value = cv2.cvtColor(pixels, cv2.COLOR_BGR2HSV)[0].T
    is_lit = value > settings.least_hue_brightness
    vivid = np.interp(saturation, settings.vivid_saturations, (0, 1)) * is_lit
    hues, greys, blur = settings.hue_bins, settings.grey_bins, settings.blur_bins
    off_hue = np.abs((degrees[:, None] / 360 * hues - np.arange(hues) + hues / 2) % hues - hues / 2)
    off_grey = np.abs(value[:, None] * (greys - 1) - np.arange(greys))
    colours = np.append(vivid @ _spread(off_hue / blur), (1 - vivid) @ _spread(off_grey / blur))
    return Descriptor(
        colours / colours.sum(), features, np.divide(patch.centre, image.shape[1::-1])
    )


def pair_up(
    new: Mapping[Key, Descriptor],
    known: Mapping[str, Descriptor],
    least: float,
    settings: DescriptorSettings,
) -> dict[Key, str]:
    """The name of each new object that has a like among the known ones. No name is given twice."""
    keys, names = list(new), list(known)
    likeness = np.array([[new[k].likeness(known[n], settings) for n in names] for k in keys])
    if not likeness.size:
        return {}
    apart = np.array(
        [[np.hypot(*(new[k].position - known[n].position)) for n in names] for k in keys]
    )
    gains = np.where(likeness >= least, likeness - settings.position_weight * apart, 0)
    pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return {keys[row]: names[column] for row, column in pairs if gains[row, column] > 0}


def _spread(deviations: Floats) -> Floats:
    weights = np.exp(-0.5 * deviations**2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))

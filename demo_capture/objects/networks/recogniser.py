"""How likely each noun is for what is in a box, by SigLIP's likeness of picture and phrase."""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from demo_capture.images import Image
from demo_capture.objects.networks.runtime import Network
from demo_capture.objects.networks.weights import GRAPHS
from demo_capture.objects.nouns.vocabulary import PHRASES
from demo_capture.objects.settings.judging import NounSettings
from world_model.motion import Floats
from world_model.tracks import Box

_SIDE_PX = 224


class Recogniser:
    def __init__(self, weights: Path, threads: int) -> None:
        self._network = Network("recogniser", weights, threads)
        self._phrases = np.load(GRAPHS / "nouns.npy").astype(np.float32)

    def chances(self, image: Image, box: Box, settings: NounSettings) -> Counter[str]:
        # One is mirrored, so that the two are less likely to err alike.
        close, wide = (_crop(image, box, sides) for sides in settings.view_sides)
        crops = close[:, ::-1], wide
        logits = self._phrases @ np.mean([self._features(crop) for crop in crops], axis=0)
        odds, found = np.exp(logits - logits.max()), Counter[str]()
        for (noun, _), chance in zip(PHRASES, (odds / odds.sum()).tolist(), strict=True):
            found[noun] += chance
        return found

    def _features(self, crop: Image) -> Floats:
        rgb = crop[..., ::-1].astype(np.float32) / 127.5 - 1
        (features,) = self._network(image=rgb.transpose(2, 0, 1)[None].copy())
        return np.asarray(features[0])


def _crop(image: Image, box: Box, sides: float) -> Image:
    left, top, right, bottom = box
    side = round(sides * max(right - left, bottom - top)) + 1
    square = cv2.getRectSubPix(image, (side, side), ((left + right) / 2, (top + bottom) / 2))
    how = cv2.INTER_AREA if side > _SIDE_PX else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(square, (_SIDE_PX, _SIDE_PX), interpolation=how))

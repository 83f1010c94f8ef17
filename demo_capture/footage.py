"""A video, steadied and searched for hands, and kept so that any frame can be looked at again."""

import tempfile
from typing import Self

import cv2
import numpy as np

from demo_capture.hand import Hand, hand_mask
from demo_capture.images import Image
from demo_capture.steadying import Steadier, transformed
from demo_capture.video import Frame

FRAMES_PER_S = 15
"""Looked at, at most. A release takes several such frames, and more cost time and add nothing."""

_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, 92),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
)


class Footage:
    """Pictures wait in a temporary file, so that memory does not grow with the video's length."""

    def __init__(self, first: Frame) -> None:
        self.scale = first.scale
        self.shape = first.image.shape[:2]
        self.times_s: list[float] = []
        self.hands: list[list[Hand]] = []
        self.steadier = Steadier(first.image)
        self._skin: list[Image] = []
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed by __exit__)
        self._offsets = [0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self.times_s)

    def append(self, frame: Frame, hands: list[Hand]) -> None:
        image = frame.image
        if image.shape[:2] != self.shape:
            image = cv2.resize(image, self.shape[::-1])
        if not self.times_s:
            self.steadier.overlook(hand_mask(hands, self.shape))
        image = self.steadier.steady(image)
        hands = [Hand(transformed(h.landmarks, self.steadier.to_first), h.rightness) for h in hands]
        self.times_s.append(frame.time_s)
        self.hands.append(hands)
        self._skin += [hand.skin(image) for hand in hands]
        self._spool.seek(self._offsets[-1])
        self._spool.write(cv2.imencode(".jpg", image, _JPEG)[1].tobytes())
        self._offsets.append(self._spool.tell())

    def image(self, index: int) -> Image:
        self._spool.seek(self._offsets[index])
        encoded = self._spool.read(self._offsets[index + 1] - self._offsets[index])
        return np.asarray(cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_COLOR))

    def skin(self) -> Image:
        """Colours sampled from every hand so far, a row each."""
        return np.concatenate([np.empty((0, 3), np.uint8), *self._skin])

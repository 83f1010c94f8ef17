"""A video, steadied and searched for hands, and kept so that any frame can be looked at again."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

import cv2
import numpy as np

from demo_capture.hands.landmarks import Hand, hand_mask
from demo_capture.images import Image, Mask, Patch
from demo_capture.video.io import Frame
from demo_capture.video.stabilisation import Stabiliser, transformed
from world_model.motion import Floats
from world_model.poses import Point
from world_model.tracks import Box

FRAMES_PER_S = 15
"""Looked at, at most. A release takes several such frames, and more cost time and add nothing."""

_MOVED_PX = 1.5
CELL_PX = 8
_STIRRED = 7
"""Of 255, in a cell's mean colour. A webcam's noise averages out well below it."""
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
        self.views: list[Floats] = []
        """For each frame, the homography that has brought it into line with the first."""
        self.stabiliser = Stabiliser(first.image)
        self._skin: list[Image] = []
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 (closed by __exit__)
        self._extents: list[tuple[int, int]] = []
        self.thumbnails: list[Image] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # What a full disk would not take is no longer needed.
            self._spool.close()

    def __len__(self) -> int:
        return len(self.times_s)

    def append(self, frame: Frame, hands: list[Hand]) -> None:
        image = frame.image
        if image.shape[:2] != self.shape:
            image = cv2.resize(image, self.shape[::-1])
        image = self.stabiliser.steady(image, hand_mask(hands, self.shape))
        hands = [
            Hand(transformed(h.landmarks, self.stabiliser.to_first), h.rightness) for h in hands
        ]
        self.times_s.append(frame.time_s)
        self.hands.append(hands)
        self.views.append(self.stabiliser.to_first)
        self._skin += [hand.skin(image) for hand in hands]
        self.thumbnails.append(thumbnail(image))
        start = self._spool.seek(0, os.SEEK_END)
        try:
            self._extents.append((start, self._spool.write(cv2.imencode(".jpg", image, _JPEG)[1])))
            self._spool.flush()
        except OSError as error:  # It names no file.
            raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from error

    def repeat(self, time_s: float) -> None:
        """Take the latest frame again, for one in which nothing has stirred."""
        self.times_s.append(time_s)
        self.hands.append(self.hands[-1])
        self.views.append(self.views[-1])
        self.thumbnails.append(self.thumbnails[-1])
        self._extents.append(self._extents[-1])

    def image(self, index: int) -> Image:
        start, length = self._extents[index]
        self._spool.seek(start)
        encoded = self._spool.read(length)
        return np.asarray(cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_COLOR))

    def centre_in_source(self, patch: Patch) -> Point:
        return tuple(round(value * self.scale, 1) for value in patch.centre)

    def box_in_source(self, patch: Patch) -> Box:
        return patch.box_times(self.scale)

    def camera_moves(self) -> Iterator[tuple[float, tuple[float, ...]]]:
        """As a recording's `views`, in the source's pixels."""
        height, width = self.shape
        corners = np.array([(0, 0), (width, 0), (0, height), (width, height)], float)
        told, to_source = corners, np.diag([self.scale, self.scale, 1])
        for time_s, view in zip(self.times_s, self.views, strict=True):
            if np.abs((now := transformed(corners, view)) - told).max() > _MOVED_PX:
                told, back = now, to_source @ np.linalg.inv(to_source @ view)
                yield round(time_s, 3), tuple(float(f"{x:.5g}") for x in back.ravel() / back[2, 2])

    def skin(self) -> Image:
        """Colours sampled from every hand so far, a row each."""
        return np.concatenate([np.empty((0, 3), np.uint8), *self._skin])


def thumbnail(image: Image) -> Image:
    shrink = 1 / CELL_PX
    return np.asarray(cv2.resize(image, None, None, shrink, shrink, cv2.INTER_AREA))


def stirring(one: Image, other: Image) -> Mask:
    """The cells in which two thumbnails differ."""
    return np.asarray(np.abs(one.astype(np.int16) - other).max(axis=-1) > _STIRRED)

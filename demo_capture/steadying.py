"""Undo a handheld camera's drift and a webcam's changing exposure, against the first frame."""

import cv2
import numpy as np

from demo_capture.images import Image, Mask, reshaped
from world_model.motion import Floats

_FEWEST_CORNERS = 8
_STILL_PX = 0.7
_WINDOW_PX = 15
_FLOW = {"winSize": (_WINDOW_PX, _WINDOW_PX), "maxLevel": 3}


class Steadier:
    def __init__(self, first: Image) -> None:
        self._size = first.shape[1::-1]
        self._grey = cv2.cvtColor(first, cv2.COLOR_BGR2GRAY)
        self._sample = _sample(first)
        # Far apart, so that a patterned shirt cannot outvote the room.
        corners = cv2.goodFeaturesToTrack(self._grey, 120, 0.01, 18)
        self._corners = np.empty((0, 1, 2), np.float32) if corners is None else corners
        self.to_first: Floats = np.eye(2, 3)
        """Maps a point of the latest frame to where it was in the first."""

    def overlook(self, hands: Mask) -> None:
        """In a plain room the first frame's hands have most corners, and would pass for it."""
        near = reshaped(hands, cv2.MORPH_DILATE, _WINDOW_PX / 2)
        x, y = self._corners[:, 0].astype(int).T
        self._corners = self._corners[~near[y, x]]

    def steady(self, image: Image) -> Image:
        """The next frame as the first frame's camera would have taken it."""
        if len(self._corners) >= _FEWEST_CORNERS:
            self._follow(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
        image = self._warp(image)
        gains = np.clip(np.median(self._sample / _sample(image), axis=0), 0.6, 1.6)
        if np.abs(gains - 1).max() > 0.015:
            image = cv2.transform(image, np.diag(gains))
        return image

    def _follow(self, grey: Image) -> None:
        # Measured against the first frame each time, so that errors do not add up.
        found, ok, error = cv2.calcOpticalFlowPyrLK(
            self._grey, self._warp(grey), self._corners, None, **_FLOW
        )
        ok = (ok.ravel() == 1) & (error.ravel() < 20)
        then, now = self._corners[ok, 0], found[ok, 0]
        if len(then) < _FEWEST_CORNERS:
            return
        step, agree = cv2.estimateAffinePartial2D(now, then, ransacReprojThreshold=1.5)
        unmoved = np.count_nonzero(np.linalg.norm(now - then, axis=1) < _STILL_PX)
        # What moves together may be the demonstrator. A still camera gets the benefit of the doubt.
        if step is not None and agree.sum() >= max(_FEWEST_CORNERS, 2 * unmoved):
            self.to_first = step @ np.vstack([self.to_first, (0, 0, 1)])

    def _warp(self, image: Image) -> Image:
        if np.array_equal(self.to_first, np.eye(2, 3)):
            return image
        warped = cv2.warpAffine(image, self.to_first, self._size, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(warped)


def transformed(points: Floats, affine: Floats) -> Floats:
    return np.asarray(points @ affine[:, :2].T + affine[:, 2])


def _sample(image: Image) -> Floats:
    return image[8::16, 8::16].reshape(-1, 3).astype(np.float32) + 4

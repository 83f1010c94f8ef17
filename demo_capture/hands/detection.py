"""Find hands with MediaPipe, whose wheel carries the weights. No other file knows of it."""

import sys
from typing import Self

import cv2
import numpy as np
from mediapipe.python.solutions.hands import Hands

from demo_capture.hands.landmarks import PALM, WRIST, Hand
from demo_capture.hands.model_files import move_to_an_ascii_path
from demo_capture.images import Image
from world_model.motion import Floats


class HandFinder:
    """Follows up to two hands through the frames of one video, given in order."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            move_to_an_ascii_path()
        # The lite model finds hands as often as the full one does, in half the time.
        # A hand that is closed on a block scores low, so the thresholds are low too.
        self._model = Hands(
            max_num_hands=2,
            model_complexity=0,
            min_detection_confidence=0.3,
            min_tracking_confidence=0.2,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._model.close()

    def find(self, image: Image) -> list[Hand]:
        found = self._model.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
        height, width = image.shape[:2]
        hands = []
        for marks, side in zip(
            found.multi_hand_landmarks or (), found.multi_handedness or (), strict=True
        ):
            guess = side.classification[0]
            # MediaPipe expects a mirrored picture, so its "Left" is a right hand.
            rightness = guess.score if guess.label == "Left" else 1 - guess.score
            points = np.array([(mark.x * width, mark.y * height) for mark in marks.landmark])
            hands.append(Hand(points, 0.65 * rightness + 0.35 * _rightness_by_shape(points)))
        return hands


def _rightness_by_shape(points: Floats) -> float:
    """Settles MediaPipe's close calls: a hand at work on a table mostly shows its back."""
    index, little = points[[PALM[3], PALM[-1]]] - points[WRIST]
    sine = (index[0] * little[1] - index[1] * little[0]) / (
        np.hypot(*index) * np.hypot(*little) + 1e-9
    )
    return float(0.5 + 0.5 * np.tanh(3 * sine))

"""Webcams and windows of three systems, through stand-ins that behave as OpenCV's source does."""

import os
import sys
import time
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest
from mediapipe.python import solution_base

from demo_capture.hands.detection import HandFinder
from demo_capture.preview import live_window
from demo_capture.preview.live_reading import LiveReading
from demo_capture.video import camera
from demo_capture.video.io import Frame, VideoReader
from world_model.errors import InputError

PICTURE = np.full((48, 64, 3), 128, np.uint8)
MJPG = cv2.VideoWriter.fourcc(*"MJPG")


@pytest.fixture
def plug_in(monkeypatch):
    """Gives the list of all captures that were made. Each test says when they open and read."""
    monkeypatch.setattr(camera, "PATIENCE_S", 0.5)
    monkeypatch.setattr(camera, "_WARMING_UP_S", 0)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    made = []

    def plug(platform, opens=lambda capture: True, reads=lambda capture: True):
        class Capture:
            def __init__(self, *arguments):
                self.arguments, self.codec, self.count = arguments, None, 0
                self.environment, self.is_open = dict(os.environ), opens(self)
                made.append(self)

            def isOpened(self):
                return self.is_open

            def set(self, _, value):
                self.codec = value

            def get(self, _):
                return 0

            def read(self):
                self.count += 1
                return (True, PICTURE) if self.is_open and reads(self) else (False, None)

            def release(self):
                self.is_open = False

        monkeypatch.setattr(cv2, "VideoCapture", Capture)
        monkeypatch.setattr(sys, "platform", platform)
        return made

    return plug


def test_failed_reads_are_tried_again_until_the_camera_is_gone(plug_in):
    made = plug_in("linux", reads=lambda capture: capture.count in (3, 4, 7, 8, 10))
    assert len(list(camera.open_camera("0"))) == 5
    assert [capture.is_open for capture in made] == [False]


def test_macos_is_given_time_to_ask(plug_in, monkeypatch):
    allowed_s, told = time.monotonic() + 0.7, []
    plug_in("darwin", opens=lambda capture: time.monotonic() > allowed_s)
    assert next(camera.open_camera("0", told.append))[1] is PICTURE
    assert ["macOS asks" in text for text in told] == [True]

    allowed_s = time.monotonic() + 100
    monkeypatch.setattr(camera, "PERMISSION_S", 0.1)
    with pytest.raises(InputError, match="privacy settings"):
        camera.open_camera("0")


def test_windows_opens_without_hardware_transforms(plug_in):
    made = plug_in("win32")
    next(camera.open_camera("1"))
    assert made[0].environment["OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS"] == "0"


@pytest.mark.parametrize("codec", [MJPG, None])
def test_linux_opens_a_stable_name_in_whichever_format_works(plug_in, codec):
    made = plug_in("linux", reads=lambda capture: capture.codec == codec)
    name = "/dev/v4l/by-id/usb-webcam-video-index0"
    assert len(list(islice(camera.open_camera(name), 3))) == 3
    assert made[-1].arguments == (name, cv2.CAP_V4L2)


@pytest.mark.parametrize(("platform", "key"), [("darwin", None), ("win32", live_window.Key.QUIT)])
def test_a_window_that_is_not_visible_is_only_minimised_on_macos(monkeypatch, platform, key):
    visible = iter([1, 0])
    monkeypatch.setattr(sys, "platform", platform)
    for name in ("namedWindow", "imshow"):
        monkeypatch.setattr(cv2, name, lambda *_: None)
    monkeypatch.setattr(cv2, "waitKey", lambda _: -1)
    monkeypatch.setattr(cv2, "getWindowProperty", lambda *_: next(visible))
    window = live_window.LiveWindow()
    assert [window.show(Frame(0, PICTURE), LiveReading(), False) for _ in range(2)] == [None, key]


def test_hands_are_found_on_windows_under_a_name_that_is_not_ascii(monkeypatch, tmp_path, sample):
    home = tmp_path / "José"
    home.symlink_to(Path(solution_base.__file__).parents[2])
    monkeypatch.setattr(solution_base, "__file__", str(home / "mediapipe/python/solution_base.py"))
    monkeypatch.setattr(sys, "platform", "win32")
    with VideoReader(sample) as reader, HandFinder() as finder:
        home.unlink()  # As good as unreadable, which it is to MediaPipe on Windows.
        assert len(finder.find(reader.frame_at(2.5).image)) == 1
    assert solution_base.__file__.isascii()

"""Sources of live pictures: a webcam, a network stream, or a file played as if it were one."""

import os
import sys
import time
from collections.abc import Callable, Generator
from pathlib import Path

import cv2

from demo_capture.images import Image
from demo_capture.video.io import VideoReader
from world_model.errors import InputError, Remedy

Pictures = Generator[tuple[float, Image], None, None]
"""Each with its time in seconds, from any origin."""

PATIENCE_S = 3.0
"""For a webcam that gives no picture. Some fail their first reads, or drop a few on the way."""
PERMISSION_S = 20.0
"""On macOS, opening a camera only asks the user, and fails at once without their answer."""
_RETRY_AFTER_S = 0.1
_STREAM_TIMEOUT_MS = 8000
_WARMING_UP_S = 1.0
_DEVICES = ("/dev/video", "/dev/v4l/")
_MOST_NUMBERS = 4


def is_file(source: str) -> bool:
    return not (source.isdecimal() or "://" in source or source.startswith(_DEVICES))


def open_camera(source: str, tell: Callable[[str], None] = lambda _: None) -> Pictures:
    """Pictures as they come, until the source ends or is unplugged."""
    if is_file(source):
        if not Path(source).is_file():
            raise InputError(
                f"There is no camera or file {source!r}. A camera is a number (0 is the "
                "built-in one), a stream's URL or a video file.",
                Remedy.CHOOSE_A_CAMERA,
            )
        return _played(VideoReader(Path(source)))
    if "://" in source:
        timeouts = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
        options = [value for name in timeouts for value in (name, _STREAM_TIMEOUT_MS)]
        capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, options)
        # FFmpeg does its own waiting, so a read that fails is the stream's end.
        if (first := _read(capture, 0)) is None:
            capture.release()
            raise InputError(why_not(source))
        return _captured(capture, first, 0)
    if (opened := webcam(source, _permission_wait_s(source, tell))) is None:
        raise InputError(why_not(source))
    capture, first = opened
    # Exposure and white balance settle, and blocks are learned from the first frame.
    ready_s = time.monotonic() + _WARMING_UP_S
    while time.monotonic() < ready_s and (newer := _read(capture, PATIENCE_S)) is not None:
        first = newer
    return _captured(capture, first, PATIENCE_S)


def webcam(source: str, wait_s: float = 0) -> tuple[cv2.VideoCapture, Image] | None:
    """Opened, and its first picture. It is asked again for `wait_s` if it does not open."""
    give_up_s = time.monotonic() + wait_s
    # V4L2 prefers raw formats, which a hub or a virtual machine may be too slow to carry.
    for codec in ("MJPG", None) if sys.platform == "linux" else (None,):
        while not (capture := _device(source)).isOpened():
            capture.release()
            if time.monotonic() >= give_up_s:
                return None
            time.sleep(5 * _RETRY_AFTER_S)
        if codec:
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*codec))
        if (first := _read(capture, PATIENCE_S)) is not None:
            return capture, first
        capture.release()
    return None


def likely_cameras() -> list[str]:
    """Only Linux lists its cameras. Elsewhere they can only be tried, by number."""
    if sys.platform != "linux":
        return list(map(str, range(_MOST_NUMBERS)))
    numbers = (path.name.removeprefix("video") for path in Path("/dev").glob("video[0-9]*"))
    return sorted(filter(str.isdecimal, numbers), key=int)


def _device(source: str) -> cv2.VideoCapture:
    if sys.platform == "win32":
        # With them, Media Foundation takes up to a minute to open some webcams.
        os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    if source.isdecimal():
        return cv2.VideoCapture(min(int(source), 99))
    return cv2.VideoCapture(source, cv2.CAP_V4L2)  # Or FFmpeg would take the name for a file's.


def _permission_wait_s(source: str, tell: Callable[[str], None]) -> float:
    if sys.platform != "darwin":
        return 0
    is_open = (trial := _device(source)).isOpened()
    trial.release()
    if not is_open:
        tell(f"If macOS asks whether the camera may be used, allow it within {PERMISSION_S:g} s.")
    return PERMISSION_S


def _read(capture: cv2.VideoCapture, patience_s: float) -> Image | None:
    give_up_s = time.monotonic() + patience_s
    while True:
        is_read, image = capture.read()
        if is_read and image is not None:
            return image
        if time.monotonic() >= give_up_s:
            return None
        time.sleep(_RETRY_AFTER_S)


def _played(reader: VideoReader) -> Pictures:
    with reader:
        started_s = None
        for time_s, image in reader.pictures():
            if started_s is not None:
                time.sleep(max(0.0, started_s + time_s - time.monotonic()))
            yield time_s, image
            # The clock starts once the first picture has been taken up, so that it can be held.
            started_s = started_s or time.monotonic()


def _captured(capture: cv2.VideoCapture, image: Image | None, patience_s: float) -> Pictures:
    # A stream of known length is a file on a server: it would come as fast as it is asked for.
    finite = capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1
    started_s = time.monotonic()
    try:
        while image is not None:
            now_s = time.monotonic() - started_s
            time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if finite else now_s
            time.sleep(max(0.0, time_s - now_s))
            yield time_s, image
            image = _read(capture, patience_s)
    finally:
        capture.release()


def why_not(source: str) -> str:
    if "://" in source:
        return f"The stream {source} sends no video. Check that it plays in a browser or player."
    device = Path(f"/dev/video{source}" if source.isdecimal() else source)
    if sys.platform != "linux":
        return (
            f"Camera {source} cannot be opened. Allow your terminal to use the camera in the "
            "system's privacy settings, close other programs that use it, or try another number."
        )
    return device_trouble(source, device)


def device_trouble(source: str, device: Path) -> str:
    """Why a Linux video device gave no picture."""
    if not device.exists():
        others = ", ".join(sorted(p.name[5:] for p in device.parent.glob("video[0-9]*")))
        advice = f"Try camera {others}" if others else "Plug one in"
        return f"There is no camera {source}. {advice}; or film with a phone and add the file."
    if not os.access(device, os.R_OK | os.W_OK):
        return f"You may not use {device}. Run `sudo usermod -aG video $USER` and log in again."
    return (
        f"Camera {source} is busy, or gives no picture. Close other programs that use it, such as "
        "a video call or a browser tab, or try another number."
    )

"""Read video files upright and with their real times, and write ones that browsers play."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from demo_capture.images import Image
from world_model.errors import InputError
from world_model.recording import MAX_DURATION_S

WORKING_SIDE_PX = 640
_FORMATS = "MP4, MOV and WebM files work, with H.264, HEVC or VP9 inside."
# A playlist or concat file would make FFmpeg open other files and addresses.
_LOCAL_ONLY = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,gif,ogg,flv,asf,h264,hevc,mjpeg,yuv4mpegpipe",
}


@dataclass(frozen=True)
class Frame:
    time_s: float
    image: Image
    scale: float = 1.0
    """Pixels of the source, as displayed, to one pixel of `image`."""


def working_size(width: int, height: int) -> tuple[int, int]:
    """The size at which a picture is looked at. Even, as video encoders want."""
    shrink = WORKING_SIDE_PX / max(width, height)
    return max(2, round(width * shrink / 2) * 2), max(2, round(height * shrink / 2) * 2)


class VideoReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._container = av.open(str(path.resolve()), options=_LOCAL_ONLY)
        except av.FFmpegError as error:
            raise InputError(f"{path} is not a video that can be read. {_FORMATS}") from error
        self.duration_s = (self._container.duration or 0) / av.time_base
        self.broke_off_s: float | None = None
        """Where damage ended the reading, if it did."""
        if not self._container.streams.video:
            self._container.close()
            raise InputError(f"{path} has no picture in it. {_FORMATS}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def frames(self, most_per_s: float = math.inf) -> Iterator[Frame]:
        """Frames at the working size, thinned to `most_per_s`. The last is never left out."""
        due_s, skipped = 0.0, None
        for time_s, frame in self._decoded():
            skipped = time_s, frame
            if time_s >= due_s:
                # The slack keeps 30 fps with jitter from falling to a third of its frames.
                due_s, skipped = time_s + 0.88 / most_per_s, None
                yield _upright(time_s, frame)
        if skipped:
            yield _upright(*skipped)

    def pictures(self) -> Iterator[tuple[float, Image]]:
        """Every frame at its own size, with its time."""
        for time_s, frame in self._decoded():
            yield time_s, _turned(frame.to_ndarray(format="bgr24"), frame)

    def frame_at(self, time_s: float) -> Frame:
        """The first frame from then on, or else the last. It uses the reader up."""
        stream, found = self._container.streams.video[0], next(self._decoded())[1]
        if time_s > 0 and found.pts is not None and stream.time_base:
            wanted = found.pts + round(time_s / stream.time_base)
            with contextlib.suppress(av.FFmpegError):
                self._container.seek(wanted, stream=stream)
                for found in self._container.decode(stream):
                    if (found.pts or 0) >= wanted:
                        break
        return _upright(time_s, found)

    def _decoded(self) -> Iterator[tuple[float, av.VideoFrame]]:
        stream = self._container.streams.video[0]
        stream.thread_type = "AUTO"
        start_s, latest_s = None, -math.inf
        try:
            for index, frame in enumerate(self._container.decode(stream)):
                stamp_s = (
                    index / float(stream.guessed_rate or 25) if frame.pts is None else frame.time
                )
                start_s = stamp_s if start_s is None else start_s
                if max(self.duration_s, stamp_s - start_s) > MAX_DURATION_S:
                    raise InputError(
                        f"{self._path} lasts over {MAX_DURATION_S // 60} minutes, which is the "
                        "limit. Cut it into shorter demonstrations."
                    )
                if stamp_s - start_s > latest_s:
                    latest_s = stamp_s - start_s
                    yield latest_s, frame
        except av.FFmpegError:
            self.broke_off_s = latest_s
        if start_s is None:
            raise InputError(f"No frame of {self._path} can be decoded. {_FORMATS}")


def _upright(time_s: float, frame: av.VideoFrame) -> Frame:
    width, height = working_size(frame.width, frame.height)
    image = frame.to_ndarray(width=width, height=height, format="bgr24", interpolation="AREA")
    return Frame(time_s, _turned(image, frame), max(frame.width, frame.height) / WORKING_SIDE_PX)


def _turned(image: np.typing.ArrayLike, frame: av.VideoFrame) -> Image:
    return np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)), np.uint8)


class VideoWriter:
    """Writes H.264 in MP4. With `live`, the file is always whole but for its last half second."""

    def __init__(self, path: Path, *, live: bool = False, quality: int = 20) -> None:
        self._path = path
        self._codec_options = {"crf": str(quality), "preset": "veryfast"}
        options = {"movflags": "faststart"}
        if live:
            self._codec_options |= {"preset": "ultrafast", "tune": "zerolatency"}
            options = {"movflags": "empty_moov", "frag_duration": "500000", "flush_packets": "1"}
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            self._container = av.open(str(path.resolve()), "w", format="mp4", options=options)
        self._stream: av.VideoStream | None = None
        self._last_ms = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def write(self, image: Image, time_s: float) -> None:
        if self._stream is None:
            self._stream = self._container.add_stream("libx264", 30, self._codec_options)
            self._stream.height, self._stream.width = (side // 2 * 2 for side in image.shape[:2])
            self._stream.pix_fmt = "yuv420p"
            self._stream.codec_context.time_base = Fraction(1, 1000)
        frame = av.VideoFrame.from_ndarray(image, format="bgr24")
        frame.pts = self._last_ms = max(self._last_ms + 1, round(time_s * 1000))
        frame.time_base = Fraction(1, 1000)
        with self._explained():
            self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        stream, self._stream = self._stream, None
        with self._explained():
            if stream is not None:
                self._container.mux(stream.encode())
            self._container.close()
        if self._last_ms < 0:
            self._path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}.") from error


def at_working_size(time_s: float, image: Image) -> Frame:
    """A camera's picture as a frame like those of a file."""
    height, width = image.shape[:2]
    resized = cv2.resize(image, working_size(width, height), interpolation=cv2.INTER_AREA)
    return Frame(time_s, resized, max(width, height) / WORKING_SIDE_PX)


@contextlib.contextmanager
def finished_video(path: Path) -> Iterator[VideoWriter]:
    """A writer whose file takes the place of `path` only once it is complete."""
    if path.suffix.lower() not in (".mp4", ".m4v", ".mov") or path.is_dir():
        raise InputError(f"Cannot write {path}: the video is an MP4, so end its name in .mp4.")
    draft = path.with_name(f".{path.name}")
    try:
        with VideoWriter(draft) as writer:
            yield writer
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()

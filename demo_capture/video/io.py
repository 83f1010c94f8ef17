"""Read video files as a player shows them, with their real times."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import av
import cv2

from demo_capture.images import Image
from demo_capture.video.display import as_displayed, square_size
from world_model.errors import InputError
from world_model.tracks import MAX_DURATION_S

WORKING_SIDE_PX = 640
_MISSING_S = 0.5
"""A file whose frames end this long before its header says has been cut off."""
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
        """Where damage, or the file's early end, stopped the reading."""
        if not self._container.streams.video:
            self._container.close()
            raise InputError(f"{path} has no picture in it. {_FORMATS}")
        self._stream = self._container.streams.video[0]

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
                yield self._working(time_s, frame)
        if skipped:
            yield self._working(*skipped)

    def pictures(self) -> Iterator[tuple[float, Image]]:
        """Every frame at its own size, with its time."""
        for time_s, frame in self._decoded():
            yield time_s, as_displayed(frame, self._stream, square_size(frame, self._stream))

    def frame_at(self, time_s: float) -> Frame:
        """The first frame from then on, or else the last. It uses the reader up."""
        stream, found = self._stream, next(self._decoded())[1]
        if time_s > 0 and found.pts is not None and stream.time_base:
            wanted = found.pts + round(time_s / stream.time_base)
            with contextlib.suppress(av.FFmpegError):
                self._container.seek(wanted, stream=stream)
                for found in self._container.decode(stream):
                    if (found.pts or 0) >= wanted:
                        break
        return self._working(time_s, found)

    def _working(self, time_s: float, frame: av.VideoFrame) -> Frame:
        size = square_size(frame, self._stream)
        image = as_displayed(frame, self._stream, working_size(*size))
        return Frame(time_s, image, max(size) / WORKING_SIDE_PX)

    def _promised_s(self, stream: av.VideoStream) -> float:
        """How long the header says that the picture lasts. Sound may well last longer."""
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if written := stream.metadata.get("DURATION"):  # Matroska's, as in 00:01:02.500
            with contextlib.suppress(ValueError):
                hours, minutes, seconds = map(float, written.split(":"))
                return (
                    3600 * hours
                    + 60 * minutes
                    + seconds
                    - float((stream.start_time or 0) * (stream.time_base or 0))
                )
        return 0.0 if self._container.streams.audio else self.duration_s

    def _decoded(self) -> Iterator[tuple[float, av.VideoFrame]]:
        stream = self._stream
        stream.thread_type = "AUTO"
        start_s, latest_s, shown_for_s = None, -math.inf, 0.0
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
                    shown_for_s = float((frame.duration or 0) * (frame.time_base or 0))
                    yield latest_s, frame
        except av.FFmpegError:
            self.broke_off_s = latest_s
        else:
            if self._promised_s(stream) - latest_s - shown_for_s > _MISSING_S:
                self.broke_off_s = latest_s
        if start_s is None:
            raise InputError(f"No frame of {self._path} can be decoded. {_FORMATS}")


def at_working_size(time_s: float, image: Image) -> Frame:
    """A camera's picture as a frame like those of a file."""
    height, width = image.shape[:2]
    resized = cv2.resize(image, working_size(width, height), interpolation=cv2.INTER_AREA)
    return Frame(time_s, resized, max(width, height) / WORKING_SIDE_PX)

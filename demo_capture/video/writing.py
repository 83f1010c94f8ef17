"""Write videos that browsers play."""

import contextlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from demo_capture.images import Image
from world_model.drafts import draft_beside
from world_model.errors import InputError


class VideoWriter:
    """Writes H.264 in MP4. With `live`, the file is always whole but for its last half second."""

    def __init__(
        self, path: Path, *, live: bool = False, quality: int = 20, known_as: Path | None = None
    ) -> None:
        self._path, self._known_as = path, known_as or path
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
            raise InputError(f"Cannot write {self._known_as}: {error.strerror}.") from error


@contextlib.contextmanager
def finished_video(path: Path) -> Iterator[VideoWriter]:
    """A writer whose file takes the place of `path` only once it is complete."""
    if path.suffix.lower() not in (".mp4", ".m4v", ".mov") or path.is_dir():
        raise InputError(f"Cannot write {path}: the video is an MP4, so end its name in .mp4.")
    with draft_beside(path) as draft:
        with VideoWriter(draft, known_as=path) as writer:
            yield writer
        draft.replace(path)

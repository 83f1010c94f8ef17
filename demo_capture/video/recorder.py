"""Write a camera's pictures to disk as they arrive, on a thread that nothing else can hold up."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from demo_capture.images import Image
from demo_capture.video.camera import is_file, open_camera
from demo_capture.video.io import Frame, at_working_size
from demo_capture.video.writing import VideoWriter
from world_model.errors import InputError
from world_model.tracks import MAX_DURATION_S


class Recorder:
    def __init__(
        self, source: str, most_s: float | None = None, tell: Callable[[str], None] = print
    ) -> None:
        self._source = source
        self._most_s = min(most_s or MAX_DURATION_S, MAX_DURATION_S - 1)
        self._pictures = open_camera(source, tell)
        if (first := next(self._pictures, None)) is None:
            raise InputError(f"Camera {source} stopped before its first picture. Plug it in again.")
        self._first = first
        self.latest: tuple[Path | None, Frame] = None, at_working_size(*self._first)
        """The newest frame, timed from the start of the take that it belongs to, if any."""
        self.finished = threading.Event()
        """The take has reached its length, or the source has ended."""
        self.cut_off = False
        """A live camera stopped sending."""
        self.failure: Exception | None = None
        self._take: Path | None = None
        self._closing = False
        self._told = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._told.set()
        self._thread.join()

    def record_to(self, take: Path | None) -> None:
        """Start a take, or with None end one and go back to waiting. A file then rewinds."""
        self._take = take
        self._told.set()

    def _run(self) -> None:
        try:
            picture: tuple[float, Image] | None = self._first
            while picture and not self._closing:
                picture = self._wait(picture) if self._take is None else self._record(picture)
        except Exception as error:  # Raised again by whoever waits for this thread.
            self.failure = error
        finally:
            self._pictures.close()
            self.finished.set()

    def _wait(self, picture: tuple[float, Image]) -> tuple[float, Image] | None:
        self.latest = None, at_working_size(*picture)
        if not is_file(self._source):
            return self._next()
        self._told.wait()
        self._told.clear()
        return picture

    def _record(self, first: tuple[float, Image]) -> tuple[float, Image] | None:
        take = self._take
        picture: tuple[float, Image] | None = first
        if take is not None:
            with VideoWriter(take, live=True) as writer:
                while picture and self._take == take and not self._closing:
                    time_s = picture[0] - first[0]
                    if time_s > self._most_s:
                        return None
                    writer.write(picture[1], time_s)
                    self.latest = take, at_working_size(time_s, picture[1])
                    picture = self._next()
        if picture and is_file(self._source) and not self._closing:
            self._pictures.close()
            self._pictures = open_camera(self._source)
            return self._next()
        return picture

    def _next(self) -> tuple[float, Image] | None:
        picture = next(self._pictures, None)
        self.cut_off = picture is None and not is_file(self._source)
        return picture

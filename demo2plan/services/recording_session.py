"""One sitting before the camera: a recorder, a live reading and, if wanted, a window with keys."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from demo2plan.files import unused
from demo2plan.workspace.store import Workspace
from demo_capture.known_object import KnownObject
from demo_capture.preview.live_reading import LiveReader, LiveReading
from demo_capture.preview.live_window import Key, LiveWindow
from demo_capture.video.footage import FRAMES_PER_S, Footage
from demo_capture.video.reading import check_boxes
from demo_capture.video.recorder import Recorder
from segmentation.moves import read_moves
from segmentation.pairs import live_features
from world_model.errors import NothingDemonstratedError, Remedy
from world_model.motion import Floats

_LOOK_AFRESH_S = 2.0


@dataclass(frozen=True)
class Take:
    path: Path | None
    wanted: bool
    """False if the user quit instead of stopping."""
    footage: Footage | None
    """What the live reading gathered of it. Whoever takes it closes it."""


class RecordingSession:
    def __init__(
        self,
        workspace: Workspace,
        name: str,
        known: Sequence[KnownObject] | None,
        tell: Callable[[str], None],
    ) -> None:
        self._folder = workspace.root / "takes"
        self._segmenter = workspace.segmenter()
        self._name = name
        self._known = known
        self._tell = tell
        self._take: Path | None = None
        self._watched: Path | None = None
        self._reading = LiveReading()
        self._over = threading.Event()

    def record(self, camera: str, seconds: float | None, preview: bool) -> Take:
        """With no window, or a set length, the take starts at once. Ctrl-C stops it."""
        wanted, gathered = True, list[Footage | None]()
        with ExitStack() as stack:
            window = stack.enter_context(LiveWindow()) if preview else None
            reader = stack.enter_context(
                LiveReader(self._known, self._label, partial(read_moves, segmenter=self._segmenter))
            )
            recorder = stack.enter_context(Recorder(camera, seconds, self._tell))
            check_boxes(self._known or (), recorder.latest[1], f"camera {camera}")
            watcher = threading.Thread(target=self._watch, args=(recorder, reader), daemon=True)
            watcher.start()
            stack.callback(lambda: gathered.append(reader.hand_over()))
            stack.callback(watcher.join)
            stack.callback(self._over.set)
            try:
                if window is None or seconds is not None:
                    self._start(recorder)
                wanted = self._attend(recorder, window)
            except KeyboardInterrupt:
                self._tell("Stopped.")
        if recorder.failure is not None:
            raise recorder.failure
        if recorder.cut_off:
            self._tell("The camera stopped sending pictures.")
        path = self._take if self._take and self._take.exists() else None
        return Take(path, wanted, gathered[0] if self._watched == path else None)

    def _attend(self, recorder: Recorder, window: LiveWindow | None) -> bool:
        while not recorder.finished.wait(0 if window else 0.1):
            take, frame = recorder.latest
            key = window.show(frame, self._reading, take is not None) if window else None
            if key == Key.QUIT:
                return False
            if key == Key.START_OR_STOP and self._take:
                break
            if key == Key.START_OR_STOP:
                self._start(recorder)
            elif key == Key.REDO and self._take:
                self._tell(f"That take stays in {self._take}.")
                self._take = None
                recorder.record_to(None)
        return True

    def _start(self, recorder: Recorder) -> None:
        self._take = unused(self._folder / f"{self._name}.mp4")
        recorder.record_to(self._take)
        self._tell(f"Recording to {self._take}. Ctrl-C stops and keeps it.")

    def _watch(self, recorder: Recorder, reader: LiveReader) -> None:
        try:
            self._read_live(recorder, reader)
        except Exception as error:  # The take matters more than its provisional reading.
            self._reading = LiveReading(warnings=("The live reading failed; recording goes on.",))
            self._tell(f"The live reading has a fault, and recording goes on without it: {error!r}")

    def _read_live(self, recorder: Recorder, reader: LiveReader) -> None:
        """Read the newest frame, as often as a file's frames are read. Others are only saved."""
        seen, fresh_s, due_s = None, 0.0, 0.0
        told: set[tuple[object, str]] = set()
        while not self._over.wait(0.005):
            take, frame = recorder.latest
            now_s = time.monotonic()
            if now_s < due_s or (frame is seen and take is not None):
                continue
            # Until the take starts, blocks are being laid out, so they are looked for again.
            if take != self._watched or (take is None and now_s - fresh_s > _LOOK_AFRESH_S):
                reader.restart()
                self._watched, fresh_s = take, now_s
            seen, due_s = frame, now_s + 0.88 / FRAMES_PER_S
            self._reading = reader.see(frame, now_s)
            # Only once, since a provisional move or warning can go and come back.
            for occasion, text in _news(self._reading, take):
                if (occasion, text) not in told:
                    told.add((occasion, text))
                    self._tell(text)

    def _label(
        self, times_s: Floats, path: Floats, blocks: Sequence[Floats], carried_from: Floats | None
    ) -> str:
        row = live_features(times_s, path, blocks, carried_from)
        return self._segmenter.label(row)[0]


def _news(reading: LiveReading, take: Path | None) -> Iterator[tuple[object, str]]:
    """What to say, each with its occasion, so that the same move made again is news."""
    for warning in reading.warnings:
        yield None, warning
    for number, move in enumerate(reading.moves):
        yield (take, number), f"Saw {move.block} go onto {move.onto}."


def record_take(
    workspace: Workspace,
    name: str,
    known: Sequence[KnownObject] | None,
    *,
    camera: str,
    seconds: float | None,
    preview: bool,
    tell: Callable[[str], None],
) -> tuple[Path, Footage | None]:
    """The video of a take that is to be learned from, and what was gathered of it meanwhile."""
    take = RecordingSession(workspace, name, known, tell).record(camera, seconds, preview)
    if take.path is None:
        raise NothingDemonstratedError("Nothing was recorded.")
    if not take.wanted:
        message = f"You quit, so nothing was learned. The video is kept as {take.path}."
        raise NothingDemonstratedError(
            message, Remedy.ADD_THE_TAKE, take=take.path, workspace=workspace.root
        )
    return take.path, take.footage

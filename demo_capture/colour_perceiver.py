"""The perceiver for videos, which knows objects by their colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from demo_capture.known_object import KnownObject
from world_model.errors import Cure, NothingDemonstratedError
from world_model.progress import Progress
from world_model.recording import Recording


@dataclass(frozen=True)
class ColourPerceiver:
    known: Sequence[KnownObject] | None = None

    def check(self, source: Path) -> None:
        from demo_capture.video import VideoReader  # OpenCV and FFmpeg are slow to import.

        with VideoReader(source) as reader:
            next(reader.frames())

    def perceive(self, source: Path, progress: Progress) -> Recording:
        from demo_capture.video_reading import read_video  # So is MediaPipe.

        return read_video(source, self.known, progress)

    def why_nothing(self, source: Path, recording: Recording) -> NothingDemonstratedError:
        names, cure = ", ".join(item.name for item in recording.objects), Cure.BOX_THE_OBJECTS
        if not recording.hands:
            cause = "no hand was seen. Keep the whole hand in the picture, bare and well lit."
        elif not names:
            cause = (
                "no block was found. Use blocks that stand out from the table and are in the "
                "first frame, or box them."
            )
        else:
            cause = (
                f"none of the blocks found ({names}) was picked up, put down elsewhere and let "
                "go. If one was overlooked, box it; or keep the demonstration and insert the move."
            )
        doubts = (doubt.text for doubt in recording.doubts)
        message = " ".join([f"Nothing was learned from {source}: {cause}", *doubts])
        return NothingDemonstratedError(message, cure if recording.hands else None, path=source)

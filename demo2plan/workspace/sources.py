"""A file to learn from: a video or a track log, with what the user has said about it."""

import math
from dataclasses import dataclass
from pathlib import Path

from demo2plan.workspace.files import digest
from demo2plan.workspace.store import Reading
from demo_capture.objects_file import KnownObject
from demo_capture.track_reading import DEFAULT_BLOCK_SIZE_M, read_tracks
from world_model.errors import InputError
from world_model.progress import Progress
from world_model.recording import Recording


def is_track_log(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


@dataclass(frozen=True)
class Source:
    path: Path
    objects: tuple[KnownObject, ...] | None = None
    block_size_m: float = DEFAULT_BLOCK_SIZE_M

    def check(self) -> None:
        """Find quickly what would otherwise fail after other files' long work."""
        if not self.path.is_file():
            cause = "is not a file" if self.path.exists() else "does not exist"
            raise InputError(f"{self.path} {cause}. Give a video, or a track log ending in .csv.")
        if not (math.isfinite(self.block_size_m) and self.block_size_m > 0):
            raise InputError("--block-size must be over 0. It is in metres, such as 0.05.")
        if not is_track_log(self.path):
            from demo_capture.video import VideoReader

            with VideoReader(self.path) as reader:
                next(reader.frames())
        elif self.objects:
            raise InputError(
                f"{self.path} is a track log, which names its own objects. Leave out --objects."
            )

    def reading(self) -> Reading:
        size_m = self.block_size_m if is_track_log(self.path) else None
        return Reading(digest(self.path), self.objects, size_m)

    def read(self, progress: Progress) -> Recording:
        if is_track_log(self.path):
            return read_tracks(self.path, self.block_size_m)
        from demo_capture.video_reading import read_video  # MediaPipe takes a second to import.

        return read_video(self.path, self.objects, progress)

    def why_nothing(self, recording: Recording) -> str:
        """Say why a recording has no move, and what would help."""
        names = ", ".join(item.name for item in recording.objects)
        if is_track_log(self.path):
            cause = "no block is moved by a hand" if recording.hands else "no row is of kind hand"
            cause += "."
        elif not recording.hands:
            cause = "no hand was seen. Keep the whole hand in the picture, bare and well lit."
        elif not names:
            cause = (
                "no block was found. Use blocks that stand out from the table and are in the "
                "first frame, or box them with --objects."
            )
        else:
            cause = (
                f"none of the blocks found ({names}) was picked up, put down elsewhere and let "
                "go. If one was overlooked, box it with --objects; or keep the demonstration "
                "with --keep and insert the move with `correct`."
            )
        doubts = (doubt.text for doubt in recording.doubts)
        return " ".join([f"Nothing was learned from {self.path}: {cause}", *doubts])

"""The two perceivers for videos. OpenCV, MediaPipe and the networks are imported only for use."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from demo_capture.known_object import KnownObject
from demo_capture.objects.settings import Settings
from world_model.errors import NothingDemonstratedError, Remedy
from world_model.progress import Progress, no_progress
from world_model.tracks import Tracks

if TYPE_CHECKING:
    from demo_capture.objects.outlines.masks import Outliner
    from demo_capture.video.footage import Footage


class PerceiverName(StrEnum):
    NEURAL = "neural"
    COLOUR = "colour"


@dataclass(frozen=True)
class _VideoPerceiver:
    known: Sequence[KnownObject] | None = None
    settings: Settings = field(default=Settings(), kw_only=True)
    live: "Footage | None" = field(default=None, kw_only=True)
    """What was gathered of the video while it was recorded."""

    def check(self, source: Path) -> None:
        from demo_capture.video.io import VideoReader

        with VideoReader(source) as reader:
            next(reader.frames())

    def why_nothing(self, source: Path, tracks: Tracks) -> NothingDemonstratedError:
        names, remedy = ", ".join(item.name for item in tracks.objects), Remedy.BOX_THE_OBJECTS
        if not tracks.hands:
            cause = (
                "no hand was seen. Keep the whole hand in the picture, bare and well lit; or keep "
                "the demonstration and insert its moves."
            )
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
        message = " ".join(
            [f"Nothing was learned from {source}: {cause}", *map(str, tracks.doubts)]
        )
        return NothingDemonstratedError(message, remedy if tracks.hands else None, path=source)


@dataclass(frozen=True)
class ColourPerceiver(_VideoPerceiver):
    """Knows blocks by their colours, and needs no download."""

    def perceive(self, source: Path, progress: Progress = no_progress) -> Tracks:
        from demo_capture.objects.colour.interpretation import read_footage
        from demo_capture.video.reading import read_video

        return read_video(
            source,
            lambda footage: read_footage(footage, self.known, self.settings, progress),
            self.known,
            progress,
            self.live,
        )


@dataclass(frozen=True)
class NeuralPerceiver(_VideoPerceiver):
    """Outlines whatever comes and goes with SAM 2.1. It raises `NoWeightsError` without a model."""

    models_folder: Path | None = None
    threads: int = 0
    """With none, there is one for each core."""

    def load(self, progress: Progress = no_progress) -> "Outliner":
        """Do ahead what `perceive` would otherwise make its user wait for."""
        from demo_capture.objects.networks.models import Models
        from demo_capture.objects.outlines.masks import Outliner

        import_module("demo_capture.objects.tracking.tracker")
        return Outliner(Models(self.models_folder, progress, self.threads).sam, self.settings)

    def perceive(self, source: Path, progress: Progress = no_progress) -> Tracks:
        from demo_capture.objects.networks.weights import SEGMENTER, weights_of
        from demo_capture.video.reading import read_video

        def read_footage(footage: "Footage") -> Tracks:
            outliner = loading.result()
            from demo_capture.objects.interpretation import Interpretation
            from demo_capture.objects.tracking.clip import Clip
            from demo_capture.objects.tracking.tracker import Tracker

            clip = Clip(footage, self.settings)
            tracker = Tracker(clip, outliner, self.known, progress)
            return Interpretation(clip, tracker.things).tracks(tracker.doubts, tracker.arm_tips)

        weights_of(SEGMENTER, self.models_folder, progress)
        with ThreadPoolExecutor(1) as meanwhile:  # The hand model leaves a core free.
            loading = meanwhile.submit(self.load)
            return read_video(source, read_footage, self.known, progress, self.live)

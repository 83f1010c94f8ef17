"""A file to learn from: a video or a track log, with what the user has said about it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.files import digest
from demo2plan.workspace.mends.history import Reading
from demo2plan.workspace.mends.objects import MakeContainer, SetType
from demo_capture.known_object import KnownObject
from demo_capture.objects.networks.weights import SEGMENTER, NoWeightsError, weights_of
from demo_capture.perceiver import ColourPerceiver, NeuralPerceiver, PerceiverName
from demo_capture.track_log.options import DEFAULT_BLOCK_SIZE_M, LOG_SUFFIXES, LogOptions
from demo_capture.track_log.perceiver import TrackLogPerceiver
from segmentation.moves import read_moves
from segmentation.segments import Segmenter
from world_model.demonstration import Demonstration
from world_model.english import listed
from world_model.errors import InputError, NothingDemonstratedError, Remedy
from world_model.names import suggestions
from world_model.progress import Progress
from world_model.recording import Recording
from world_model.tracks import Perceiver

if TYPE_CHECKING:
    from demo_capture.video.footage import Footage


def is_track_log(path: Path) -> bool:
    return path.suffix.lower() in LOG_SUFFIXES


@dataclass(frozen=True)
class Source:
    path: Path
    objects: tuple[KnownObject, ...] | None = None
    block_size_m: float = DEFAULT_BLOCK_SIZE_M
    containers: tuple[str, ...] = ()
    types: tuple[tuple[str, str | None], ...] = ()
    perceiver_name: PerceiverName | None = None
    """For a video. With none, it is the one that read it before, or else the neural one."""
    models_folder: Path | None = None
    log: LogOptions = LogOptions()
    threads: int = 0
    live: "Footage | None" = None
    """What was gathered of a take while it was recorded."""

    @property
    def perceiver(self) -> Perceiver:
        if is_track_log(self.path):
            return TrackLogPerceiver(self.block_size_m, self.containers, self.log)
        if self.perceiver_name == PerceiverName.COLOUR:
            return ColourPerceiver(self.objects, live=self.live)
        return NeuralPerceiver(self.objects, self.models_folder, self.threads, live=self.live)

    def fetch_models(self, progress: Progress) -> None:
        """Colour is never used in their stead unasked, since it takes a tray for a block."""
        if isinstance(self.perceiver, NeuralPerceiver):
            try:
                weights_of(SEGMENTER, self.models_folder, progress)
            except NoWeightsError as error:
                told = f"{error} Plain blocks can be read by their colours, with no model."
                raise NoWeightsError(told, Remedy.READ_BY_COLOUR) from error

    def check(self) -> None:
        """Find quickly what would otherwise fail after other files' long work."""
        if not self.path.is_file():
            cause = "is not a file" if self.path.exists() else "does not exist"
            raise InputError(f"{self.path} {cause}. Give a video or a track log.", path=self.path)
        if is_track_log(self.path) and self.objects:
            raise InputError(
                f"{self.path} is a track log, which names its own objects. Give no objects file.",
                path=self.path,
            )
        if not is_track_log(self.path) and self.log != LogOptions():
            raise InputError(
                f"{self.path} is no track log, so it has no named hands, axes or units. A log ends "
                f"in {listed(LOG_SUFFIXES, 'or')}.",
                path=self.path,
            )
        self.perceiver.check(self.path)

    def digest(self) -> str:
        return digest(self.path)

    def reading(self, sha256: str) -> Reading:
        if is_track_log(self.path):
            return Reading(
                sha256, None, self.block_size_m, self.containers, self.types, log=self.log
            )
        perceiver = self.perceiver_name or PerceiverName.NEURAL
        return Reading(sha256, self.objects, None, self.containers, self.types, perceiver)

    def read(self, segmenter: Segmenter, progress: Progress) -> Recording:
        return self.named(self.perceived(segmenter, progress), progress)

    def perceived(self, segmenter: Segmenter, progress: Progress) -> Recording:
        return read_moves(self.perceiver.perceive(self.path, progress), segmenter)

    def named(self, recording: Recording, progress: Progress) -> Recording:
        """A step of its own, so that workers need not each fetch and hold the large model."""
        if isinstance(self.perceiver, NeuralPerceiver) and not self.objects:
            from demo2plan.workspace.naming import recognised
            from demo_capture.objects.networks.models import Models
            from demo_capture.video.io import VideoReader

            with VideoReader(self.path) as video:
                first = next(im for s, im in video.pictures() if s + 1e-3 >= recording.times_s[0])
            models = Models(self.models_folder, progress, self.threads)
            recording = recognised(recording, (first, 1), models)
        names = [item.name for item in recording.objects]
        for name in (*self.containers, *dict(self.types)):
            if name not in names:
                known = ", ".join(suggestions(name, names)) or "none"
                raise InputError(
                    f"{self.path} has no object called {name}. It has {known}.",
                    path=self.path,
                    name=name,
                )
        for name in self.containers:
            recording = MakeContainer(name).apply(recording)
        for name, own_type in self.types:
            recording = SetType(name, own_type).apply(recording)
        return recording

    def why_nothing(self, recording: Recording, shown: Demonstration) -> NothingDemonstratedError:
        return self.perceiver.why_nothing(self.path, replace(recording, doubts=shown.doubts))

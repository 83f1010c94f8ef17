"""Both networks. Each is fetched when it is first needed, and loaded once in a process."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from demo_capture.objects.networks.recogniser import Recogniser
from demo_capture.objects.networks.sam import Sam
from demo_capture.objects.networks.weights import RECOGNISER, SEGMENTER, weights_of
from world_model.progress import Progress, no_progress

_sam, _recogniser = lru_cache(maxsize=1)(Sam), lru_cache(maxsize=1)(Recogniser)


@dataclass(frozen=True)
class Models:
    folder: Path | None = None
    """With one, nothing is downloaded."""
    progress: Progress = no_progress
    threads: int = 0
    """With none, there is one for each core."""

    @property
    def sam(self) -> Sam:
        return _sam(weights_of(SEGMENTER, self.folder, self.progress), self.threads)

    @property
    def recogniser(self) -> Recogniser:
        return _recogniser(weights_of(RECOGNISER, self.folder, self.progress), self.threads)

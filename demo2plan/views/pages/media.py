"""The pictures and videos of a workspace, in the forms that a browser takes."""

import math
from dataclasses import dataclass
from pathlib import Path

from demo2plan.views.pages.stills import as_jpeg, still_jpeg
from demo2plan.views.pages.thumbnails import Crop, crop_jpeg, photo_crops, source_frame
from demo2plan.views.pages.tracks import tracks_of
from demo2plan.workspace.store import Workspace
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import finished_video
from world_model.progress import Progress

_FRAMES_PER_S = 30


@dataclass(frozen=True)
class Media:
    """A `source` is `demos/NAME` or `photos/FILE`."""

    _workspace: Workspace
    _progress: Progress

    def source(self, demo: str) -> Path:
        stored = self._workspace.demo(self._workspace.find(demo))
        return self._workspace.folder(stored.name) / stored.source

    def still(self, demo: str, time_s: float, width_px: int = 640) -> bytes:
        return still_jpeg(self._workspace, self._workspace.find(demo), time_s, width_px)

    def thumbnail(self, crop: Crop) -> bytes:
        return crop_jpeg(self._workspace, crop)

    def picture(self, source: str) -> bytes:
        return as_jpeg(source_frame(self._workspace, source).image)

    def size_px(self, source: str) -> list[int]:
        frame = source_frame(self._workspace, source)
        return [round(side * frame.scale) for side in frame.image.shape[1::-1]]

    def photo_crops(self, photo: str) -> dict[str, Crop]:
        return photo_crops(self._workspace, photo)

    def tracks(self, demo: str) -> dict[str, object]:
        return tracks_of(self._workspace, self._workspace.demo(self._workspace.find(demo)))

    def playable_name(self, demo: str) -> str:
        return f"videos/source-{self._workspace.demo(demo).first.reading.sha256[:16]}.mp4"

    def make_playable(self, demo: str, task: str) -> None:
        """A copy of a video that a browser cannot play, or cannot seek in."""
        copy = self._workspace.root / self.playable_name(demo)
        with VideoReader(self.source(demo)) as reader, finished_video(copy) as writer:
            for frame in reader.frames(_FRAMES_PER_S):
                writer.write(frame.image, frame.time_s)
                self._progress(task, min(frame.time_s / (reader.duration_s or math.inf), 1))

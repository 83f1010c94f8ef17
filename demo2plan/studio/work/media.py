"""Requests that write videos."""

import math
from collections.abc import Mapping
from typing import Any

from demo2plan.project import Project
from demo2plan.studio.work.protocol import Finished, Lane, Request
from demo2plan.studio.work.teaching import OfDemo
from demo2plan.workspace.records import record_paths
from demo2plan.workspace.store import Workspace

_FRAMES_PER_S = 30


def overlay_name(workspace: Workspace, demo: str) -> str:
    return f"videos/demo-{workspace.demo_digest(demo)[:16]}.mp4"


def playable_name(workspace: Workspace, demo: str) -> str:
    return f"videos/source-{workspace.demo(demo).reading.sha256[:16]}.mp4"


class DrawOverlay(OfDemo):
    """A video to keep, with what was seen drawn into it."""

    lane, title = Lane.VIDEOS, "Drawing the video"

    @property
    def slot(self) -> str:
        return f"overlay {self.demo}"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        name = overlay_name(workspace, self.demo)
        in_use = {workspace.root / overlay_name(workspace, other) for other in workspace.names()}
        for old in set(workspace.root.glob("videos/demo-*.mp4")) - in_use:
            old.unlink(missing_ok=True)
        project.demos(self.demo, video=workspace.root / name)
        return Finished(data={"download": f"/files/{name}", "name": f"{self.demo}.mp4"})


class MakePlayable(OfDemo):
    """A copy of a video that the browser cannot play, or cannot seek in."""

    lane, title = Lane.PICTURES, "Making a copy that this browser can play"

    @property
    def slot(self) -> str:
        return f"copy {self.demo}"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        from demo_capture.video.io import VideoReader
        from demo_capture.video.writing import finished_video

        source = workspace.folder(self.demo) / workspace.demo(self.demo).source
        copy = workspace.root / playable_name(workspace, self.demo)
        with VideoReader(source) as reader, finished_video(copy) as writer:
            for frame in reader.frames(_FRAMES_PER_S):
                writer.write(frame.image, frame.time_s)
                project._progress(
                    self.title, min(frame.time_s / (reader.duration_s or math.inf), 1)
                )
        return Finished()


class Film(Request):
    lane, title = Lane.ROBOT, "Filming"
    run: int

    @property
    def slot(self) -> str:
        return "film"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        name = f"run-{self.run}.mp4"
        project.film(workspace.root / "videos" / name, self.run)
        return Finished(data={"download": f"/files/videos/{name}", "name": name})

    def basis(self, workspace: Workspace, data: Mapping[str, Any]) -> object:
        return record_paths(workspace)

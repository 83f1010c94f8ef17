"""Requests that write videos."""

from collections.abc import Mapping
from typing import Any

from demo2plan.project import Project
from demo2plan.studio.work.protocol import Finished, Lane, Request
from demo2plan.studio.work.teaching import OfDemo
from demo2plan.views.pages.contents import Contents


class DrawOverlay(OfDemo):
    """A video to keep, with what was seen drawn into it."""

    lane, title = Lane.VIDEOS, "Drawing the video"

    @property
    def slot(self) -> str:
        return f"overlay {self.demo}"

    def perform(self, project: Project) -> Finished:
        contents = project.contents()
        names = {
            demo: f"videos/demo-{contents.demo_digest(demo)[:16]}.mp4" for demo in contents.names()
        }
        name, in_use = (
            names[contents.find(self.demo)],
            {project.workspace / n for n in names.values()},
        )
        for old in set(project.workspace.glob("videos/demo-*.mp4")) - in_use:
            old.unlink(missing_ok=True)
        project.demos(self.demo, video=project.workspace / name)
        return Finished(data={"download": f"/files/{name}", "name": f"{self.demo}.mp4"})


class MakePlayable(OfDemo):
    lane, title = Lane.PICTURES, "Making a copy that this browser can play"

    @property
    def slot(self) -> str:
        return f"copy {self.demo}"

    def perform(self, project: Project) -> Finished:
        project.contents().media.make_playable(self.demo, self.title)
        return Finished()


class Film(Request):
    lane, title = Lane.ROBOT, "Filming"
    run: int

    @property
    def slot(self) -> str:
        return "film"

    def perform(self, project: Project) -> Finished:
        name = f"run-{self.run}.mp4"
        project.film(project.workspace / "videos" / name, self.run)
        return Finished(data={"download": f"/files/videos/{name}", "name": name})

    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        return contents.run_paths

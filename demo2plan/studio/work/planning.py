"""Requests that plan, run, ask, and read photos."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from demo2plan.files import unused
from demo2plan.project import Project
from demo2plan.requests.question import Question
from demo2plan.studio.scene_text import scene_text
from demo2plan.studio.work.messages import without_paths
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from demo2plan.views.pages.contents import Contents
from demo2plan.views.pages.thumbnails import PHOTOS
from world_model.errors import InputError


class TaskForm(BaseModel):
    """Lists are separated by commas."""

    goal: Text = ""
    scene: Text = ""
    surfaces: Text = ""
    facts: Text = ""
    containers: Text = ""
    types: Text = ""
    on_table: bool = False
    goal_photo: Text | None = None

    @staticmethod
    def of(question: Question) -> "TaskForm":
        return TaskForm(
            goal=question.goal,
            scene=question.scene or "",
            surfaces=", ".join(question.surfaces),
            facts=", ".join(fact.replace(",", " ") for fact in question.facts),
            containers=", ".join(question.containers),
            types=", ".join(question.types),
            on_table=question.on_table,
            goal_photo=question.goal_photo,
        )

    def question(self) -> Question:
        lists = map(_items, (self.surfaces, self.facts, self.containers, self.types))
        surfaces, facts, containers, types = lists
        scene = self.scene.strip() or None
        return Question(
            self.goal,
            scene,
            surfaces,
            facts,
            containers,
            types,
            on_table=self.on_table,
            goal_photo=self.goal_photo,
        )


class _AboutTheLatest(Request):
    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        plan = contents.root / "plans" / "last.json"
        planned = plan.stat().st_mtime_ns if plan.exists() else None
        return contents.teaching_digest, planned, contents.run_paths


class FindPlan(TaskForm, _AboutTheLatest):
    lane, title = Lane.PLANNING, "Planning"
    optimal: bool = False
    again: bool = False
    """The latest plan's question, in place of the form's."""

    @property
    def slot(self) -> str:
        return "plan"

    def perform(self, project: Project) -> Finished:
        latest = project.contents().plan if self.again else None
        project.plan(latest or self.question(), optimal=self.optimal)
        return Finished()


class RunRobot(TaskForm, _AboutTheLatest):
    lane, title = Lane.ROBOT, "Planning"
    faults: list[Text] = []
    noise: float = 0
    sensor_noise_mm: float = 0
    seed: int = 0
    robot: Literal["tiago", "panda"] = "tiago"
    recover: bool = True
    prevent: bool = True
    experience: bool = True

    @property
    def slot(self) -> str:
        return "run"

    def perform(self, project: Project) -> Finished:
        run = project.run(
            project.plan(self.question(), robot=self.robot, experience=self.experience),
            faults=list(filter(str.strip, self.faults)),
            noise_cm=self.noise,
            sensor_noise_mm=self.sensor_noise_mm,
            seed=self.seed,
            robot=self.robot,
            recover=self.recover,
            prevent=self.prevent,
            experience=self.experience,
        )
        if run.record is None:
            why_not = run.plan.why_not
            remedy = ' To have it try, untick "Use its experience" on the Run page.'
            remedy *= bool(why_not and why_not.is_from_experience)
            return Finished(
                f"The robot did not start. {run.plan.explanation}{remedy}", "/plan#result"
            )
        return Finished(" ".join(run.experience_changes) or None)


class Ask(Request):
    title = "Thinking"
    question: Text

    @property
    def slot(self) -> str:
        return "ask"

    def perform(self, project: Project) -> Finished:
        return Finished(project.ask(self.question).text, data={"question": self.question})

    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        return contents.run_paths, contents.why_run_is_old


class ReadPhoto(Request):
    """Into the text and kinds that a board is drawn from, so that it can be mended there."""

    lane, title = Lane.PICTURES, "Reading the photo"
    photo: str
    board: Literal["scene", "goal"]
    like: str | None = None
    """The other board's photo."""

    @property
    def slot(self) -> str:
        return f"photo {self.board}"

    def perform(self, project: Project) -> Finished:
        folder = project.workspace / PHOTOS
        if self.photo.lower().endswith(".json"):
            return self._as_scene_file(folder / self.photo, project.workspace)
        try:
            seen = project.scene(
                folder / self.photo,
                output=folder / f"{self.photo}.json",
                like=self.like and folder / self.like,
            )
        except Exception:
            (folder / self.photo).unlink()  # It is only a copy.
            raise
        scene = project.contents().resolver.pictured(seen.seen.scene, self.photo)
        data = {
            "photo": self.photo,
            "text": scene_text(scene),
            "kinds": {name: kind.value for name, kind in scene.kinds.items()},
            "warnings": [without_paths(str(d), project.workspace) for d in seen.seen.doubts],
        }
        return Finished(data=data)

    def _as_scene_file(self, path: Path, root: Path) -> Finished:
        if self.board == "goal":
            path.unlink()
            raise InputError("A scene file says how things start, so give it as the scene.")
        (folder := root / "scenes").mkdir(exist_ok=True)
        return Finished(data={"text": str(path.rename(unused(folder / path.name)))})


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))

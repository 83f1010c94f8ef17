"""Requests that plan, run, ask, and read photos."""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from demo2plan.output.pages.thumbnails import PHOTOS
from demo2plan.planning.problem import Question
from demo2plan.project import Project
from demo2plan.results.planning import Plan
from demo2plan.studio.boards.texts import scene_text
from demo2plan.studio.work.messages import without_paths
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from demo2plan.workspace.files import unused
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.provenance import teaching_digest
from demo2plan.workspace.records import record_paths
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError
from world_model.ontology import Kind
from world_model.scene import Place, Relation


class TaskForm(BaseModel):
    """Lists are separated by commas."""

    goal: Text = ""
    scene: Text = ""
    surfaces: Text = ""
    facts: Text = ""
    containers: Text = ""
    types: Text = ""
    on_table: bool = False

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
        )

    def question(self) -> Question:
        lists = map(_items, (self.surfaces, self.facts, self.containers, self.types))
        surfaces, facts, containers, types = lists
        scene = self.scene.strip() or None
        return Question(
            self.goal, scene, surfaces, facts, containers, types, on_table=self.on_table
        )

    def plan(self, project: Project, *, optimal: bool = False, robot: str | None = None) -> Plan:
        asked = self.question()
        return project.plan(
            asked.goal,
            asked.scene,
            surfaces=asked.surfaces,
            facts=asked.facts,
            containers=asked.containers,
            types=asked.types,
            on_table=asked.on_table,
            optimal=optimal,
            robot=robot,
        )


class _AboutTheLatest(Request):
    def basis(self, workspace: Workspace, data: Mapping[str, Any]) -> object:
        plan = workspace.last_plan_path
        planned = plan.stat().st_mtime_ns if plan.exists() else None
        return teaching_digest(workspace), planned, record_paths(workspace)


class FindPlan(TaskForm, _AboutTheLatest):
    lane, title = Lane.PLANNING, "Planning"
    optimal: bool = False

    @property
    def slot(self) -> str:
        return "plan"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        self.plan(project, optimal=self.optimal)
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
    film: bool = True

    @property
    def slot(self) -> str:
        return "run"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        video = workspace.root / "videos" / f"run-{uuid.uuid4().hex[:16]}.mp4"
        run = project.run(
            self.plan(project, robot=self.robot),
            faults=list(filter(str.strip, self.faults)),
            noise_cm=self.noise,
            sensor_noise_mm=self.sensor_noise_mm,
            seed=self.seed,
            robot=self.robot,
            recover=self.recover,
            prevent=self.prevent,
            video=video if self.film else None,
        )
        if run.record is None:
            return Finished(f"The robot did not start. {run.plan.explanation}", "/plan#result")
        return Finished()


class Ask(Request):
    title = "Thinking"
    question: Text

    @property
    def slot(self) -> str:
        return "ask"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        return Finished(project.ask(self.question).text, data={"question": self.question})

    def basis(self, workspace: Workspace, data: Mapping[str, Any]) -> object:
        return record_paths(workspace)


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

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        folder = workspace.root / PHOTOS
        if self.photo.lower().endswith(".json"):
            return self._as_scene_file(folder / self.photo, workspace)
        try:
            seen = project.scene(
                folder / self.photo,
                output=folder / f"{self.photo}.json",
                like=self.like and folder / self.like,
            )
        except Exception:
            (folder / self.photo).unlink()  # It is only a copy.
            raise
        scene = seen._seen.scene
        shown = LessonCache(workspace).entities()
        # A photo may take an empty bowl for a block, but a demonstration has shown what it is.
        entities = {
            name: replace(entity, kind=shown[name].kind)
            if name in shown and (entity.kind == Kind.BLOCK or shown[name].kind == Kind.CONTAINER)
            else entity
            for name, entity in scene.entities.items()
        }
        filled = (n for n, e in entities.items() if e.kind == Kind.CONTAINER != scene.kinds[n])
        into = {Place(name): Place(name, Relation.IN) for name in filled}
        places = {
            name: into.get(place := scene.places.get(name, Place()), place)
            for name, entity in entities.items()
            if entity.kind != Kind.SURFACE
        }
        data = {
            "photo": self.photo,
            "text": scene_text(replace(scene, entities=entities, places=places)),
            "kinds": {name: entity.kind.value for name, entity in entities.items()},
            "warnings": [without_paths(text, workspace.root) for text in seen._seen.warnings],
        }
        return Finished(data=data)

    def _as_scene_file(self, path: Path, workspace: Workspace) -> Finished:
        if self.board == "goal":
            path.unlink()
            raise InputError("A scene file says how things start, so give it as the scene.")
        (folder := workspace.root / "scenes").mkdir(exist_ok=True)
        return Finished(data={"text": str(path.rename(unused(folder / path.name)))})


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))

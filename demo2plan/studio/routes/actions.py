"""The routes that start work. Each answers with its job."""

import re
from pathlib import Path

from fastapi import APIRouter, Request

from demo2plan.files import blamed_on, unused
from demo2plan.project import Project
from demo2plan.studio.boards.draft import Board
from demo2plan.studio.routes.data import file_in
from demo2plan.studio.work.domain import DeclareType, EditDomain, Export
from demo2plan.studio.work.experience import Forget, Practise
from demo2plan.studio.work.jobs import Job, Jobs
from demo2plan.studio.work.media import DrawOverlay, Film, MakePlayable
from demo2plan.studio.work.messages import explained
from demo2plan.studio.work.planning import Ask, FindPlan, ReadPhoto, RunRobot
from demo2plan.studio.work.teaching import Describe, Learn, Mend, OfDemo, Point, Rebox, Remove
from demo2plan.views.pages.thumbnails import PHOTOS
from world_model.drafts import draft_beside
from world_model.errors import InputError


def teaching_routes(project: Project, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    def start(name: str, request: OfDemo) -> Job:
        return jobs.start(request.model_copy(update={"demo": project.contents().find(name)}))

    def change(name: str, request: OfDemo) -> Job:
        if jobs.under_way(f"boxes {project.contents().find(name)}"):
            raise InputError("The video is being read again. Wait for that, or cancel it.")
        return start(name, request)

    @router.put("/takes/{name}")
    async def upload(name: str, request: Request, is_recorded: bool = False) -> Job:
        take = await _received(request, project.workspace / "takes", name)
        return jobs.start(Learn(take=take, is_copy=not is_recorded))

    @router.post("/takes/{name}/learn")
    def learn(name: str, request: Learn | None = None, by_colour: bool = False) -> Job:
        given = {"take": file_in(project, "takes", name).name, "by_colour": by_colour}
        return jobs.start((request or Learn()).model_copy(update=given))

    @router.post("/takes/{name}/delete")
    def delete(name: str) -> None:
        file_in(project, "takes", name).unlink()

    @router.post("/sample")
    def sample() -> Job:
        return jobs.start(Learn(take=None, by_colour=True))

    @router.post("/demos/{name}/correct")
    def correct(name: str, request: Mend) -> Job:
        return change(name, request)

    @router.post("/demos/{name}/describe")
    def describe(name: str, request: Describe) -> Job:
        return change(name, request)

    @router.post("/demos/{name}/remove")
    def remove(name: str) -> Job:
        return change(name, Remove())

    @router.post("/demos/{name}/boxes")
    def boxes(name: str, request: Rebox) -> Job:
        return start(name, request)

    @router.post("/demos/{name}/boxes/check")
    def check_boxes(name: str, request: Rebox) -> dict[str, str]:
        """Before the form closes, so that a refused object never waits among the others."""
        try:
            entries = list(request.entries(project.demos(name)[0].shown))
            project.contents().check_boxes(name, entries)
        except InputError as error:
            return {"refusal": explained(error, project.workspace)}
        return {}

    @router.post("/demos/{name}/point")
    def point(name: str, request: Point) -> Job:
        return start(name, request)

    @router.post("/demos/{name}/overlay")
    def overlay(name: str) -> Job:
        return start(name, DrawOverlay())

    @router.post("/demos/{name}/playable")
    def playable(name: str) -> Job:
        return start(name, MakePlayable())

    return router


def using_routes(project: Project, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.put("/photos/{name}")
    async def photo(name: str, board: Board, request: Request, like: str | None = None) -> Job:
        other = file_in(project, PHOTOS, like).name if like else None
        own = await _received(request, project.workspace / PHOTOS, name)
        return jobs.start(ReadPhoto(photo=own, board=board, like=other))

    @router.post("/plan")
    def plan(request: FindPlan) -> Job:
        return jobs.start(request)

    @router.post("/run")
    def run(request: RunRobot) -> Job:
        return jobs.start(request)

    @router.post("/runs/{number}/film")
    def film(number: int) -> Job:
        return jobs.start(Film(run=number))

    @router.post("/experience/practise")
    def practise(request: Practise) -> Job:
        return jobs.start(request)

    @router.post("/experience/forget")
    def forget(request: Forget) -> Job:
        return jobs.start(request)

    @router.post("/ask")
    def ask(request: Ask) -> Job:
        return jobs.start(request)

    @router.post("/domain")
    def edit(request: EditDomain) -> Job:
        return jobs.start(request)

    @router.post("/types")
    def declare(request: DeclareType) -> Job:
        return jobs.start(request)

    @router.post("/exports")
    def export(request: Export) -> Job:
        return jobs.start(request)

    @router.post("/jobs/{number}/end")
    def end(number: int) -> None:
        jobs.end(number)

    return router


async def _received(request: Request, folder: Path, name: str) -> str:
    """Store what is sent under a safe, unused name like `name`, once all of it has come."""
    stem, suffix = ("-".join(re.findall(r"\w+", t)) for t in (Path(name).stem, Path(name).suffix))
    path = folder / f"{stem[:56] or 'take'}.{suffix[:7] or 'bin'}"
    with blamed_on(path), draft_beside(path) as draft:
        with draft.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return draft.rename(unused(path)).name

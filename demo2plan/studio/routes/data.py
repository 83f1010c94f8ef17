"""The routes that give pictures, files and the state of the work."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse
from pydantic import FiniteFloat

from demo2plan.project import Project
from demo2plan.studio.routes.pages import version
from demo2plan.studio.work.jobs import Jobs
from demo2plan.views.pages.run_view import three_js
from demo2plan.views.pages.thumbnails import PHOTOS, Crop
from demo2plan.views.report import report_html

_FOR_A_WHILE = {"Cache-Control": "private, max-age=60"}


def file_in(project: Project, folder: str, name: str) -> Path:
    path = project.contents().file(f"{folder}/{name}")
    if path is None or path.parent != project.workspace / folder:
        raise HTTPException(404, f"There is nothing called {name} among the {folder}.")
    return path


def data_routes(project: Project, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> dict[str, object]:
        """The jobs come first, so that the version has all that the finished ones did."""
        return {"jobs": list(map(asdict, jobs.all())), "version": version(project, jobs)}

    @router.get("/demos/{name}/still.jpg")
    def still(name: str, at: Annotated[float, Query(ge=0, le=10**6)] = 0) -> Response:
        return Response(project.contents().media.still(name, at), media_type="image/jpeg")

    @router.get("/demos/{name}/video")
    def video(name: str) -> FileResponse:
        source = project.contents().media.source(name)
        path = file_in(project, f"demos/{source.parent.name}", source.name)
        # Browsers go by the contents. The type only keeps a file from being taken for a page.
        return FileResponse(
            path, media_type="video/webm" if path.suffix == ".webm" else "video/mp4"
        )

    @router.get("/demos/{name}/tracks.json")
    def tracks(name: str) -> Response:
        return JSONResponse(project.contents().media.tracks(name))

    @router.get("/thumbnail.jpg")
    def thumbnail(
        source: str, box: Annotated[list[FiniteFloat], Query(min_length=4, max_length=4)]
    ) -> Response:
        folder, _, name = source.partition("/")
        if folder == PHOTOS:
            source = f"{PHOTOS}/{file_in(project, PHOTOS, name).name}"
        else:
            source = f"demos/{project.contents().find(name)}"
        jpeg = project.contents().media.thumbnail(Crop(source, (box[0], box[1], box[2], box[3])))
        return Response(jpeg, media_type="image/jpeg", headers=_FOR_A_WHILE)

    @router.get("/photos/{name}")
    def photo(name: str) -> Response:
        source = f"{PHOTOS}/{file_in(project, PHOTOS, name).name}"
        return Response(project.contents().media.picture(source), media_type="image/jpeg")

    @router.get("/runs/{number}/poses.json")
    def run_poses(number: int) -> Response:
        return JSONResponse(project.contents().poses_of(number))

    @router.get("/three.js")
    def library() -> Response:
        return Response(three_js(), media_type="text/javascript", headers=_FOR_A_WHILE)

    @router.get("/files/{name:path}")
    def file(name: str) -> FileResponse:
        if (path := project.contents().file(name)) is None or path.suffix.lower() != ".mp4":
            raise HTTPException(404, "The workspace has no such video.")
        return FileResponse(path, media_type="video/mp4")

    @router.get("/exports/{name}")
    def export(name: str) -> FileResponse:
        return FileResponse(file_in(project, "exports", name), filename=name)

    @router.get("/domain.pddl")
    def domain() -> Response:
        return PlainTextResponse(project.contents().domain_text, headers=_saved_as("domain.pddl"))

    @router.get("/report.html")
    def report() -> Response:
        return HTMLResponse(report_html(project.contents()), headers=_saved_as("report.html"))

    return router


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}

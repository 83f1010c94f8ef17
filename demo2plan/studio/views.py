"""The routes that show something."""

import hashlib
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Header, HTTPException, Query, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse, RedirectResponse

from demo2plan.output import text as as_text
from demo2plan.output.pages.contents import Contents
from demo2plan.output.pages.rendering import render
from demo2plan.output.pages.stills import still_frame, still_jpeg
from demo2plan.output.report import report_html
from demo2plan.studio.actions import overlay_name
from demo2plan.studio.worker import Jobs
from demo2plan.workspace.sources import Source, is_track_log
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError

_WATCHED = ("*.json", "domain.pddl", "demos/*/demo.json", "plans/last.json", "runs", "takes/[!.]*")


def page(workspace: Workspace, template: str, status: int = 200, **context: object) -> HTMLResponse:
    def still(demo: str, time_s: float) -> str:
        return f"/demos/{quote(demo, safe='')}/still.jpg?at={time_s:.2f}"

    def video(name: str) -> str | None:
        return f"/files/{quote(name)}" if workspace.file(name) else None

    context |= {"version": _version(workspace), "contents": Contents(workspace), "is_live": True}
    return HTMLResponse(render(template, still=still, video=video, **context), status)


def page_routes(workspace: Workspace, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def demonstrate(teach: bool = False) -> HTMLResponse:
        takes = sorted(path.name for path in workspace.root.glob("takes/[!.]*") if path.is_file())
        is_busy = any((job.slot, job.state) == ("add", "running") for job in jobs.all())
        return page(
            workspace, "demonstrate.html", takes=[] if is_busy else takes, is_teaching=teach
        )

    @router.get("/demos/{name}")
    def demo(name: str, x_refresh: Annotated[bool, Header()] = False) -> Response:
        if x_refresh and name not in workspace.names():  # It was removed while it was shown.
            return RedirectResponse("/")
        stored = workspace.demo(name := workspace.find(name))
        source, tracks, size = workspace.folder(name) / stored.source, workspace.tracks(name), None
        if not is_track_log(source):
            with suppress(InputError):
                frame = still_frame(workspace, name, 0)
                size = [round(side * frame.scale) for side in frame.image.shape[1::-1]]
        return page(
            workspace,
            "demo.html",
            shown=stored.demonstration,
            duration_s=max(tracks.times_s[-1], 0.1),
            overlay=overlay_name(workspace, name),
            size=size,
            corrections=list(map(as_text.correction, stored.corrections)),
            why_nothing=str(Source(source).why_nothing(tracks, stored.demonstration)).replace(
                str(source), name
            ),
        )

    @router.get("/domain")
    def domain() -> HTMLResponse:
        return page(workspace, "domain.html")

    @router.get("/plan")
    def plan() -> HTMLResponse:
        return page(workspace, "plan.html")

    @router.get("/run")
    def run() -> HTMLResponse:
        return page(workspace, "run.html")

    return router


def data_routes(workspace: Workspace, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> dict[str, object]:
        """The jobs come first, so that the version has all that the finished ones did."""
        found = [asdict(job) for job in jobs.all()]
        running = [job["number"] for job in found if job["state"] == "running"]
        return {"jobs": found, "version": f"{_version(workspace)}{running or ''}"}

    @router.get("/demos/{name}/still.jpg")
    def still(name: str, at: Annotated[float, Query(ge=0, le=10**6)] = 0) -> Response:
        return Response(still_jpeg(workspace, workspace.find(name), at), media_type="image/jpeg")

    @router.get("/files/{name:path}")
    def file(name: str) -> FileResponse:
        if (path := workspace.file(name)) is None or path.suffix.lower() != ".mp4":
            raise HTTPException(404, "The workspace has no such video.")
        return FileResponse(path, media_type="video/mp4")

    @router.get("/domain.pddl")
    def domain() -> Response:
        return PlainTextResponse(Contents(workspace).domain_text, headers=_saved_as("domain.pddl"))

    @router.get("/report.html")
    def report() -> Response:
        return HTMLResponse(report_html(workspace), headers=_saved_as("report.html"))

    return router


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _version(workspace: Workspace) -> str:
    """It changes whenever the workspace does, whichever program changes it."""
    stamps = []
    for path in (
        p for pattern in (*_WATCHED, "videos/[!.]*") for p in workspace.root.glob(pattern)
    ):
        with suppress(OSError):
            stamps.append((path, path.stat().st_mtime_ns))
    return hashlib.sha256(repr(sorted(stamps)).encode()).hexdigest()[:16]

"""The routes that show a page, or a part of one."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Header, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field

from demo2plan.output import text as as_text
from demo2plan.output.pages.contents import Contents
from demo2plan.output.pages.demo_notes import notes_on
from demo2plan.output.pages.rendering import render
from demo2plan.output.pages.thumbnails import Crop, source_frame
from demo2plan.studio.boards.draft import Draft, Reading
from demo2plan.studio.boards.edits import Edit, edited
from demo2plan.studio.boards.view import BoardsView
from demo2plan.studio.work.jobs import Jobs
from demo2plan.studio.work.media import playable_name
from demo2plan.studio.work.messages import explained, without_paths
from demo2plan.studio.work.planning import TaskForm
from demo2plan.workspace.demos import corrected_tracks
from demo2plan.workspace.plan_record import goal_in_words
from demo2plan.workspace.provenance import domain_digest, fingerprint, teaching_digest
from demo2plan.workspace.sources import Source, is_track_log
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError
from world_model.ontology import Kind

_WATCHED = (
    *("*.json", "domain.pddl", "demos/*/demo.json", "plans/last.json", "runs/*.json"),
    *("takes/[!.]*", "videos/[!.]*"),
)


class BoardsForm(Draft):
    change: Annotated[Edit, Field(discriminator="edit")] | None = None


def version(workspace: Workspace, jobs: Jobs) -> str:
    """It changes whenever the workspace does, whichever program changes it, and with the work."""
    stamps = []
    running = [job.number for job in jobs.all() if job.state == "running"]
    for path in (path for pattern in _WATCHED for path in workspace.root.glob(pattern)):
        with suppress(OSError):
            stamps.append((path, path.stat().st_mtime_ns))
    return hashlib.sha256(repr((sorted(stamps), running)).encode()).hexdigest()[:16]


def page(
    workspace: Workspace, jobs: Jobs, template: str, status: int = 200, **context: object
) -> HTMLResponse:
    context["version"] = version(workspace, jobs)
    return HTMLResponse(_html(Contents(workspace), template, jobs=jobs, **context), status)


def _html(contents: Contents, template: str, **context: object) -> str:
    workspace = contents.workspace

    def still(demo: str, time_s: float) -> str:
        query = urlencode({"at": f"{time_s:.2f}", "of": workspace.demo_digest(demo)[:8]})
        return f"/demos/{quote(demo, safe='')}/still.jpg?{query}"

    def thumbnail(crop: Crop) -> str:
        query = urlencode({"source": crop.source, "box": crop.box}, doseq=True)
        return f"url('/thumbnail.jpg?{query}')"

    def video(name: str) -> str | None:
        return f"/files/{quote(name)}" if workspace.file(name) else None

    return render(
        template,
        contents=contents,
        is_live=True,
        still=still,
        thumbnail=thumbnail,
        video=video,
        brief=lambda text: without_paths(text, workspace.root),
        task_of=lambda record: TaskForm.of(record.question).model_dump(),
        teaching=teaching_digest(workspace),
        **context,
    )


def page_routes(workspace: Workspace, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def demonstrate(teach: bool = False) -> HTMLResponse:
        takes = {path.name for path in workspace.root.glob("takes/[!.]*") if path.is_file()}
        takes -= {job.subject for job in jobs.under_way("add")}
        return page(workspace, jobs, "demonstrate.html", takes=sorted(takes), is_teaching=teach)

    @router.get("/demos/{name}")
    def demo(name: str, x_refresh: Annotated[bool, Header()] = False) -> Response:
        if x_refresh and name not in workspace.names():  # It was removed while it was shown.
            return RedirectResponse("/")
        stored = workspace.demo(name := workspace.find(name))
        source, tracks = workspace.folder(name) / stored.source, corrected_tracks(workspace, stored)
        why_nothing = Source(source).why_nothing(tracks, replace(stored.demonstration, warnings=()))
        is_copied = workspace.file(playable_name(workspace, name)) is not None
        return page(
            workspace,
            jobs,
            "demo.html",
            shown=stored.demonstration,
            notes=notes_on(stored.demonstration, tracks),
            digest=workspace.demo_digest(name)[:16],
            duration_s=max(tracks.times_s[-1], 0.1),
            is_filmed=not is_track_log(source),
            copy=playable_name(workspace, name) if is_copied else None,
            corrections=list(map(as_text.correction, stored.corrections)),
            why_nothing=explained(why_nothing, workspace.root),
        )

    @router.get("/domain")
    def domain() -> HTMLResponse:
        return page(workspace, jobs, "domain.html", digest=domain_digest(workspace))

    def with_draft(template: str, like: str | None = None) -> HTMLResponse:
        record = Contents(workspace).plan
        draft = Draft.of(record) if record else Draft()
        if like is not None:
            name = workspace.find(like)
            draft = Draft(goal=f"@{name}", scene=f"@{name}:start")
        origin = fingerprint(workspace.root, record and TaskForm.of(record.question))
        return page(workspace, jobs, template, draft=draft.model_dump(mode="json"), origin=origin)

    @router.get("/plan")
    def plan(like: str | None = None) -> HTMLResponse:
        return with_draft("plan.html", like)

    @router.get("/run")
    def run() -> HTMLResponse:
        return with_draft("run.html")

    @router.post("/boards")
    def boards(form: BoardsForm) -> dict[str, object]:
        draft = Draft.model_validate(form.model_dump(exclude={"change"}))
        reading, refusal = Reading(draft, Contents(workspace)), None
        try:
            reading = edited(reading, form.change) if form.change else reading
        except InputError as error:
            refusal = explained(error, workspace.root)
        html = _html(
            reading.contents,
            "boards.html",
            view=BoardsView(reading),
            refusal=refusal,
            frame_size=lambda photo: _size(workspace, photo),
        )
        return {
            "html": html,
            "draft": reading.draft,
            "task": reading.form,
            "wanted": goal_in_words(reading.draft.goal, reading.goal, reading.scene),
            "is_planned": reading.is_planned,
            "is_ready": reading.names_a_photo or not (reading.errors or reading.unknown),
            "movable": [n for n, kind in reading.scene.kinds.items() if kind != Kind.SURFACE],
        }

    return router


def _size(workspace: Workspace, source: str) -> list[int]:
    frame = source_frame(workspace, source)
    return [round(side * frame.scale) for side in frame.image.shape[1::-1]]

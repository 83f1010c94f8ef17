"""The routes that show a page, or a part of one."""

from contextlib import suppress
from typing import Annotated
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Header, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field

from demo2plan.files import fingerprint
from demo2plan.project import Project
from demo2plan.studio.boards.draft import Draft, Reading
from demo2plan.studio.boards.edits import Edit, edited
from demo2plan.studio.boards.view import BoardsView
from demo2plan.studio.work.jobs import Jobs
from demo2plan.studio.work.messages import explained, without_paths
from demo2plan.studio.work.planning import TaskForm
from demo2plan.views.pages.contents import Contents
from demo2plan.views.pages.rendering import render
from demo2plan.views.pages.thumbnails import Crop
from world_model.errors import InputError
from world_model.ontology import Kind

_WATCHED = (
    *("*.json", "domain.pddl", "demos/*/demo.json", "plans/last.json", "runs/*.json"),
    *("experience/*.json", "takes/[!.]*", "videos/[!.]*"),
)


class BoardsForm(Draft):
    change: Annotated[Edit, Field(discriminator="edit")] | None = None


def version(project: Project, jobs: Jobs) -> str:
    """It changes whenever the workspace does, whichever program changes it, and with the work."""
    stamps = []
    running = [job.number for job in jobs.all() if job.state == "running"]
    for path in (path for pattern in _WATCHED for path in project.workspace.glob(pattern)):
        with suppress(OSError):
            stamps.append((path, path.stat().st_mtime_ns))
    return fingerprint(sorted(stamps), running)


def page(
    project: Project, jobs: Jobs, template: str, status: int = 200, **context: object
) -> HTMLResponse:
    context["version"] = version(project, jobs)
    return HTMLResponse(_html(project.contents(), template, jobs=jobs, **context), status)


def _html(contents: Contents, template: str, **context: object) -> str:
    def still(demo: str, time_s: float) -> str:
        query = urlencode({"at": f"{time_s:.2f}", "of": contents.demo_digest(demo)[:8]})
        return f"/demos/{quote(demo, safe='')}/still.jpg?{query}"

    def thumbnail(crop: Crop) -> str:
        query = urlencode({"source": crop.source, "box": crop.box}, doseq=True)
        return f"url('/thumbnail.jpg?{query}')"

    def video(name: str) -> str | None:
        return f"/files/{quote(name)}" if contents.file(name) else None

    return render(
        template,
        contents=contents,
        is_live=True,
        still=still,
        thumbnail=thumbnail,
        video=video,
        brief=lambda text: without_paths(text, contents.root),
        task_of=lambda record: TaskForm.of(record.question).model_dump(),
        teaching=contents.teaching_digest,
        **context,
    )


def page_routes(project: Project, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    def demonstrate(teach: bool = False) -> HTMLResponse:
        takes = {path.name for path in project.workspace.glob("takes/[!.]*") if path.is_file()}
        takes -= {job.subject for job in jobs.under_way("add")}
        return page(
            project,
            jobs,
            "demonstrate.html",
            takes=sorted(takes),
            log_suffixes=Contents.LOG_SUFFIXES,
            is_teaching=teach,
        )

    @router.get("/demos/{name}")
    def demo(name: str, x_refresh: Annotated[bool, Header()] = False) -> Response:
        contents = project.contents()
        if x_refresh and name not in contents.names():  # It was removed while it was shown.
            return RedirectResponse("/")
        notes = contents.page_of(name := contents.find(name))
        copy = contents.media.playable_name(name)
        return page(
            project,
            jobs,
            "demo.html",
            shown=notes.shown,
            notes=notes,
            digest=contents.demo_digest(name)[:16],
            copy=copy if contents.file(copy) else None,
            # A log's remedies are fields that only a refused log has.
            why_nothing=explained(notes.why_nothing, project.workspace)
            if notes.is_filmed
            else without_paths(str(notes.why_nothing), project.workspace),
        )

    @router.get("/domain")
    def domain() -> HTMLResponse:
        return page(project, jobs, "domain.html", digest=project.contents().domain_digest)

    def with_draft(template: str, like: str | None = None) -> HTMLResponse:
        record = project.contents().plan
        draft = Draft.of(record) if record else Draft()
        if like is not None:
            name = project.contents().find(like)
            draft = Draft(goal=f"@{name}", scene=f"@{name}:start")
        origin = fingerprint(project.workspace, record and TaskForm.of(record.question))
        return page(project, jobs, template, draft=draft.model_dump(mode="json"), origin=origin)

    @router.get("/plan")
    def plan(like: str | None = None) -> HTMLResponse:
        return with_draft("plan.html", like)

    @router.get("/run")
    def run() -> HTMLResponse:
        return with_draft("run.html")

    @router.post("/boards")
    def boards(form: BoardsForm) -> dict[str, object]:
        draft = Draft.model_validate(form.model_dump(exclude={"change"}))
        reading, refusal = Reading(draft, project.contents()), None
        try:
            reading = edited(reading, form.change) if form.change else reading
        except InputError as error:
            refusal = explained(error, project.workspace)
        html = _html(
            reading.contents,
            "boards.html",
            view=BoardsView(reading),
            refusal=refusal,
            frame_size=reading.contents.media.size_px,
        )
        return {
            "html": html,
            "draft": reading.draft,
            "task": reading.form,
            "wanted": reading.form.question().in_words(reading.goal, reading.scene),
            "is_planned": reading.is_planned,
            "is_ready": reading.names_a_photo or not (reading.errors or reading.unknown),
            "movable": [n for n, kind in reading.scene.kinds.items() if kind != Kind.SURFACE],
        }

    return router

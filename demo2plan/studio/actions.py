"""The routes that do something. Each starts the command that a user would type."""

import json
import re
import uuid
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request

from demo2plan.studio.forms import AskForm, BoxesForm, CorrectForm, PlanForm, RunForm, options
from demo2plan.studio.worker import Job, Jobs, Result
from demo2plan.workspace.corrections import Rename
from demo2plan.workspace.files import unused, write_whole
from demo2plan.workspace.store import Workspace
from demo_capture.known_object import KnownObject
from world_model.scene import Relation


def overlay_name(workspace: Workspace, name: str) -> str:
    return f"videos/demo-{workspace.demo_digest(name)[:16]}.mp4"


def teaching_routes(workspace: Workspace, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    def take(name: str) -> Path:
        path = workspace.file(f"takes/{name}")
        if path is None or path.parent.name != "takes":
            raise HTTPException(404, f"There is no take called {name}.")
        return path

    @router.put("/takes/{name}")
    async def upload(name: str, request: Request) -> Job:
        stem, suffix = (
            "-".join(re.findall(r"\w+", t)) for t in (Path(name).stem, Path(name).suffix)
        )
        draft = workspace.root / "takes" / f".{uuid.uuid4().hex}"
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                async for chunk in request.stream():
                    file.write(chunk)
            path = draft.rename(
                unused(draft.with_name(f"{stem[:56] or 'take'}.{suffix[:7] or 'bin'}"))
            )
        finally:
            draft.unlink(missing_ok=True)
        return learn(path.name)

    @router.post("/takes/{name}/learn")
    def learn(name: str) -> Job:
        path = take(name)

        def learned(result: Result) -> str:
            path.unlink(missing_ok=True)  # The demonstration has its own copy now.
            return _its_page(result)

        return jobs.start("add", f"Reading {name}", ["add", "--keep"], [str(path)], learned)

    @router.post("/sample")
    def sample() -> Job:
        path = str(files("demo2plan") / "sample.mp4")
        return jobs.start("add", "Reading the sample", ["add"], [path], _its_page)

    @router.post("/takes/{name}/delete")
    def delete(name: str) -> None:
        take(name).unlink()

    @router.post("/demos/{name}/overlay")
    def overlay(name: str) -> Job:
        name = workspace.find(name)
        slot, path = f"overlay {name}", workspace.root / overlay_name(workspace, name)
        if running := [job for job in jobs.all() if (job.slot, job.state) == (slot, "running")]:
            return running[0]
        in_use = {workspace.root / overlay_name(workspace, other) for other in workspace.names()}
        for old in set(path.parent.glob("demo-*.mp4")) - in_use:
            old.unlink(missing_ok=True)
        return jobs.start(slot, "Drawing the video", ["demos", *options(video=str(path))], [name])

    @router.post("/demos/{name}/correct")
    def correct(name: str, form: CorrectForm) -> Job:
        return jobs.start(
            f"mend {name}", "Relearning", ["correct", *form.correct_options()], [name]
        )

    @router.post("/demos/{name}/boxes")
    def boxes(name: str, form: BoxesForm) -> Job:
        demo = workspace.demo(workspace.find(name))
        # The page has the names as corrected, and corrections apply to the new reading too.
        for change in (c for c in reversed(demo.corrections) if isinstance(c, Rename)):
            for item in form.objects:
                item |= {key: change.old for key in ("name", "on") if item.get(key) == change.new}
        earlier = {item.name: item for item in demo.reading.objects or ()}
        for item in form.objects:
            if known := earlier.get(str(item.get("name"))):
                _restore(item, known)
        path, folder = workspace.root / "boxes.json", workspace.folder(demo.name)
        write_whole(path, json.dumps(form.model_dump(), indent=1).encode())
        facts = [str(fact).strip("()") for fact in demo.demonstration.facts]
        names = [item.get("name") for item in form.objects]
        containers = [name for name in demo.reading.containers if name in names]
        types = [f"{name}={own or ''}" for name, own in demo.reading.types if name in names]
        command = [
            "add",
            *options(objects=str(path), fact=facts, container=containers, type=types, keep=True),
        ]
        return jobs.start(f"boxes {name}", "Reading again", command, [str(folder / demo.source)])

    @router.post("/demos/{name}/remove")
    def remove(name: str) -> Job:
        return jobs.start(f"mend {name}", "Removing", ["remove"], [name], lambda _: "/")

    return router


def using_routes(workspace: Workspace, jobs: Jobs) -> APIRouter:
    router = APIRouter()

    @router.post("/plan")
    def plan(form: PlanForm) -> Job:
        command = ["plan", *form.task_options(), *options(optimal=form.optimal)]
        return jobs.start("plan", "Planning", command, [form.goal])

    @router.post("/run")
    def run(form: RunForm) -> Job:
        video = workspace.root / "videos" / f"run-{uuid.uuid4().hex[:16]}.mp4"
        adversity = options(fault=form.faults, noise=str(form.noise), seed=str(form.seed))
        manner = options(no_recover=not form.recover, no_prevent=not form.prevent)
        command = ["run", *form.task_options(), *adversity, *manner]
        command += options(video=str(video) * form.film)
        return jobs.start("run", "Planning", command, [form.goal], _unless_run)

    @router.post("/ask")
    def ask(form: AskForm) -> Job:
        return jobs.start("ask", "Thinking", ["ask"], [form.question])

    @router.post("/jobs/{number}/end")
    def end(number: int) -> None:
        jobs.end(number)

    return router


def _its_page(added: Result) -> str:
    return f"/demos/{quote(added['demos'][0]['name'])}"


def _unless_run(result: Result) -> str | None:
    """With no plan there was no run, and the plan's page says why."""
    return None if result["record"] else "/plan#result"


def _restore(item: dict[str, Any], known: KnownObject) -> None:
    """Put back what an objects file said of an object, and the page has no field for."""
    for key, value in (("type", known.type), ("size", known.size_m), ("state", known.words)):
        item.setdefault(key, value)
    if item.get("on") == known.on and known.relation == Relation.IN:
        item["in"] = item.pop("on")
    elif item.get("on") == known.on and known.also_on:
        item["on"] = [known.on, known.also_on]

"""The runs that a workspace keeps, under numbers that put them in order."""

from dataclasses import replace
from pathlib import Path

from demo2plan.results.runs import Run
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from world_model.animation import Animation
from world_model.errors import InputError


def save_run(workspace: Workspace, run: Run, animation: Animation | None) -> Run:
    with workspace.locked():
        last = max((int(path.stem) for path in record_paths(workspace)), default=0)
        path = workspace.root / "runs" / f"{last + 1:04}.json"
        if animation:
            save(animation_path(path), Animation, animation, indent=None)
        save(path, Run, run, root=workspace.root)
    return replace(run, record=path)


def with_video(workspace: Workspace, run: Run, video: Path) -> Run:
    """Only a video within the workspace is noted there, since that moves with it."""
    run = replace(run, video=video)
    if run.record and video.resolve().is_relative_to(workspace.root):
        save(run.record, Run, run, root=workspace.root)
    return run


def load_run(workspace: Workspace, path: Path) -> Run:
    return replace(load(path, Run, workspace.root), record=path)


def animation_path(record_path: Path) -> Path:
    return record_path.parent / "animations" / record_path.name


def stored_run(workspace: Workspace, number: int | None) -> tuple[Run, Animation]:
    """The latest, if no number is given."""
    paths = {int(path.stem): path for path in record_paths(workspace)}
    if not paths:
        raise InputError(f"{workspace.root} has no run yet. First run a goal.")
    if (path := paths.get(max(paths) if number is None else number)) is None:
        raise InputError(f"{workspace.root} has no run {number}. Its latest is {max(paths)}.")
    if not animation_path(path).exists():
        raise InputError(
            f"{path} has no stored poses, so it cannot be drawn. Run its goal again on a "
            "simulated robot."
        )
    return load_run(workspace, path), load(animation_path(path), Animation)


def record_paths(workspace: Workspace) -> list[Path]:
    """Oldest first."""
    paths = (path for path in workspace.root.glob("runs/*.json") if path.stem.isdecimal())
    return sorted(paths, key=lambda path: int(path.stem))

"""Each robot's record of its tries, and beside it the robot's own domain for people to read."""

from pathlib import Path

from demo2plan.files import fingerprint, name_like, unused
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError
from world_model.experience.record import Record

FOLDER = "experience"


def record_path(workspace: Workspace, robot: str) -> Path:
    """Letter case does not tell robots apart. A name that is no file's gets a digest."""
    name = robot.casefold()
    stem = name_like(name, ())
    return (
        workspace.root / FOLDER / f"{stem if stem == name else f'{stem}-{fingerprint(name)}'}.json"
    )


def load_record(workspace: Workspace, robot: str) -> Record:
    path = record_path(workspace, robot)
    return load(path, Record) if path.exists() else Record(robot)


def save_record(workspace: Workspace, record: Record) -> None:
    """Call it with the lock held."""
    save(record_path(workspace, record.robot), Record, record, indent=None)


def experience_paths(workspace: Workspace) -> list[Path]:
    return sorted(workspace.root.glob(f"{FOLDER}/*.json"))


def all_names(workspace: Workspace) -> list[str]:
    """A damaged record goes by its file's name, so that it can still be forgotten."""
    names = []
    for path in experience_paths(workspace):
        try:
            names.append(load(path, Record).robot)
        except InputError:
            names.append(path.stem)
    return names


def set_aside(workspace: Workspace, robot: str) -> Path | None:
    """Where the record is kept, if there was one. Practice may have taken hours."""
    if not (path := record_path(workspace, robot)).exists():
        return None
    with workspace.locked():
        path.with_suffix(".pddl").unlink(missing_ok=True)
        (folder := workspace.root / "removed" / FOLDER).mkdir(parents=True, exist_ok=True)
        return path.rename(unused(folder / path.name))

"""Bring a workspace up to date before it is used."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from demo2plan.files import blamed_on
from demo2plan.workspace.store import Workspace


def opened(root: Path) -> Workspace:
    """An older format is migrated. If a change was cut short, the domain catches up."""
    workspace = Workspace(root)
    workspace.drop_drafts(depth=2)
    try:
        if workspace.was_cut_short() or workspace.has_older_files():
            _repair(workspace)
    except OSError:  # A full or read-only disk can still be read.
        if workspace.has_older_files():
            with blamed_on(workspace.root):
                return _migrated_copy(workspace)
    return workspace


def _repair(workspace: Workspace) -> None:
    from demo2plan.workspace.relearning import caught_up  # Seldom needed, and slow to import.

    with workspace.changing():
        if workspace.has_older_files():
            from demo2plan.workspace.migration import migrate

            migrate(workspace)
        if workspace.names() or workspace.domain_path.exists():
            caught_up(workspace)


def _migrated_copy(workspace: Workspace) -> Workspace:
    def copy(source: str, path: str) -> None:
        is_migrated = source.endswith((".json", ".pddl"))
        (shutil.copyfile if is_migrated else os.symlink)(source, path)

    root = Path(tempfile.mkdtemp(prefix="demo2plan-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    hidden = shutil.ignore_patterns(".*")
    shutil.copytree(workspace.root, root, ignore=hidden, copy_function=copy, dirs_exist_ok=True)
    for folder, *_ in os.walk(root):  # They have taken on the originals' permissions.
        Path(folder).chmod(0o700)
    _repair(Workspace(root))
    return Workspace(root, copy_of=workspace.root)

"""`domain-compact.pddl`, which follows `domain.pddl`."""

import hashlib
from contextlib import suppress

from demo2plan.files import write_whole
from demo2plan.workspace.store import Workspace
from world_model.logic import Domain

_HEADING = """\
The operators of domain.pddl, composed, and without what the rest implies.
Edit domain.pddl and not this file, which is derived again whenever that changes ({digest})."""


def compact_heading(full_text: str) -> str:
    return _HEADING.format(digest=hashlib.sha256(full_text.encode()).hexdigest()[:12])


def keep_compact(workspace: Workspace, full: Domain, full_text: str) -> None:
    """It is derived only if the file's heading shows it to be of another domain."""
    heading = compact_heading(full_text)
    if heading.split()[-1].encode() not in _stored(workspace):
        from planner.compact.domain import compact

        save_compact(workspace, compact(full).pddl(heading))


def save_compact(workspace: Workspace, text: str) -> None:
    """A workspace that cannot be written to is left as it is."""
    if _stored(workspace) != text.encode():
        with suppress(OSError):
            write_whole(workspace.compact_path, text.encode())


def _stored(workspace: Workspace) -> bytes:
    return workspace.compact_path.read_bytes() if workspace.compact_path.is_file() else b""

"""Digests of what results come from, so that one that is out of date can be told."""

from contextlib import suppress
from pathlib import Path

from demo2plan.files import digest, fingerprint
from demo2plan.workspace.store import Workspace


def teaching_digest(workspace: Workspace) -> str:
    """Of all that the workspace brings to a plan: demonstrations, types and the domain."""
    demos = [(name, workspace.demo_digest(name)) for name in workspace.names()]
    return fingerprint(demos, _of_file(workspace.types_path), domain_digest(workspace))


def domain_digest(workspace: Workspace) -> str:
    return _of_file(workspace.domain_path)


def plan_basis(workspace: Workspace, *files: str) -> str:
    """`files` are the photos and the scene file that the plan was read from."""
    return fingerprint(teaching_digest(workspace), [_of_file(Path(file)) for file in files])


def _of_file(path: Path) -> str:
    with suppress(OSError):
        return digest(path)
    return ""

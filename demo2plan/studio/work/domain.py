"""Requests that edit the domain, declare types, and export."""

import shutil
import tempfile
from pathlib import Path

from demo2plan.planning.export import Format
from demo2plan.project import Project
from demo2plan.studio.work.planning import TaskForm
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from demo2plan.workspace.provenance import domain_digest
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError


class EditDomain(Request):
    title = "Checking"
    text: str | None = None
    """None for the domain as it was learned."""
    compact: bool = False
    check: bool = False
    based_on: Text
    """The digest of the file that the page showed."""

    @property
    def slot(self) -> str:
        return "edit compact" if self.compact else "edit full"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        if self.based_on != domain_digest(workspace):
            raise InputError(
                "The domain has changed since you began to edit it, and saving would undo that. "
                "Copy your change, press Discard, and make it again."
            )
        project.edit_domain(self.text, compact=self.compact, check=self.check)
        if self.check:
            return Finished("No fault found. It is not saved yet.")
        return Finished("Saved. Plans now use it." if self.text else "It is as learned again.")


class DeclareType(Request):
    title = "Relearning"
    type: Text
    parent: Text = ""

    @property
    def slot(self) -> str:
        return "types"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        return Finished(notes=project.types({self.type: self.parent}).warnings)


class Export(Request):
    lane, title = Lane.PLANNING, "Exporting"
    format: Format
    task: TaskForm | None = None

    @property
    def slot(self) -> str:
        return "export"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        plan = self.task.plan(project) if self.task else None
        with tempfile.TemporaryDirectory() as folder:
            written = project.export(self.format, folder, plan)
            if not written.paths:
                raise InputError("The goal has no plan, so there is no tree to export.")
            archive = shutil.make_archive(
                str(workspace.root / "exports" / self.format), "zip", folder
            )
        name = Path(archive).name
        return Finished(
            f"{name} has {', '.join(path.name for path in written.paths)}.",
            data={"download": f"/exports/{name}", "name": name},
        )

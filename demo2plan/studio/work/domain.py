"""Requests that edit the domain, declare types, and export."""

import shutil
import tempfile
from pathlib import Path
from typing import Literal

from demo2plan.project import Project
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from world_model.errors import InputError


class EditDomain(Request):
    title, is_a_change = "Checking", True
    text: str | None = None
    """None for the domain as it was learned."""
    compact: bool = False
    check: bool = False
    based_on: Text
    """The digest of the file that the page showed."""

    @property
    def slot(self) -> str:
        return "edit compact" if self.compact else "edit full"

    def perform(self, project: Project) -> Finished:
        if self.based_on != project.contents().domain_digest:
            raise InputError(
                "The domain has changed since you began to edit it, and saving would undo that. "
                "Copy your change, press Discard, and make it again."
            )
        project.edit_domain(self.text, compact=self.compact, check=self.check)
        if self.check:
            return Finished("No fault found. It is not saved yet.")
        return Finished("Saved. Plans now use it." if self.text else "It is as learned again.")


class DeclareType(Request):
    title, is_a_change = "Relearning", True
    type: Text
    parent: Text = ""

    @property
    def slot(self) -> str:
        return "types"

    def perform(self, project: Project) -> Finished:
        return Finished(notes=project.types({self.type: self.parent}).warnings)


class Export(Request):
    lane, title = Lane.PLANNING, "Exporting"
    format: Literal["compact", "strips", "plansys2", "behavior-tree"]
    with_plan: bool = False

    @property
    def slot(self) -> str:
        return "export"

    def perform(self, project: Project) -> Finished:
        latest = project.contents().plan if self.with_plan else None
        plan = project.plan(latest) if latest else None
        with tempfile.TemporaryDirectory() as folder:
            written = project.export(self.format, folder, plan)
            if not written.paths:
                raise InputError("The goal has no plan, so there is no tree to export.")
            archive = shutil.make_archive(
                str(project.workspace / "exports" / self.format), "zip", folder
            )
        name = Path(archive).name
        lack = f" There is now no plan for “{plan.wanted}”." if plan and plan.why_not else ""
        return Finished(
            f"{name} has {', '.join(path.name for path in written.paths)}.{lack}",
            data={"download": f"/exports/{name}", "name": name},
        )

"""The Python API. The commands and the studio are made of these calls.

A call imports what it needs, so that a quick command does not wait for the libraries of others.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.project.running import Running
from demo2plan.project.teaching import Teaching
from demo2plan.project.tools import Tools
from demo2plan.requests.arguments import PathName

if TYPE_CHECKING:
    from demo2plan.results.machine import Checkup
    from demo2plan.views.pages.contents import Contents


class Project(Teaching, Running, Tools):
    """A workspace. `progress` is told each long task's name, and the fraction that is done."""

    def report(self, output: PathName | None = None) -> Path:
        """Write one HTML file of the workspace, by default into it."""
        with explaining_imports():
            from demo2plan.views.report import write_report

        path = self.workspace / "report.html" if output is None else Path(output)
        return write_report(self.contents(), path, self._progress)

    def doctor(self) -> Checkup:
        """Try what is installed, the cameras and the workspace. Nothing is downloaded."""
        from demo2plan.results.machine import Checkup
        from demo2plan.services.doctor import examine

        return Checkup(examine(self.workspace, self._models, self._progress))

    def contents(self) -> Contents:
        """The workspace as it is now, as pages show it."""
        with explaining_imports():
            from demo2plan.views.pages.contents import Contents

        return Contents(self._workspace, self._progress)

    def studio(self, port: int | None = None, on_ready: Callable[[str], None] = print) -> None:
        """Serve the studio until Ctrl-C. `on_ready` is given its address."""
        with explaining_imports():  # By name, since the studio is built on this class.
            import_module("demo2plan.studio.app").serve(self, port, on_ready)

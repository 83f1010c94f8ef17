"""The commands for looking: `studio` and `report`."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.project import Project


def studio(
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="Else 8421, or any that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)

    def on_ready(address: str) -> None:
        output.say([f"The studio is at {address}", "Ctrl-C stops it."])
        output.result({"url": address})
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    Project(workspace).studio(port, on_ready)


def report(
    path: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Instead of report.html in the workspace."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with output.project(workspace) as project:
        written = project.report(path)
    output.say([f"Report: {short(written)}"])
    output.result({"path": str(written)})

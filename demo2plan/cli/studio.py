"""The commands for looking: `studio` and `report`."""

import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from typer import Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.workspace.demos import opened
from demo2plan.workspace.files import check_writable
from world_model.errors import InputError


def studio(
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="Without it, any that is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    from demo2plan.studio.app import serve

    output = Output(json)

    def on_ready(address: str) -> None:
        output.say([f"The studio is at {address}", "Ctrl-C stops it."])
        output.result({"url": address})
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(opened(workspace), port, on_ready)


def report(
    path: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Instead of report.html in the workspace."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    from demo2plan.output.report import write_report

    output = Output(json)
    if path:
        check_writable(path, "report.html")
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"Cannot write {path}: the report is a page, so end its name in .html."
            )
    with output.progress() as progress:
        written = write_report(opened(workspace), path, progress)
    output.say([f"Report: {short(written)}"])
    output.result({"path": str(written)})

"""`ask`: questions about the robot's behaviour, or any controller's."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output

_FORMS = (
    '"When do you ...?", "Why did you ...?", "Why didn\'t you ...?" or "What will you do when ...?"'
)


def ask(
    question: Annotated[list[str], Argument(help=_FORMS)],
    log: Annotated[
        Path | None, Option(metavar="CSV", help="A policy log, instead of this workspace's runs.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with output.project(workspace) as project:
        found = project.ask(" ".join(question), log=log)
    output.say([found.text])
    output.result({key: value for key, value in asdict(found).items() if value is not None})

"""`learn-traces`: a domain from symbolic traces, with no video."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, UnusedWorkspaceOption
from demo2plan.cli.output import Output
from demo2plan.results.base import as_warnings


def learn_traces(
    signature: Annotated[Path, Argument(help="A PDDL domain whose actions have parameters only.")],
    traces: Annotated[list[Path], Argument(help="Files of (:trajectory (:state ...) ...).")],
    path: Annotated[Path, Option("--output", "-o", metavar="DOMAIN", help="The file to write.")],
    _workspace: UnusedWorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with output.project(_workspace) as project:
        traced = project.learn_traces(signature, traces, path)
    output.report(traced, f"In PDDL: {path}", warnings=as_warnings(traced.warnings))

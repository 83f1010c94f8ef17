"""`doctor`: what is installed, and the remedy for each lack."""

from typer import Exit

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, ModelsOption, WorkspaceOption
from demo2plan.cli.output import Output


def doctor(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    models: ModelsOption = None,
) -> None:
    output = Output(json)
    with output.project(workspace, models) as project:
        checkup = project.doctor()
    output.report(checkup)
    raise Exit(0 if checkup.is_usable else 1)

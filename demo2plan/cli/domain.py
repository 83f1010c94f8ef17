"""`domain` and `types`: the operators that were learned, and the types that they are about."""

from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, VerboseOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.project import Project


def domain(
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    compact: Annotated[bool, Option("--compact", help="As pick and place operators.")] = False,
    verbose: VerboseOption = False,
) -> None:
    output, project = Output(json), Project(workspace)
    if compact:
        small = project.compact_domain()
        output.report(small, f"In PDDL: {short(small.path)}", warnings=small.warnings)
        return
    learned = project.domain()
    if learned.is_edited:
        output.note(f"You have edited {learned.path}. This is what was learned.")
    output.report(learned, f"In PDDL: {short(learned.path)}", verbose=verbose)


def types(
    declarations: Annotated[
        list[str] | None,
        Argument(metavar="[TYPE=PARENT]...", help="Such as apple=fruit. `apple=` takes it back."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    output, found = Output(json), Project(workspace).types(declarations or ())
    output.report(found, warnings=found.warnings, verbose=verbose)

"""`domain`: the operators that were learned."""

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.project import Project


def domain(workspace: WorkspaceOption = DEFAULT_WORKSPACE, json: JsonOption = False) -> None:
    output, learned = Output(json), Project(workspace).domain()
    if learned.is_edited:
        output.note(f"You have edited {learned.path}. These are the operators as learned.")
    output.say([str(learned), f"In PDDL: {short(learned.path)}"])
    output.result(learned.to_json())

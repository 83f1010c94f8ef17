"""`domain`: the operators that were learned."""

from demo2plan import teaching
from demo2plan.cli import as_json, as_text
from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output, short
from demo2plan.posing import nothing_learned
from demo2plan.workspace import Workspace
from world_model.errors import NothingDemonstratedError


def domain(workspace: WorkspaceOption = DEFAULT_WORKSPACE, json: JsonOption = False) -> None:
    """List the learned operators."""
    output, space = Output(json), Workspace(workspace)
    if not space.names() and not space.domain_path.exists():
        raise NothingDemonstratedError(nothing_learned(space))
    with space.locked():
        if space.domain_is_edited():
            output.note(f"You have edited {space.domain_path}. These are the operators as learned.")
            learned = teaching.learned_domain(space)
        else:
            learned = teaching.relearn(space).learned
    output.say([*as_text.domain(learned), f"In PDDL: {short(space.domain_path)}"])
    output.result(as_json.domain(learned, space.domain_path))

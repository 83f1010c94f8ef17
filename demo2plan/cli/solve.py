"""`solve`: a plan for any classical PDDL task."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, UnusedWorkspaceOption
from demo2plan.cli.output import Output
from demo2plan.cli.remedies import remedy_text
from demo2plan.project import Project
from planner.solver import Options, Status
from world_model.errors import Remedy

EXIT_STATUS = {Status.SOLVED: 0, Status.UNSOLVABLE: 1, Status.TIMEOUT: 3}

OptimalOption = Annotated[bool, Option("--optimal", help="Accept only the cheapest plan.")]
TimeoutOption = Annotated[
    float, Option(metavar="SECONDS", help="Give up the search after so long.")
]
EngineOption = Annotated[
    str | None, Option(metavar="NAME", help="Search with an installed unified-planning engine.")
]


def solve(
    domain: Annotated[Path, Argument(help="A PDDL domain.")],
    problem: Annotated[Path, Argument(help="A PDDL problem.")],
    optimal: OptimalOption = False,
    timeout: TimeoutOption = Options.timeout_s,
    engine: EngineOption = None,
    _workspace: UnusedWorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with output.waiting("Planning"):
        found = Project(_workspace).solve(
            domain, problem, optimal=optimal, timeout_s=timeout, engine=engine
        )
    output.note(*(f"Warning: {warning}" for warning in found.warnings))
    remedy = f" {remedy_text(Remedy.ALLOW_MORE_TIME, {})}" if found.status == Status.TIMEOUT else ""
    output.say([f"{found}{remedy}"])
    output.result(
        found.to_json() | {"explanation": found.explanation and found.explanation + remedy}
    )
    raise Exit(EXIT_STATUS[Status(found.status)])

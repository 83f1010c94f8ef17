"""`solve`: a plan for any classical PDDL task."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, UnusedWorkspaceOption
from demo2plan.cli.output import Output
from planner import classical
from planner.solver import Options, Status
from world_model.english import counted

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
    output, options = Output(json), Options(optimal, timeout, engine)
    task = classical.read_task(domain, problem)
    with output.waiting("Planning"):
        result = classical.solve(task, options)
    for warning in classical.warnings(task):
        output.note(f"Warning: {warning}")

    steps = [f"({' '.join(call)})" for call in result.calls]
    explanation = {
        Status.UNSOLVABLE: "It is proven that no sequence of actions reaches the goal.",
        Status.TIMEOUT: options.timeout_text(),
    }.get(result.status)
    if explanation:
        output.say([f"{'No plan. ' * (result.status == Status.UNSOLVABLE)}{explanation}"])
    else:
        proof = ", the least possible" if result.optimal else ""
        # As a comment, so that the output is a plan file that validators read.
        output.say([f"; {counted(len(steps), 'step')}, cost {result.cost}{proof}", *steps])
    output.result(
        {
            "status": result.status,
            "optimal": result.optimal,
            "cost": result.cost,
            "steps": steps,
            "domain": str(domain.resolve()),
            "problem": str(problem.resolve()),
            "explanation": explanation,
        }
    )
    raise Exit(EXIT_STATUS[result.status])

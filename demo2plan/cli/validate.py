"""`validate`: check a plan that was made elsewhere, and compare its cost with the best."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    ContainerOption,
    FactOption,
    FewestMovesOption,
    GoalArgument,
    JsonOption,
    ModelsOption,
    SceneOption,
    SurfaceOption,
    TypeOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output
from demo2plan.cli.solve import TimeoutOption

_PLAN_HELP = "A file with a step on each line, of the compact domain or the full one."


def validate(
    plan: Annotated[Path, Argument(metavar="PLAN", help=_PLAN_HELP)],
    goal: GoalArgument,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    fewest_moves: FewestMovesOption = False,
    timeout: TimeoutOption = 10.0,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    models: ModelsOption = None,
) -> None:
    output = Output(json)
    with output.project(workspace, models) as project:
        found = project.validate(
            plan,
            goal,
            scene,
            surfaces=surface or (),
            facts=fact or (),
            containers=container or (),
            types=types or (),
            fewest_moves=fewest_moves,
            timeout_s=timeout,
        )
    output.report(found, warnings=found.warnings)
    raise Exit(int(not found.valid))

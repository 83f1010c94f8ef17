"""`export` and `evaluate`: the domain for other tools, and how much each demonstration teaches."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    ContainerOption,
    FactOption,
    FewestMovesOption,
    JsonOption,
    ModelsOption,
    PlannedRobotOption,
    SceneOption,
    SurfaceOption,
    TypeOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.cli.solve import EXIT_STATUS, OptimalOption, TimeoutOption
from planner.solver import Options, Status

_RANDOM_HELP = "In place of a goal: write so many random problems, each with a plan."
_OBJECTS_HELP = "How many things to move each random problem has [3 to 5]."
_GOALS_HELP = "By default, the ends of the other demonstrations, and for cubes three towers."


def export(
    form: Annotated[
        str, Argument(metavar="FORMAT", help="compact, strips, plansys2 or behavior-tree.")
    ],
    folder: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write.")],
    goal: Annotated[
        str | None, Argument(help="With one, a problem and its plan are written too.")
    ] = None,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    optimal: OptimalOption = False,
    timeout: TimeoutOption = Options.timeout_s,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    models: ModelsOption = None,
    robot: PlannedRobotOption = None,
    fewest_moves: FewestMovesOption = False,
    random: Annotated[int | None, Option(min=1, metavar="N", help=_RANDOM_HELP)] = None,
    objects: Annotated[int | None, Option(min=1, metavar="K", help=_OBJECTS_HELP)] = None,
    seed: Annotated[int, Option(min=0, metavar="S", help="It fixes the random problems.")] = 0,
) -> None:
    from demo2plan.services.exporting import format_called

    output, form = Output(json), format_called(form)
    with redirect_stdout(sys.stderr), output.project(workspace, models) as project:
        if goal is None or random or objects:
            done = project.export(
                form,
                folder,
                goal,
                scene,
                robot=robot,
                fewest_moves=fewest_moves,
                random=random,
                objects=objects,
                seed=seed,
            )
        else:
            found = project.plan(
                goal,
                scene,
                surfaces=surface or (),
                facts=fact or (),
                containers=container or (),
                types=types or (),
                optimal=optimal,
                timeout_s=timeout,
                robot=robot,
                fewest_moves=fewest_moves,
            )
            done = project.export(form, folder, found)
    output.note(*done.warnings)
    output.say(
        [*([str(done.plan)] if done.plan else []), *(f"Wrote {short(p)}" for p in done.paths)]
    )
    output.result(done.to_json())
    raise Exit(EXIT_STATUS[Status(done.plan.status)] if done.plan else 0)


def evaluate(
    goals: Annotated[list[str] | None, Argument(metavar="[GOAL]...", help=_GOALS_HELP)] = None,
    scene: SceneOption = None,
    surface: SurfaceOption = None,
    fact: FactOption = None,
    container: ContainerOption = None,
    types: TypeOption = None,
    timeout: TimeoutOption = Options.timeout_s,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
    models: ModelsOption = None,
) -> None:
    output = Output(json)
    with output.project(workspace, models) as project:
        found = project.evaluate(
            goals or (),
            scene,
            surfaces=surface or (),
            facts=fact or (),
            containers=container or (),
            types=types or (),
            timeout_s=timeout,
        )
    output.report(found, warnings=found.warnings)

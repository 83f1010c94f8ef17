"""`practise` and `experience`: what a robot learns from its own runs."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Option

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    JobsOption,
    JsonOption,
    SchedulerOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.results.experience import Experience

_WHOSE_HELP = "tiago, panda, or a robot of your own by its name or as FILE.py:CLASS."
_SIMULATED_HELP = "tiago, panda, or your own subclass of Simulator as FILE.py:CLASS."
_TABLE_HELP = "Also write a row for each try, as a table for `causal learn`."


def experience(
    robot: Annotated[str | None, Option(metavar="NAME", help=_WHOSE_HELP)] = None,
    table: Annotated[Path | None, Option("--output", "-o", metavar="CSV", help=_TABLE_HELP)] = None,
    forget: Annotated[bool, Option("--forget", help="Have it start afresh.")] = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with redirect_stdout(sys.stderr), output.project(workspace) as project:
        found = project.experience(robot, output=table, forget=forget)
    _tell(output, found, *[f"Table: {table}. Its outcome is the column `success`."] * bool(table))


def practise(
    runs: Annotated[int, Option(min=1, metavar="N", help="How many random tasks.")] = 20,
    robot: Annotated[str, Option(metavar="NAME", help=_SIMULATED_HELP)] = "tiago",
    seed: Annotated[int, Option(min=0, metavar="N", help="It fixes the tasks.")] = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    with redirect_stdout(sys.stderr), output.project(workspace) as project:
        found = project.practise(runs, robot=robot, seed=seed, jobs=jobs, scheduler=scheduler)
    _tell(output, found)


def _tell(output: Output, found: Experience, *more: str) -> None:
    domain = [f"Its own domain: {short(found.path)}"] if found.path else []
    output.report(found, *domain, *more, warnings=found.warnings)

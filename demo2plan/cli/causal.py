"""`causal`: simulate trials, learn what makes them fail, and explain a case."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    JobsOption,
    JsonOption,
    SchedulerOption,
    UnusedWorkspaceOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.cli.repeats import RefusingRepeats
from demo2plan.results.base import as_warnings
from executor.trials.experiments import EXPERIMENTS
from explainer.causal.model import Method
from explainer.table_columns import MAX_ROWS
from world_model.english import listed
from world_model.errors import InputError

causal = Typer(no_args_is_help=True, rich_markup_mode=None)


class _TakingLists(RefusingRepeats):
    """`--outcome a b` is `--outcome a --outcome b`. Click has no options of open length."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            option = spread[-2] if len(spread) > 1 else ""
            is_more = option in (
                "--outcome",
                "--failure",
                "--fixed",
                "--ignore",
            ) and not word.startswith("-")
            is_table = Path(word).suffix.lower() in (".csv", ".tsv", ".txt")
            spread += [option, word] if is_more and not is_table else [word]
        return super().parse_args(ctx, spread)


@causal.command(cls=RefusingRepeats)
def simulate(
    experiment: Annotated[str, Argument(help=f"{listed(list(EXPERIMENTS), 'or')}.")],
    trials: Annotated[int, Option(min=1, max=MAX_ROWS, metavar="N", help="How many.")],
    path: Annotated[Path, Option("--output", "-o", metavar="CSV", help="The file to write.")],
    seed: Annotated[int, Option(min=0, metavar="N", help="The same seed, the same table.")] = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    _workspace: UnusedWorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Run randomised physics trials, and write a row for each."""
    output = Output(json)
    with output.project(_workspace) as project:
        table = project.simulate(
            experiment, trials, path, seed=seed, jobs=jobs, scheduler=scheduler
        )
    output.report(
        table, f"To learn from them, give `causal learn` --outcome {' '.join(table.outcomes)}"
    )


@causal.command(cls=_TakingLists)
def learn(
    table: Annotated[Path, Argument(metavar="CSV", help="A row for each trial.")],
    name: Annotated[str, Option(metavar="MODEL", help="What to call the model.")],
    outcome: Annotated[
        list[str] | None,
        Option(metavar="COLUMN...", help='In time order. Or a test: "error_mm<2", "mode=none".'),
    ] = None,
    failure: Annotated[
        list[str] | None, Option(metavar="COLUMN...", help="An outcome in which 1 means failure.")
    ] = None,
    fixed: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="May be a cause, but cannot be changed.")
    ] = None,
    prior: Annotated[
        str | None, Option(metavar="MODEL", help="Start from a like task's model.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Leave out, as one measured afterwards.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Learn from any table of trials which columns cause success, and how."""
    output = Output(json)
    with output.project(workspace) as project:
        model = project.learn_causes(
            table,
            outcome or (),
            name,
            fixed=fixed or (),
            prior=prior,
            ignore=ignore or (),
            failures=failure or (),
        )
    output.report(
        model, f"Network and pictures: {short(model.folder)}", warnings=as_warnings(model.warnings)
    )


@causal.command(cls=RefusingRepeats)
def explain(
    model: Annotated[str, Argument(help="One that you learned, or `robot`.")],
    table: Annotated[Path | None, Argument(metavar="[CSV]", help="A row for each case.")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="COLUMN=VALUE", help="Repeatable.")
    ] = None,
    method: Annotated[
        Method | None,
        Option(case_sensitive=False, help="`binned` is the thesis's [the one that fits better]."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Predict success, and say what is wrong and the closest setting that would work."""
    output = Output(json)
    if bare := [text for text in assignments or () if "=" not in text]:
        raise InputError(f"--set {bare[0]!r} has no value. Write it as COLUMN=VALUE.")
    values: dict[str, object] = dict(text.partition("=")[::2] for text in assignments or ())
    with output.project(workspace) as project:
        cases = project.explain(model, table, values=values, method=method)
    output.say(f"{n}. {case.text}" if table else case.text for n, case in enumerate(cases, start=1))
    output.result({"cases": [asdict(case) for case in cases]})

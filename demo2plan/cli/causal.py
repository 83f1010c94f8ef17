"""`causal`: simulate trials, learn what makes them fail, and explain a case."""

import csv
import io
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperCommand

from demo2plan.cli.options import (
    DEFAULT_WORKSPACE,
    JsonOption,
    UnusedWorkspaceOption,
    WorkspaceOption,
)
from demo2plan.cli.output import Output, short
from demo2plan.workspace.files import check_writable, write_whole
from demo2plan.workspace.models import load_model, model_files, save_model
from demo2plan.workspace.store import Workspace
from executor.trials.experiments import EXPERIMENTS, experiment_called
from explainer.causal.model import CausalModel, Method
from explainer.causal.trials_file import read_trials
from explainer.table_columns import MAX_ROWS
from world_model.english import counted, listed
from world_model.errors import InputError

causal = Typer(no_args_is_help=True, rich_markup_mode=None)


class _TakingLists(TyperCommand):
    """`--outcome a b` is `--outcome a --outcome b`. Click has no options of open length."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            option = spread[-2] if len(spread) > 1 else ""
            is_more = option in ("--outcome", "--fixed", "--ignore") and not word.startswith("-")
            is_table = Path(word).suffix.lower() in (".csv", ".tsv", ".txt")
            spread += [option, word] if is_more and not is_table else [word]
        return super().parse_args(ctx, spread)


@causal.command()
def simulate(
    experiment: Annotated[str, Argument(help=f"{listed(list(EXPERIMENTS), 'or')}.")],
    trials: Annotated[int, Option(min=1, max=MAX_ROWS, metavar="N", help="How many.")],
    path: Annotated[Path, Option("--output", "-o", metavar="CSV", help="The file to write.")],
    seed: Annotated[int, Option(min=0, metavar="N", help="The same seed, the same table.")] = 0,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Cores to use [all].")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster's.")] = None,
    _workspace: UnusedWorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Run randomised physics trials, and write a row for each."""
    from executor.trials import batches

    output, chosen = Output(json), experiment_called(experiment)
    check_writable(path, "trials.csv")
    table, successes = io.StringIO(), 0
    writer = csv.writer(table, lineterminator="\n")
    with output.progress() as progress:
        rows = batches.simulate(
            chosen, trials, seed, jobs=jobs, scheduler=scheduler, progress=progress
        )
        for number, row in enumerate(rows):
            writer.writerows([row.values()] if number else [row.keys(), row.values()])
            successes += int(row[chosen.outcomes[-1]])
    write_whole(path, table.getvalue().encode())
    rate = successes / trials
    output.say([f"{counted(trials, 'trial')} in {path}; {rate:.1%} succeeded."])
    output.say([f"To learn from them, give `causal learn` --outcome {' '.join(chosen.outcomes)}"])
    output.result(
        {"path": str(path.resolve()), "trials": trials, "success_rate": rate}
        | {"outcomes": chosen.outcomes}
    )


@causal.command(cls=_TakingLists)
def learn(
    table: Annotated[Path, Argument(metavar="CSV", help="A row for each trial.")],
    outcome: Annotated[list[str], Option(metavar="COLUMN...", help="In time order.")],
    name: Annotated[str, Option(metavar="MODEL", help="What to call the model.")],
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
    from explainer.causal import learning

    output, place = Output(json), Workspace(workspace)
    is_replacing = model_files(place, name).model.exists()
    start = load_model(place, prior) if prior else None
    with output.progress() as progress:
        trials = read_trials(table, outcome, ignore or (), progress)
        for warning in trials.warnings:
            output.note(f"Warning: {warning}")
        model = learning.learn(trials, fixed or (), start, progress)
        files = save_model(place, name, model)
    learned = "Learned, in place of the old one," if is_replacing else "Learned"
    output.say([f"{learned} {name} from {counted(len(trials.settings), 'trial')}."])
    output.say(
        [
            *_findings(model, has_prior=bool(prior)),
            f"Network and pictures: {short(files.model.parent)}",
        ]
    )
    by_outcome = {mechanism.outcome: mechanism for mechanism in model.mechanisms}
    output.result(
        {
            "parents": {n: model.parents(m) for n, m in by_outcome.items()},
            "causes": {n: model.names(model.root_causes(m)) for n, m in by_outcome.items()},
            "method": model.method,
            "held_out": {
                n: {"smooth": asdict(m.smooth), "binned": asdict(m.binned), "trials": m.trials}
                for n, m in by_outcome.items()
            },
            "prior_trials": {n: m.prior_trials for n, m in by_outcome.items()},
            **{key: str(path) for key, path in asdict(files).items()},
            "warnings": trials.warnings,
        }
    )


@causal.command()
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
    output.say(f"{n}. " * bool(table) + case.text for n, case in enumerate(cases, start=1))
    output.result({"cases": [asdict(case) for case in cases]})


def _findings(model: CausalModel, *, has_prior: bool) -> Iterator[str]:
    for m in model.mechanisms:
        parents = model.parents(m)
        found = f"depends on {listed(parents)}" if parents else "shows no cause; more trials may"
        guess = max(m.success_rate, 1 - m.success_rate)
        yield f"{m.outcome} {found}."
        yield (
            f"  Held-out accuracy in {counted(m.trials, 'trial')}: {m.smooth.accuracy:.1%} smooth, "
            f"{m.binned.accuracy:.1%} binned; always guessing alike gives {guess:.1%}."
        )
        if has_prior:
            worth = f"is worth {m.prior_trials:g} trials" if m.prior_trials else "did not help"
            yield f"  The prior {worth}."
    if others := [c.name for n, c in enumerate(model.columns) if n not in model.causes]:
        yield f"No effect was found of {listed(others)}."
    yield f"`causal explain` will use the {model.method} model."

"""The work that needs no demonstration: any PDDL, symbolic traces, and tables of trials.

Each imports its own libraries, since most of them are slow to load.
"""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.results.tools import CausalModel, Solution, TracedDomain, Trials
from demo2plan.workspace.files import check_writable, write_whole
from planner.solver import Options
from world_model.english import counted
from world_model.errors import InputError, NothingDemonstratedError
from world_model.progress import Progress, no_progress

if TYPE_CHECKING:
    from demo2plan.workspace.store import Workspace

_LONG_WORK_BYTES = 5 * 10**6


def solve(domain: Path, problem: Path, options: Options) -> Solution:
    from planner import classical

    task = classical.read_task(domain, problem)
    return Solution(
        classical.solve(task, options), (domain, problem), options, classical.warnings(task)
    )


def learn_traces(
    signature: Path, traces: Sequence[Path], output: Path, progress: Progress
) -> TracedDomain:
    from operator_gen.traces.domain_file import domain_text
    from operator_gen.traces.learning import learn_from_traces
    from operator_gen.traces.signature import read_signature
    from operator_gen.traces.trace_file import read_traces

    inputs = [given for given in (signature, *traces) if given.is_file()]
    if output.is_dir() or (output.exists() and any(map(output.samefile, inputs))):
        what = "a folder" if output.is_dir() else "one of the inputs"
        raise InputError(
            f"{output} is {what}. Give the output a new name, such as learned.pddl.", path=output
        )
    declared, read = read_signature(signature), []
    # A file counts once, since its noise would not be new evidence.
    files = list({file.resolve(): file for file in traces}.values())
    if sum(file.stat().st_size for file in inputs) <= _LONG_WORK_BYTES:
        progress = no_progress
    for number, file in enumerate(files, start=1):
        read += read_traces(file, declared)
        progress("Reading traces", number / len(files))
    if not any(trace.steps for trace in read):
        where = f"{files[0]}{' or the others' if files[1:] else ''}" if files else "any trace"
        raise NothingDemonstratedError(
            f"No action is taken in {where}. A trace needs an `(:action ...)` between two states."
        )
    traced = learn_from_traces(declared, read, progress)
    write_whole(output, domain_text(traced).encode())
    return TracedDomain(traced, output)


def simulate(
    experiment: str,
    count: int,
    output: Path,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Trials:
    from executor.trials import batches
    from executor.trials.experiments import experiment_called
    from explainer.table_columns import MAX_ROWS

    chosen = experiment_called(experiment)
    if not 1 <= count <= MAX_ROWS or seed < 0 or (jobs is not None and jobs < 1):
        raise InputError(f"Give 1 to {MAX_ROWS:,} trials, a seed from 0, and at least one job.")
    check_writable(output, "trials.csv")
    table, successes = io.StringIO(), 0
    writer = csv.writer(table, lineterminator="\n")
    rows = batches.simulate(chosen, count, seed, jobs=jobs, scheduler=scheduler, progress=progress)
    for number, row in enumerate(rows):
        writer.writerows([row.values()] if number else [row.keys(), row.values()])
        successes += int(row[chosen.outcomes[-1]])
    write_whole(output, table.getvalue().encode())
    return Trials(output, count, successes / count, chosen.outcomes)


def learn_causes(
    workspace: "Workspace",
    table: Path,
    outcomes: Sequence[str],
    name: str,
    *,
    fixed: Sequence[str],
    prior: str | None,
    ignore: Sequence[str],
    progress: Progress,
) -> CausalModel:
    from demo2plan.workspace.models import load_model, model_files, save_model
    from explainer.causal import learning
    from explainer.causal.trials_file import read_trials

    is_replacing = model_files(workspace, name).model.exists()
    start = load_model(workspace, prior) if prior else None
    trials = read_trials(table, outcomes, ignore, progress)
    try:
        model = learning.learn(trials, fixed, start, progress)
    except InputError as error:  # What was left out of the table may be why.
        raise InputError(
            " ".join([str(error), *trials.warnings]), error.cure, **error.facts
        ) from error
    learned = "Learned, in place of the old one," if is_replacing else "Learned"
    heading = f"{learned} {name} from {counted(len(trials.settings), 'trial')}."
    return CausalModel(
        model, save_model(workspace, name, model), heading, trials.warnings, has_prior=bool(prior)
    )

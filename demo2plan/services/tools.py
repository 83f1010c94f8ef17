"""The tools that need no demonstration: any PDDL, symbolic traces, and simulated trials.

Each imports what it needs, so that it does not wait for the libraries of the others.
"""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from demo2plan.files import check_writable, write_whole
from demo2plan.installation import explaining_imports
from demo2plan.results.tools import Solution, TracedDomain, Trials
from planner.solver import Options, Status
from world_model.errors import InputError, NothingDemonstratedError
from world_model.progress import Progress, no_progress

_LONG_WORK_BYTES = 5 * 10**6


def solve(domain: Path, problem: Path, options: Options) -> Solution:
    from planner import classical
    from planner.engines.process import Deadline
    from planner.explain.any_pddl import unreachable_goals

    files = domain, problem
    task = classical.read_task(*files)
    deadline = Deadline(options.timeout_s)
    result = classical.solve(task, options)
    blame = unreachable_goals(task, deadline) if result.status == Status.UNSOLVABLE else None
    return Solution(result, files, options, task.warnings, blame)


def learn_traces(
    signature: Path, paths: Sequence[Path], output: Path, progress: Progress
) -> TracedDomain:
    from operator_gen.traces.domain_file import domain_text
    from operator_gen.traces.learning import learn_from_traces
    from operator_gen.traces.trace_file import read_traces
    from world_model.pddl.reader import read_signature

    inputs = [given for given in (signature, *paths) if given.is_file()]
    if output.is_dir() or (output.exists() and any(map(output.samefile, inputs))):
        what = "a folder" if output.is_dir() else "one of the inputs"
        raise InputError(
            f"{output} is {what}. Give the output a new name, such as learned.pddl.", path=output
        )
    declared, read = read_signature(signature), []
    # A file counts once, since its noise would not be new evidence.
    files = list({file.resolve(): file for file in paths}.values())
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
    trials: int,
    output: Path,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Trials:
    from executor.trials.experiments import experiment_called
    from explainer.table_columns import MAX_ROWS

    with explaining_imports():
        from executor.trials import batches

    chosen = experiment_called(experiment)
    if not 1 <= trials <= MAX_ROWS or seed < 0 or (jobs is not None and jobs < 1):
        raise InputError(f"Give 1 to {MAX_ROWS:,} trials, a seed from 0, and at least one job.")
    check_writable(output, "trials.csv")
    table, successes = io.StringIO(), 0
    writer = csv.writer(table, lineterminator="\n")
    rows = batches.simulate(chosen, trials, seed, jobs=jobs, scheduler=scheduler, progress=progress)
    for number, row in enumerate(rows):
        writer.writerows([row.values()] if number else [row.keys(), row.values()])
        successes += int(row[chosen.outcomes[-1]])
    write_whole(output, table.getvalue().encode())
    return Trials(output, trials, successes / trials, chosen.outcomes)

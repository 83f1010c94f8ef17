"""The calls that need no demonstration: any PDDL, symbolic traces, and tables of trials."""

import csv
import io
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.project.base import PathName, ProjectBase, Texts, each
from demo2plan.workspace.files import check_writable, write_whole
from planner.solver import Options, Status
from world_model.english import counted
from world_model.errors import InputError, NothingDemonstratedError
from world_model.progress import no_progress

if TYPE_CHECKING:
    from demo2plan.results.tools import CausalModel, Solution, TracedDomain, Trials
    from explainer.causal.contrasts import Case

_LONG_WORK_BYTES = 5 * 10**6
_MANY_CASES = 100


class ToolCalls(ProjectBase):
    def solve(
        self,
        domain: PathName,
        problem: PathName,
        *,
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
    ) -> "Solution":
        """Any classical PDDL task. The workspace is not used."""
        from demo2plan.results.tools import Solution
        from planner import classical
        from planner.engines.process import Deadline
        from planner.explain.any_pddl import unreachable_goals

        options, files = Options(optimal, timeout_s, engine), (Path(domain), Path(problem))
        task, ignored = classical.read_task(*files)
        deadline = Deadline(options.timeout_s)
        result = classical.solve(task, options)
        blame = unreachable_goals(task, deadline) if result.status == Status.UNSOLVABLE else None
        return Solution(result, files, options, [*ignored, *classical.warnings(task)], blame)

    def learn_traces(
        self, signature: PathName, traces: PathName | Sequence[PathName], output: PathName
    ) -> "TracedDomain":
        """Write the domain that symbolic traces show. The workspace is not used."""
        from demo2plan.results.tools import TracedDomain
        from operator_gen.traces.domain_file import domain_text
        from operator_gen.traces.learning import learn_from_traces
        from operator_gen.traces.signature import read_signature
        from operator_gen.traces.trace_file import read_traces

        signature, output, progress = Path(signature), Path(output), self._progress
        paths = list(map(Path, [traces] if isinstance(traces, str | PathLike) else traces))
        inputs = [given for given in (signature, *paths) if given.is_file()]
        if output.is_dir() or (output.exists() and any(map(output.samefile, inputs))):
            what = "a folder" if output.is_dir() else "one of the inputs"
            raise InputError(
                f"{output} is {what}. Give the output a new name, such as learned.pddl.",
                path=output,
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
                f"No action is taken in {where}. "
                "A trace needs an `(:action ...)` between two states."
            )
        traced = learn_from_traces(declared, read, progress)
        write_whole(output, domain_text(traced).encode())
        return TracedDomain(traced, output)

    def simulate(
        self,
        experiment: str,
        trials: int,
        output: PathName,
        *,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> "Trials":
        """Write a table of randomised physics trials. The workspace is not used."""
        from demo2plan.results.tools import Trials
        from executor.trials.experiments import experiment_called
        from explainer.table_columns import MAX_ROWS

        with explaining_imports():
            from executor.trials import batches

        chosen, output = experiment_called(experiment), Path(output)
        if not 1 <= trials <= MAX_ROWS or seed < 0 or (jobs is not None and jobs < 1):
            raise InputError(f"Give 1 to {MAX_ROWS:,} trials, a seed from 0, and at least one job.")
        check_writable(output, "trials.csv")
        table, successes = io.StringIO(), 0
        writer = csv.writer(table, lineterminator="\n")
        rows = batches.simulate(
            chosen, trials, seed, jobs=jobs, scheduler=scheduler, progress=self._progress
        )
        for number, row in enumerate(rows):
            writer.writerows([row.values()] if number else [row.keys(), row.values()])
            successes += int(row[chosen.outcomes[-1]])
        write_whole(output, table.getvalue().encode())
        return Trials(output, trials, successes / trials, chosen.outcomes)

    def learn_causes(
        self,
        table: PathName,
        outcomes: Texts,
        name: str,
        *,
        fixed: Texts = (),
        prior: str | None = None,
        ignore: Texts = (),
        failures: Texts = (),
    ) -> "CausalModel":
        """Learn a causal model from a table of trials, and keep it under `name`.

        An outcome is a column, or a test such as "error_mm<2". In `failures`, true means failed.
        """
        from demo2plan.results.tools import CausalModel
        from demo2plan.workspace.models import load_model, model_files, save_model
        from explainer.causal import learning
        from explainer.causal.trials_file import read_trials

        workspace, progress = self._workspace, self._progress
        is_replacing = model_files(workspace, name).model.exists()
        start = load_model(workspace, prior) if prior else None
        trials = read_trials(Path(table), each(outcomes), each(ignore), progress, each(failures))
        try:
            model = learning.learn(trials, each(fixed), start, progress)
        except InputError as error:  # What was left out of the table may be why.
            raise InputError(
                " ".join([str(error), *trials.warnings]), error.cure, **error.facts
            ) from error
        learned = "Learned, in place of the old one," if is_replacing else "Learned"
        heading = f"{learned} {name} from {counted(len(trials.settings), 'trial')}."
        return CausalModel(
            model,
            save_model(workspace, name, model),
            heading,
            trials.warnings,
            has_prior=bool(prior),
        )

    def explain(
        self,
        model: str,
        cases: PathName | None = None,
        *,
        values: Mapping[str, object] | None = None,
        method: str | None = None,
    ) -> list["Case"]:
        """By a causal model: each row of a CSV file, or the one case that `values` gives."""
        from demo2plan.workspace.models import load_model
        from explainer.causal import contrasts
        from explainer.causal.cases_file import read_cases
        from explainer.causal.model import Method

        if method not in (None, *Method):
            raise InputError(f"There is no method {method!r}. They are {' and '.join(Method)}.")
        learned = load_model(self._workspace, model)
        given = read_cases(learned, None if cases is None else Path(cases), values or {})
        progress = self._progress if len(given) > _MANY_CASES else no_progress
        return contrasts.explain(learned, given, Method(method) if method else None, progress)

"""The calls for any PDDL, traces, tables of trials, and questions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.project.base import Base
from demo2plan.requests.arguments import PathName, Texts, each
from planner.solver import Options

if TYPE_CHECKING:
    from demo2plan.results.tools import CausalModel, Solution, TracedDomain, Trials
    from explainer.causal.contrasts import Case
    from explainer.policy.policy_answer import PolicyAnswer


class Tools(Base):
    def solve(
        self,
        domain: PathName,
        problem: PathName,
        *,
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
    ) -> Solution:
        """Any classical PDDL task. The workspace is not used."""
        from demo2plan.services.tools import solve

        return solve(Path(domain), Path(problem), Options(optimal, timeout_s, engine))

    def learn_traces(
        self, signature: PathName, traces: PathName | Sequence[PathName], output: PathName
    ) -> TracedDomain:
        """Write the domain that symbolic traces show. The workspace is not used."""
        from demo2plan.services.tools import learn_traces

        paths = list(map(Path, [traces] if isinstance(traces, str | PathLike) else traces))
        return learn_traces(Path(signature), paths, Path(output), self._progress)

    def simulate(
        self,
        experiment: str,
        trials: int,
        output: PathName,
        *,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Trials:
        """Write a table of randomised physics trials. The workspace is not used."""
        from demo2plan.services.tools import simulate

        return simulate(experiment, trials, Path(output), seed, jobs, scheduler, self._progress)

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
    ) -> CausalModel:
        """Learn a causal model from a table of trials, and keep it under `name`.

        An outcome is a column, or a test such as "error_mm<2". In `failures`, true means failed.
        """
        from demo2plan.services.explaining import learn_causes

        return learn_causes(
            self._workspace,
            Path(table),
            name,
            self._progress,
            outcomes=each(outcomes),
            fixed=each(fixed),
            prior=prior,
            ignore=each(ignore),
            failures=each(failures),
        )

    def explain(
        self,
        model: str,
        cases: PathName | None = None,
        *,
        values: Mapping[str, object] | None = None,
        method: str | None = None,
    ) -> list[Case]:
        """By a causal model: each row of a CSV file, or the one case that `values` gives."""
        from demo2plan.services.explaining import explain

        path = None if cases is None else Path(cases)
        return explain(self._workspace, model, path, values or {}, method, self._progress)

    def ask(self, question: str, *, log: PathName | None = None) -> PolicyAnswer:
        """About the robot's runs, or about the controller that wrote a policy log."""
        from demo2plan.services.explaining import ask

        path = None if log is None else Path(log)
        return ask(lambda: self._workspace, question, path, self._progress)

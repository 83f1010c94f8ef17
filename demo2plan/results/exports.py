"""The compact domain, exports, and the evaluation of demonstrations."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.results import json as as_json
from demo2plan.results import text as as_text
from demo2plan.results.base import Result, as_warnings
from planner.solver import Status
from world_model.english import counted

if TYPE_CHECKING:
    from demo2plan.results.plans import Plan
    from operator_gen.learning import LearnedDomain
    from planner.compact import domain as compaction


class CompactDomain(Result):
    """Pick and place operators. `meanings` has a line of English for each."""

    def __init__(
        self, small: "compaction.CompactDomain", learned: "LearnedDomain", path: Path, pddl: str
    ) -> None:
        self._small, self._learned = small, learned
        self.path: Path = path
        self.pddl: str = pddl
        self.costs: Mapping[str, int] = {o.name: o.cost for o in small.domain.operators}
        self.meanings: Mapping[str, str] = small.meanings
        self.warnings: tuple[str, ...] = (
            ()
            if small.is_whole
            else (
                "Warning: your edits let the gripper repeat a step on its way. That is left out.",
            )
        )

    def to_json(self) -> dict[str, object]:
        return as_json.domain(self._learned, self.path) | {
            "operators": as_json.compact_operators(self._small, self._learned)
        }

    def _lines(self) -> Iterable[str]:
        operators = self._small.domain.operators
        for operator in operators:
            variables = " ".join(parameter.variable for parameter in operator.parameters)
            yield f"{operator.name} {variables}: {self.meanings[operator.name]}"
            yield f"  needs {' '.join(map(str, operator.preconditions)) or 'nothing'}"
            yield f"  gives {' '.join(map(str, operator.effects))}"
        needs = sum(len(operator.preconditions) for operator in operators)
        yield f"It has {counted(len(operators), 'operator')} and {counted(needs, 'precondition')}."


class Export(Result):
    """The files that were written. `plan` is None if no goal was given."""

    def __init__(self, paths: Sequence[Path], plan: "Plan | None", warnings: Iterable[str]) -> None:
        self.paths: tuple[Path, ...] = tuple(paths)
        self.plan: Plan | None = plan
        self.warnings: tuple[str, ...] = (*(plan.warnings if plan else ()), *warnings)

    def to_json(self) -> dict[str, object]:
        return {
            "paths": list(map(str, self.paths)),
            "plan": self.plan and self.plan.to_json(),
            "assumptions": list(self.plan.assumptions if self.plan else ()),
        }

    def _lines(self) -> Iterable[str]:
        if self.plan:
            yield str(self.plan)
        yield from (f"Wrote {path}" for path in self.paths)


class Evaluation(Result):
    """`alone` says for each demonstration whether it solves each goal, and `together` for all."""

    def __init__(
        self,
        alone: Mapping[str, Mapping[str, Status]],
        together: Mapping[str, Status],
        warnings: Iterable[str],
    ) -> None:
        self.alone: Mapping[str, Mapping[str, bool]] = {
            name: _solved(statuses) for name, statuses in alone.items()
        }
        self.together: Mapping[str, bool] = _solved(together)
        self.warnings: tuple[str, ...] = as_warnings(warnings)

    def to_json(self) -> dict[str, object]:
        def score(goals: Mapping[str, bool]) -> dict[str, object]:
            return {"solved": sum(goals.values()), "of": len(goals), "goals": dict(goals)}

        demos = [{"name": name, **score(goals)} for name, goals in self.alone.items()]
        return {"demos": demos, "together": score(self.together)}

    def _lines(self) -> Iterable[str]:
        return as_text.evaluation(self.alone, self.together)


def _solved(statuses: Mapping[str, Status]) -> dict[str, bool]:
    return {goal: status == Status.SOLVED for goal, status in statuses.items()}

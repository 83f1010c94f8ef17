"""Results of the tools that need no demonstration."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.results.base import Result
from planner.solver import Options, SearchResult, Status
from world_model.english import counted, listed

if TYPE_CHECKING:
    from demo2plan.workspace.models import ModelFiles
    from explainer.causal import model as causal
    from operator_gen.traces import learning as traces

_LARGE_EFFECT = 0.2


class Solution(Result):
    """For any PDDL task. `status` is "solved", "unsolvable" or "timeout"."""

    def __init__(
        self,
        result: SearchResult,
        files: tuple[Path, Path],
        options: Options,
        warnings: Iterable[str],
        blame: str | None = None,
    ) -> None:
        self._files = files
        proof = "It is proven that no sequence of actions reaches the goal."
        self.status: str = result.status.value
        self.optimal: bool = result.optimal
        self.cost: int | None = result.cost
        self.steps: tuple[str, ...] = tuple(f"({' '.join(call)})" for call in result.calls)
        self.explanation: str | None = {
            Status.UNSOLVABLE: f"{proof} {blame}" if blame else proof,
            Status.TIMEOUT: options.timeout_text(),
        }.get(result.status)
        self.warnings: tuple[str, ...] = tuple(warnings)

    def to_json(self) -> dict[str, object]:
        domain, problem = (str(path.resolve()) for path in self._files)
        found = {
            "status": self.status,
            "optimal": self.optimal,
            "cost": self.cost,
            "steps": self.steps,
        }
        return {**found, "domain": domain, "problem": problem, "explanation": self.explanation}

    def _lines(self) -> Iterable[str]:
        if self.explanation:
            return [f"{'No plan. ' if self.status == Status.UNSOLVABLE else ''}{self.explanation}"]
        proof = ", the least possible" if self.optimal else ""
        # As a comment, so that the output is a plan file that validators read.
        return [f"; {counted(len(self.steps), 'step')}, cost {self.cost}{proof}", *self.steps]


class TracedDomain(Result):
    """A domain learned from symbolic traces. `noise` is the share of atoms that are misreported."""

    def __init__(self, traced: "traces.TracedDomain", path: Path) -> None:
        self._counts = traced.counts
        self.path: Path = path.resolve()
        self.noise: float = traced.noise
        self.unobserved: tuple[str, ...] = tuple(traced.unobserved)
        unseen = f"never seen, and so left empty: {', '.join(self.unobserved)}."
        self.warnings: tuple[str, ...] = (unseen,) if self.unobserved else ()

    def to_json(self) -> dict[str, object]:
        return {"path": str(self.path), "noise": self.noise, "unobserved": self.unobserved}

    def _lines(self) -> Iterable[str]:
        actions = counted(len(self._counts) - len(self.unobserved), "action")
        noise = f"About {self.noise:.2%} of atoms are misreported" if self.noise else "No noise"
        yield f"Learned {actions} from {counted(sum(self._counts.values()), 'step')}. {noise}."


class Trials(Result):
    """A table of simulated trials."""

    def __init__(
        self, path: Path, count: int, success_rate: float, outcomes: Sequence[str]
    ) -> None:
        self._as_given = path
        self.path: Path = path.resolve()
        self.count: int = count
        self.success_rate: float = success_rate
        self.outcomes: tuple[str, ...] = tuple(outcomes)

    def to_json(self) -> dict[str, object]:
        return {
            "path": str(self.path),
            "trials": self.count,
            "success_rate": self.success_rate,
            "outcomes": self.outcomes,
        }

    def _lines(self) -> Iterable[str]:
        trials = counted(self.count, "trial")
        yield f"{trials} in {self._as_given}; {self.success_rate:.1%} succeeded."


class CausalModel(Result):
    """`parents` has the columns that each outcome depends on."""

    def __init__(
        self,
        model: "causal.CausalModel",
        files: "ModelFiles",
        heading: str,
        warnings: Sequence[str],
        *,
        has_prior: bool,
    ) -> None:
        self._model, self._files, self._heading, self._has_prior = model, files, heading, has_prior
        self.parents: Mapping[str, Sequence[str]] = {
            m.outcome: model.parents(m) for m in model.mechanisms
        }
        self.folder: Path = files.model.parent
        leaks = (
            f"{name} gives the outcome away. If it was measured during or after the trial, it is "
            "no cause and hides the true ones: ignore that column."
            for name in model.leaks
        )
        self.warnings: tuple[str, ...] = (*warnings, *leaks)

    def to_json(self) -> dict[str, object]:
        model = self._model
        by_outcome = {mechanism.outcome: mechanism for mechanism in model.mechanisms}
        return {
            "parents": self.parents,
            "causes": {
                outcome: model.names(
                    [n for cause in model.root_causes(m) for n in model.group(cause)]
                )
                for outcome, m in by_outcome.items()
            },
            "move_together": [
                model.names(model.group(n)) for n in model.causes if model.group(n)[1:]
            ],
            "left_out": model.left_out,
            "method": model.method,
            "held_out": {
                n: {"smooth": asdict(m.smooth), "binned": asdict(m.binned), "trials": m.trials}
                for n, m in by_outcome.items()
            },
            "learners": {n: m.learner for n, m in by_outcome.items()},
            "missed_effects": self._missed_effects(),
            "prior_trials": {n: m.prior_trials for n, m in by_outcome.items()},
            **{key: str(path) for key, path in asdict(self._files).items()},
            "warnings": self.warnings,
        }

    def _missed_effects(self) -> dict[str, float]:
        model = self._model
        return {
            column.name: max(m.missed_effects[n] for m in model.mechanisms)
            for n, column in enumerate(model.columns)
            if all(n not in model.group(cause) for cause in model.causes)
        }

    def _lines(self) -> Iterable[str]:
        model = self._model
        yield self._heading
        for m in model.mechanisms:
            parents = model.parents(m)
            found = (
                f"depends on {listed(parents)}" if parents else "shows no cause; more trials may"
            )
            guess = max(m.success_rate, 1 - m.success_rate)
            yield f"{m.outcome} {found}."
            yield (
                f"  Held-out accuracy in {counted(m.trials, 'trial')}: "
                f"{m.smooth.accuracy:.1%} smooth, {m.binned.accuracy:.1%} binned; "
                f"always guessing alike gives {guess:.1%}."
            )
            if self._has_prior:
                worth = f"is worth {m.prior_trials:g} trials" if m.prior_trials else "did not help"
                yield f"  The prior {worth}."
        yield from model.caveats
        missed = self._missed_effects()
        if missed and model.leaks:
            yield f"Any effect of {listed(list(missed))} is hidden by {listed(model.leaks)}."
        elif missed:
            largest = max(missed.values())
            yield (
                f"No effect was found of {listed(list(missed))}. An effect of up to "
                f"{counted(math.ceil(100 * largest), 'point')} on the success rate could have "
                "been missed." + " There are too few trials to tell." * (largest > _LARGE_EFFECT)
            )
        yield f"Explanations will use the {model.method} model."

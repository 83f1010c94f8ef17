"""What a robot did with a plan."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from demo2plan.output.runs import run_json, run_text
from demo2plan.planning.run import Outcome
from demo2plan.results.base import Result
from demo2plan.results.planning import Plan
from explainer.failures import FailureReport, report


class Run(Result):
    """What the robot did. With no plan it did nothing, and `plan` says why."""

    def __init__(self, plan: Plan, outcome: Outcome | None, video: Path | None) -> None:
        self._log = log = outcome.log if outcome else None
        self.plan: Plan = plan
        self.success: bool = bool(log and log.success)
        self.failures: tuple[FailureReport, ...] = tuple(map(report, log.incidents)) if log else ()
        self.final_poses: Mapping[str, tuple[float, float, float]] = (
            log.final_centres_m if log else {}
        )
        self.video: Path | None = video if log else None
        self.record: Path | None = outcome.record if outcome else None
        notes = outcome.notes if outcome else ()
        self.warnings: tuple[str, ...] = tuple(f"Warning: {note}" for note in notes)

    def to_json(self) -> dict[str, object]:
        return run_json(self.plan._answer, self._log, self.video, self.record)

    def _lines(self) -> Iterable[str]:
        return run_text(self._log) if self._log else self.plan._lines()

"""What a robot did with a plan. Atoms and steps are PDDL, for people and scripts."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from demo2plan.results.base import Result
from demo2plan.results.plans import Plan
from demo2plan.workspace.storage import Unstored, WorkspacePath
from explainer.failures import FailureReport
from explainer.policy.robot.decisions import Decision
from explainer.policy.robot.planned import PlannedStep
from world_model.english import counted, listed, some_of
from world_model.events import Event
from world_model.logic import Literal
from world_model.placements import Correction, Tower
from world_model.predicates.vocabulary import in_english

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class RunStep:
    number: int
    action: str
    start_s: float
    end_s: float
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The atoms that were measured to be true."""
    english: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Result):
    """With no plan the robot did nothing, there is no `record`, and `plan` says why."""

    plan: Plan
    robot: str = "tiago"
    """A simulated one's name, or the class of a user's."""
    seed: int = 0
    faults: tuple[str, ...] = ()
    noise_cm: float = 0.0
    sensor_noise_mm: float = 0.0
    recover: bool = True
    prevent: bool = False
    success: bool = False
    steps: tuple[RunStep, ...] = ()
    failures: tuple[FailureReport, ...] = ()
    corrections: tuple[Correction, ...] = ()
    replans: int = 0
    stopped: str | None = None
    is_blind: bool = False
    """Set if the robot could not be observed at the end."""
    unmet: tuple[Literal, ...] = ()
    duration_s: float | None = None
    final_state: tuple[str, ...] = ()
    final_poses: Mapping[str, Triple] = field(default_factory=dict)
    block_size_m: float | None = None
    """Of a simulated cube. A user's robot has none."""
    sizes_m: Mapping[str, Triple] = field(default_factory=dict)
    """Width, depth and height."""
    trusted: tuple[str, ...] = ()
    releases: tuple[Tower, ...] = ()
    decisions: tuple[Decision, ...] = ()
    planned: tuple[PlannedStep, ...] = ()
    events: tuple[Event, ...] = ()
    warnings: tuple[str, ...] = ()
    video: WorkspacePath | None = None
    record: Unstored[Path | None] = None
    experience_changes: Unstored[tuple[str, ...]] = ()
    """The rules of the robot's experience that this run has made or ended."""

    @property
    def caveat(self) -> str:
        """What a success rests on that was not measured. It follows the verdict."""
        words = listed([f'"{word}"' for word in self.trusted])
        return f" That takes {words} on trust." if words and self.success else ""

    def to_json(self) -> dict[str, object]:
        return {
            "success": self.success,
            "replans": self.replans,
            "block_size": self.block_size_m,
            "final_poses": self.final_poses,
            "sizes": {name: list(size_m) for name, size_m in self.sizes_m.items()},
            "trusted": list(self.trusted),
            "corrections": list(map(asdict, self.corrections)),
            "failures": [failure.to_json() for failure in self.failures],
            "events": list(map(_event_json, self.events)),
            "stopped": self.stopped,
            "steps": [step.action for step in self.steps],
            "releases": [list(map(asdict, tower)) for tower in self.releases],
            "duration_s": self.duration_s,
            "plan": self.plan.to_json(),
            "assumptions": list(self.plan.assumptions),
            "video": self.video and str(self.video.resolve()),
            "record": self.record and str(self.record),
        }

    def _lines(self) -> Iterable[str]:
        if self.duration_s is None:
            yield str(self.plan)
            return
        corrections = list(self.corrections)
        for number, failure in enumerate(self.failures):
            while corrections and corrections[0].step <= failure.found_after:
                yield f"Correction: {corrections.pop(0).text}"
            yield f"Failure: {failure.text}"
            if number < self.replans:
                yield f"  I looked again, and made a new plan from step {failure.found_after + 1}."
        yield from (f"Correction: {correction.text}" for correction in corrections)
        if self.stopped and not self.is_blind:
            yield f"  Stopped: {self.stopped}"
        if self.success:
            unit = "simulated second" if self.block_size_m else "second"
            seconds = round(self.duration_s)
            duration = counted(seconds, unit) if seconds else f"less than a {unit}"
            yield f"The robot reached the goal in {duration}.{self.caveat}"
        elif self.is_blind:
            yield "The run was stopped there, and it is not known how things stand."
        else:
            unmet = [in_english(condition.negated()) for condition in self.unmet]
            yield f"The robot missed the goal: {some_of(unmet)}."


def _event_json(event: Event) -> dict[str, object]:
    fields = {key: value for key, value in asdict(event).items() if key not in ("source", "place")}
    shown = {"from": event.source, "to": event.place, "position": event.position}
    return fields | {key: value and str(value) for key, value in shown.items()}

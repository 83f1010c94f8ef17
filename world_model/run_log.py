"""What came of a run of the robot. Steps are numbered from 1, and on through each new plan."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from world_model.animation import Animation
from world_model.causal_links import CausalLink
from world_model.errors import Demo2PlanError
from world_model.events import Event
from world_model.logic import Literal, State, Step
from world_model.placements import Correction, Tower
from world_model.predicates.hand import IN_HAND


class CannotGoOnError(Demo2PlanError):
    """The robot has looked again, and sees no way to the goal. The message is in its own words."""


class Loss(StrEnum):
    FALLEN = "has fallen off the table"
    GONE = "is gone"


@dataclass(frozen=True)
class Percept:
    """What the robot measures at one moment."""

    state: State
    lost: Mapping[str, Loss] = field(default_factory=dict)
    """Blocks that are no longer at the table. No atom is true of them."""

    @property
    def held(self) -> str | None:
        return min(
            (a.arguments[1] for a in self.state if a.predicate == IN_HAND.name), default=None
        )


class Outcome(StrEnum):
    """How a step went, as far as that was the robot's doing."""

    DONE = "done"
    DROPPED = "dropped"
    REFUSED = "refused"
    """The robot would not make the motion."""
    FAILED = "failed"


Tried = Sequence[tuple[Step, Outcome]]
Replan = Callable[[Percept, Tried], Sequence[Step]]
"""A plan from what the robot sees to the goal. Raises `CannotGoOnError` if there is none."""


@dataclass(frozen=True)
class LinkViolation:
    """A condition that should hold and does not."""

    link: CausalLink
    is_effect: bool
    """Whether the step just done was to make it true. The link is then from that step to itself."""
    broke_s: float | None
    """When it became false and stayed so. None if it was not seen true in that step."""


@dataclass(frozen=True)
class Incident:
    """All that was wrong at one check, causes and consequences alike."""

    steps: tuple[Step, ...]
    """Those done, and then those still planned."""
    steps_done: int
    violations: tuple[LinkViolation, ...]
    percept: Percept
    is_replanned: bool = False
    hindrance: str | None = None
    """Why the robot did not make the step's motion, if it did not."""
    tower: Tower = ()
    """The one that it last built on, as measured just before it let go."""
    error: str | None = None
    """What went wrong in the robot's own code. There may then be no violation."""
    is_after_step: bool = False
    """Set if that error came once the step was over."""
    events: tuple[Event, ...] = ()
    """All of the run so far."""

    @property
    def outcome(self) -> Outcome:
        """The outcome of the last step. An object that was taken away does not count against it."""
        gone = {name for name, loss in self.percept.lost.items() if loss == Loss.GONE}
        own = [
            violation
            for violation in self.violations
            if (violation.is_effect or violation.broke_s is not None)
            and gone.isdisjoint(violation.link.condition.atom.arguments)
        ]
        if self.error:
            return Outcome.DONE if self.is_after_step else Outcome.FAILED
        if self.hindrance:
            return Outcome.REFUSED
        lost = (violation.link.condition for violation in own if not violation.is_effect)
        if any(x.positive and x.atom.predicate == IN_HAND.name for x in lost):
            return Outcome.DROPPED
        return Outcome.FAILED if own else Outcome.DONE


@dataclass(frozen=True)
class StepDone:
    step: Step
    start_s: float
    end_s: float
    before: State
    after: State


def outcomes(steps: Sequence[StepDone], incidents: Sequence[Incident]) -> Tried:
    found = {incident.steps_done: incident.outcome for incident in reversed(incidents)}
    return [(done.step, found.get(n, Outcome.DONE)) for n, done in enumerate(steps, start=1)]


@dataclass(frozen=True)
class UnmetGoal:
    condition: Literal
    established_by: int | None
    """The step that was to make it true; None if the scene had it so."""


@dataclass(frozen=True)
class RunLog:
    final_centres_m: Mapping[str, tuple[float, float, float]]
    """As the robot gives them. A simulator's have z = 0 at the table top."""
    unmet_goals: tuple[UnmetGoal, ...]
    duration_s: float
    steps: tuple[StepDone, ...] = ()
    incidents: tuple[Incident, ...] = ()
    replans: int = 0
    stopped: str | None = None
    """Why the robot gave up, if it did."""
    final_state: State = frozenset()
    events: tuple[Event, ...] = ()
    unstruck: tuple[str, ...] = ()
    """The injected faults that were never triggered."""
    corrections: tuple[Correction, ...] = ()
    releases: tuple[Tower, ...] = ()
    """Each tower as it was measured just before its top block was let go."""
    is_blind: bool = False
    """Set if the robot could not be observed at the end."""
    trusted: tuple[str, ...] = ()
    """The predicates that were taken from the plan, since the robot does not measure them."""
    block_size_m: float | None = None
    """The side of a simulated cube. A user's robot has none, nor any of what follows."""
    sizes_m: Mapping[str, tuple[float, float, float]] = field(default_factory=dict)
    """Each object's depth, width and height."""
    animation: Animation | None = None
    notes: tuple[str, ...] = ()

    @property
    def success(self) -> bool:
        return not (self.unmet_goals or self.is_blind)

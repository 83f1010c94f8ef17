"""What happened to each object in a run. Failure reports and answers are both made from this."""

from dataclasses import dataclass
from enum import StrEnum

from world_model.logic import Atom
from world_model.scene import Place

ON_THE_FLOOR = Place("floor")


class EventKind(StrEnum):
    GRASP = "grasp"
    LIFT = "lift"
    PLACE = "place"
    RELEASE = "release"
    PUSH = "push"
    TOUCH = "touch"
    RIDE = "ride"
    """It went along, on or in what the robot moved."""
    SET_STATE = "set-state"
    ACT = "act"
    """Any other activity, such as `reach` or `use`. It is known only from the steps."""

    SLIP = "slip"
    """It left the gripper in a step that was not to let go."""
    MISS = "miss"
    """It was let go away from its place, and did not end there."""
    FALL = "fall"
    SHIFT = "shift"
    """It moved while the robot did not hold it, and did not fall."""
    LOSS = "loss"
    CHANGE = "change"
    """A state word changed, and no step was to change it."""

    FAILURE = "failure"
    REPLAN = "replan"
    CORRECTION = "correction"
    MISPLACEMENT = "misplacement"
    """The last four kinds are stored apart, and join the events when a run is asked about."""


MISHAPS = frozenset(map(EventKind, ("slip", "miss", "fall", "shift", "loss", "change")))
CHECKS = frozenset(map(EventKind, ("failure", "replan", "correction", "misplacement")))


@dataclass(frozen=True)
class Event:
    time_s: float
    step: int
    kind: EventKind
    object: str
    source: Place | None = None
    place: Place | None = None
    """Where it was, and where it came to rest. None is in the air. A miss's source is its aim."""
    word: str = ""
    """The state word that now has `value`, or the activity of an action or a touch."""
    value: bool = True
    other: str | None = None
    """What it rode on, what it was used on, or the tool that changed its state."""
    position: Atom | None = None
    distance_m: float | None = None
    """How far it fell, shifted or was pushed, or how far the arm moved it just before a release."""
    is_measured: bool = True
    """If false, the event is assumed or, for a fall or a shift, only its two ends were seen."""
    is_after_step: bool = False
    """Set if it came while the robot drew back to plan again."""

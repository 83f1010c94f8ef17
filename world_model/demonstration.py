"""A segmented demonstration, and the observations that operators are learned from."""

from dataclasses import dataclass

from world_model.recording import History, ObservedMove
from world_model.scene import ContactMode
from world_model.snapshot import Snapshot


@dataclass(frozen=True)
class Segment:
    """A stretch of time in which one hand does one thing."""

    hand: str
    activity: str
    start_s: float
    end_s: float


@dataclass(frozen=True, kw_only=True)
class Demonstration(History):
    name: str
    segments: tuple[Segment, ...]


@dataclass(frozen=True)
class Observation:
    """The snapshots around one segment, with only that segment's hand in them."""

    segment: Segment
    before: Snapshot
    after: Snapshot
    moved: frozenset[str] = frozenset()
    """The objects that a hand has put in another place earlier in the demonstration."""
    target: str | None = None
    """What a held object acts on during it."""


@dataclass(frozen=True)
class Episode:
    """The segments in which a hand goes to one object, deals with it, and leaves it."""

    block: str
    mode: ContactMode
    observations: tuple[Observation, ...]
    flaw: str | None = None
    """Why its segments cannot be trusted, if they cannot."""
    move: ObservedMove | None = None

"""A log as its file has it, and as it is once its names, units and states are settled."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

import numpy as np

from world_model.doubts import Concern, Doubt
from world_model.errors import InputError, Remedy
from world_model.motion import Floats
from world_model.ontology import Entity, Kind
from world_model.tracks import StateChange

MAX_TRACKS, MAX_POSITIONS = 1000, 10_000_000
"""In a file, before its markers are joined and what is no object is left out."""
BLANK = ("", "nan", "na", "n/a", "#n/a", "null", "none", "-")
_MOST_NAMED = 8


@dataclass(frozen=True)
class Track:
    """Only the rows in which it was tracked, in order of time."""

    times_s: Floats
    points: Floats

    @staticmethod
    def of(times: Floats, points: Floats) -> "Track":
        seen = np.flatnonzero(np.isfinite(points).all(axis=1) & np.isfinite(times))
        order = seen[np.argsort(times[seen], kind="stable")]
        return Track(times[order], points[order].astype(float))

    def without_zeros(self) -> "Track":
        is_found = self.points.any(axis=1)
        return Track(self.times_s[is_found], self.points[is_found])


class Role(Enum):
    BODY = auto()
    MARKER = auto()
    """Several may be on one body."""
    LINK = auto()
    """A bone, or a frame in which others are given. It may be a hand, but is no object."""


@dataclass(frozen=True)
class Body:
    name: str
    track: Track
    role: Role = Role.BODY
    kind: Kind | None = None
    type: str | None = None
    sizes: list[list[float]] = field(default_factory=list)
    states: list[list[tuple[float, str]]] = field(default_factory=list)
    """For each column that tells of its state, the time and the text of every row."""


@dataclass(frozen=True)
class RawLog:
    bodies: list[Body]
    unit: str | None = None
    time_unit: str | None = "s"
    size_unit: str | None = None
    usual_up: str = "z"
    is_plain: bool = False
    """Whether it is in our own columns, of which the manual states the frame."""
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class TrackLog:
    hands: dict[str, Track]
    tracks: dict[str, Track]
    entities: dict[str, Entity]
    """With the state words that they begin with."""
    events: tuple[StateChange, ...]
    doubts: tuple[Doubt, ...]


def refusal(path: Path, cause: str, remedy: Remedy | None = None) -> InputError:
    return InputError(f"{path} {cause}.", remedy, path=path)


def check_size(path: Path, tracks: int, positions: int) -> None:
    for count, most, noun in (
        (tracks, MAX_TRACKS, "tracks"),
        (positions, MAX_POSITIONS, "positions"),
    ):
        if count > most:
            raise refusal(path, f"has over {most:,} {noun}, which is the limit. Export fewer")


def some(names: Iterable[str]) -> str:
    distinct = [name[:64] for name in dict.fromkeys(names)]
    more = f" and {len(distinct) - _MOST_NAMED} more" if distinct[_MOST_NAMED:] else ""
    return ", ".join(distinct[:_MOST_NAMED]) + more


def unread(what: str, names: Iterable[str]) -> tuple[Doubt, ...]:
    return (Doubt(Concern.UNREAD, details=(what, text)),) if (text := some(names)) else ()

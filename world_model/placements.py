"""How a block is released over another. Trials, causal models and the robot share these words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from world_model.english import listed
from world_model.scene import Place, Relation

RIGHT, AWAY, DROP, SUCCESS = "right_cm", "away_cm", "drop_cm", "success"
"""To the robot's right of the centre of what is below, away from the robot, and above it."""
OFFSETS = (RIGHT, AWAY, DROP)

_TOO_LITTLE_AND_TOO_MUCH = {
    RIGHT: ("too far left", "too far right"),
    AWAY: ("too near", "too far away"),
    DROP: ("too low", "too high"),
}


def at_level(column: str, level: int) -> str:
    """The column of the cube that is `level` above a tower's base."""
    return f"{column}_{level}"


def offset_and_level(column: str) -> tuple[str, int | None] | None:
    """None unless the column is one of `OFFSETS`, with or without a level."""
    found = re.fullmatch(rf"({'|'.join(OFFSETS)})(?:_(\d{{1,3}}))?", column.lower())
    return (found[1], int(found[2]) if found[2] else None) if found else None


def direction_of(offset: str, *, is_too_much: bool) -> str:
    return _TOO_LITTLE_AND_TOO_MUCH[offset][is_too_much]


def shift_in_english(right_cm: float, away_cm: float) -> tuple[str, str]:
    """The error that a shift corrects, and the shift itself, both in English."""
    shifts = [(RIGHT, right_cm, "left", "right"), (AWAY, away_cm, "nearer", "further away")]
    faults = listed([direction_of(name, is_too_much=cm < 0) for name, cm, *_ in shifts if cm])
    return faults, listed([f"{abs(cm):.2f} cm {ways[cm > 0]}" for _, cm, *ways in shifts if cm])


@dataclass(frozen=True)
class Placement:
    """Where a block is released relative to its support, as the robot measured it."""

    block: str
    support: str
    right_cm: float
    away_cm: float
    drop_cm: float = 0.0
    step: int | None = None
    """The step that stacked it; None if the scene had it so."""
    _: KW_ONLY
    relation: Relation = Relation.ON
    also_on: str | None = None
    bounds_cm: tuple[float, float, float, float] = (-2.5, 2.5, -2.5, 2.5)
    """The least and greatest `right_cm`, and then `away_cm`, at which its weight is borne."""
    mass_kg: float = 0.1
    is_cube_on_cube: bool = True

    @property
    def place(self) -> Place:
        return Place(self.support, Relation(self.relation), self.also_on)

    @property
    def supports(self) -> tuple[str, ...]:
        return self.place.supports


Tower = tuple[Placement, ...]
"""From the block on the base upwards."""


@dataclass(frozen=True)
class Correction:
    """A shift of the held block, before its release."""

    step: int
    right_cm: float
    away_cm: float
    text: str


Prevent = Callable[[Tower, Sequence[Placement]], Correction | None]
"""Corrects a held block, given its tower and the placements that the plan will add to it."""


@dataclass(frozen=True)
class Cause:
    step: int | None
    """The one that stacked the block."""
    object: str
    variable: str
    direction: str
    error_cm: float

"""Faults in the form that users ask for them, such as `slip:red`."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum

from world_model.english import listed
from world_model.errors import InputError
from world_model.names import suggestions

MAX_OFFSET_CM = 15
MAX_NOISE_CM = 5
MAX_SENSOR_NOISE_MM = 10
_FORMS = "Write slip:BLOCK, knock:BLOCK, remove:BLOCK, undo:BLOCK or offset:BLOCK:DX,DY,DZ (in cm)."


class FaultKind(StrEnum):
    SLIP = "slip"
    KNOCK = "knock"
    REMOVE = "remove"
    OFFSET = "offset"
    UNDO = "undo"


_PHRASES = {
    FaultKind.SLIP: "slips from the gripper",
    FaultKind.KNOCK: "is knocked off",
    FaultKind.REMOVE: "is taken away",
    FaultKind.OFFSET: "is let go {}",
    FaultKind.UNDO: "is put back where it was",
}
_DIRECTIONS = (
    ("too far left", "too far right"),
    ("too near", "too far away"),
    ("too low", "too high"),
)


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    block: str
    offset_cm: tuple[float, ...] = ()
    """To the robot's right, away from it, and up."""

    def __str__(self) -> str:
        offset = ",".join(f"{cm:g}" for cm in self.offset_cm)
        return ":".join(filter(None, (self.kind, self.block, offset)))

    def in_english(self) -> str:
        shifts = zip(self.offset_cm, _DIRECTIONS, strict=False)
        ways = listed([f"{abs(cm):g} cm {words[cm > 0]}" for cm, words in shifts if cm])
        return f"{self.block} {_PHRASES[self.kind].format(ways or 'as planned')}"


@dataclass(frozen=True)
class Faults:
    """All that is done to a run without the robot's knowledge."""

    events: tuple[Fault, ...] = ()
    noise_cm: float = 0.0
    """The standard deviation of each release's error, along each level axis."""
    seed: int = 0
    sensor_noise_mm: float = 0.0
    """The standard deviation of each coordinate, in each reading of an object's position."""

    def __post_init__(self) -> None:
        if not 0 <= self.noise_cm <= MAX_NOISE_CM:
            raise InputError(
                f"The noise is {self.noise_cm:g}. Give centimetres from 0 to {MAX_NOISE_CM}; "
                "a cube is 5 cm wide."
            )
        if not 0 <= self.sensor_noise_mm <= MAX_SENSOR_NOISE_MM:
            raise InputError(
                f"The sensor noise is {self.sensor_noise_mm:g}. Give millimetres from 0 to "
                f"{MAX_SENSOR_NOISE_MM}."
            )

    def __bool__(self) -> bool:
        return bool(self.events or self.noise_cm or self.sensor_noise_mm)


NO_FAULTS = Faults()


def parse_faults(texts: Iterable[str]) -> tuple[Fault, ...]:
    return tuple(map(_parse_fault, texts))


def check_blocks(faults: Iterable[Fault], blocks: Collection[str]) -> None:
    for fault in faults:
        if fault.block not in blocks:
            near = suggestions(fault.block, blocks)
            raise InputError(
                f"The fault {fault} names {fault.block}, which is no block of the scene. "
                f"Did you mean {' or '.join(near)}?"
            )


def _parse_fault(text: str) -> Fault:
    kind, *parts = (part.strip() for part in text.lower().split(":"))
    if kind not in tuple(FaultKind) or len(parts) != 1 + (kind == FaultKind.OFFSET) or "" in parts:
        raise InputError(f"Cannot read the fault {text[:80]!r}. {_FORMS}")
    if kind != FaultKind.OFFSET:
        return Fault(FaultKind(kind), parts[0])
    try:
        right, away, up = map(float, parts[1].split(","))
    except ValueError as error:
        raise InputError(
            f"Cannot read the fault {text[:80]!r}: an offset is three numbers of centimetres, "
            "to the robot's right, away from it and up, as in offset:red:-1.5,0,2."
        ) from error
    if not (math.hypot(right, away) <= MAX_OFFSET_CM and 0 <= up <= MAX_OFFSET_CM):
        raise InputError(
            f"The fault {text[:80]!r} is out of range. An offset is at most {MAX_OFFSET_CM} cm "
            f"sideways, both ways together, and from 0 to {MAX_OFFSET_CM} cm up."
        )
    return Fault(FaultKind.OFFSET, parts[0], (right, away, up))

"""Faults as people ask for them, such as `slip:red`, and a robot that suffers them."""

import math
import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from executor.interfaces import Robot, RobotWrapper
from world_model.errors import InputError
from world_model.names import suggestions
from world_model.ontology import TABLE, Activity
from world_model.scene import Place
from world_model.skill_call import SkillCall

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


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    block: str
    offset_cm: tuple[float, ...] = ()
    """To the robot's right, away from it, and up."""

    def __str__(self) -> str:
        offset = ",".join(f"{cm:g}" for cm in self.offset_cm)
        return ":".join(filter(None, (self.kind, self.block, offset)))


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


class Disturbances(Protocol):
    """What can be done to a robot's world from outside."""

    def remove_soon(self, name: str) -> None: ...

    def slip_on_the_way(self, name: str, destination: Place | None) -> None:
        """Have the grip give way during the next step."""

    def shift_held(self, right_cm: float, away_cm: float, up_cm: float) -> None: ...

    def knock(self, name: str, place: Place, chance: random.Random) -> None: ...

    def note_origin(self, name: str) -> None: ...

    def can_be_shut(self, name: str) -> bool:
        """Whether it has a drawer or a lid, whose opening or shutting can be undone."""

    def put_back(self, name: str) -> None:
        """To where it was when its origin was noted."""

    def end_step(self) -> None:
        """Bring about whatever is still due, and wait for its consequences."""


class FaultyRobot(RobotWrapper):
    """Disturbs a robot around its steps. The robot learns of that only through its senses."""

    def __init__(self, robot: Robot, disturbances: Disturbances, faults: Faults) -> None:
        super().__init__(robot)
        self._world, self._noise_cm = disturbances, faults.noise_cm
        self._chance = random.Random(faults.seed)
        self.waiting = list(faults.events)

    def perform(self, step: SkillCall) -> None:
        try:
            self._before(step)
            self.inner.perform(step)
            self._after(step)
        finally:
            self._world.end_step()

    def _before(self, step: SkillCall) -> None:
        for removal in [fault for fault in self.waiting if fault.kind == FaultKind.REMOVE]:
            self.waiting.remove(removal)
            self._world.remove_soon(removal.block)
        if step.activity == Activity.REACH:
            self._world.note_origin(step.object)
        elif step.activity == Activity.PUT and self._due(FaultKind.SLIP, step):
            self._world.slip_on_the_way(step.object, step.destination)
        elif _is_release(step) and (fault := self._due(FaultKind.OFFSET, step)):
            self._world.shift_held(*fault.offset_cm)

    def _after(self, step: SkillCall) -> None:
        if step.activity == Activity.STACK and self._noise_cm:
            away_cm, left_cm = (self._chance.gauss(0, self._noise_cm) for _ in range(2))
            self._world.shift_held(-left_cm, away_cm, 0)
        elif step.place and _is_release(step):
            if self._due(FaultKind.KNOCK, step):
                self._world.knock(step.object, step.place, self._chance)
            elif self._due(FaultKind.UNDO, step):
                self._world.put_back(step.object)
        elif self._is_leaving_a_closure(step) and self._due(FaultKind.UNDO, step):
            self._world.put_back(step.object)

    def _is_leaving_a_closure(self, step: SkillCall) -> bool:
        return step.activity == Activity.IDLE_MOTION and self._world.can_be_shut(step.object)

    def _due(self, kind: FaultKind, step: SkillCall) -> Fault | None:
        """A block that is only parked on the table is spared until it has somewhere to fall."""
        if kind in (FaultKind.KNOCK, FaultKind.OFFSET) and _is_parked(step, step.coming):
            return None
        fault = next((f for f in self.waiting if (f.kind, f.block) == (kind, step.object)), None)
        if fault:
            self.waiting.remove(fault)
        return fault


def _is_release(step: SkillCall) -> bool:
    return step.activity == Activity.IDLE_MOTION and step.place is not None


def _is_parked(step: SkillCall, coming: Sequence[SkillCall]) -> bool:
    later = (call.target for call in coming if call.object == step.object)
    return step.target == TABLE and any(target not in (None, TABLE) for target in later)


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

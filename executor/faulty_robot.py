"""A robot wrapper that injects faults before and after its steps."""

import random
from collections.abc import Sequence
from typing import Protocol

from executor.faults import Fault, FaultKind, Faults
from executor.interfaces import Robot, RobotWrapper
from world_model.ontology import TABLE, Activity
from world_model.scene import Place
from world_model.skill_call import SkillCall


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
        """Return an object to where it was when its origin was noted."""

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
        """Take the fault that strikes in this step. A parked block is spared until it can fall."""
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

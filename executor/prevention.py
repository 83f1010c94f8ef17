"""A robot that checks each placement before it lets go, and corrects one that would not stand."""

from collections.abc import Sequence
from typing import Protocol

from executor.interfaces import Robot, RobotWrapper
from world_model.ontology import Activity
from world_model.placements import Correction, Placement, Prevent, Tower
from world_model.skill_call import SkillCall


class Placer(Protocol):
    def held_tower(self) -> Tower:
        """What the held object is about to become the top of, as measured."""

    def correct(self, correction: Correction) -> None: ...


class CarefulRobot(RobotWrapper):
    def __init__(self, robot: Robot, placer: Placer, prevent: Prevent) -> None:
        super().__init__(robot)
        self._placer, self._prevent = placer, prevent
        self.corrections: list[Correction] = []

    def perform(self, step: SkillCall) -> None:
        self.inner.perform(step)
        if step.activity != Activity.STACK or not (tower := self._placer.held_tower()):
            return
        if correction := self._prevent(tower, _added_to(step.object, step.coming)):
            self.corrections.append(correction)
            self._placer.correct(correction)


def _added_to(top: str, coming: Sequence[SkillCall]) -> list[Placement]:
    """What the plan goes on to put on a tower, each taken to be centred."""
    added = []
    for call in (call for call in coming if call.activity == Activity.STACK):
        if call.object == top:
            break
        if call.target == top:
            added.append(Placement(call.object, top, 0, 0))
            top = call.object
    return added

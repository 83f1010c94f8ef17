"""A scene, a goal and the user's facts, and the planning problem that they amount to."""

from dataclasses import dataclass
from functools import cached_property

from world_model.logic import Atom, Literal, Problem, State
from world_model.ontology import GRIPPER, HAND_IDLE, HAND_OPEN, ON_TOP, Kind
from world_model.scene import Scene, Supports, support_atoms

AT_REST = (HAND_IDLE(GRIPPER), HAND_OPEN(GRIPPER))


@dataclass(frozen=True)
class Task:
    scene: Scene
    goal: Supports
    facts: tuple[Atom, ...] = ()

    @cached_property
    def initial(self) -> State:
        """Kept, since every trial of a shorter plan starts from it."""
        return support_atoms(self.scene.on, self.scene.on).union(AT_REST, self.facts)

    def problem(self) -> Problem:
        """The task for a gripper that starts and ends at rest."""
        wanted = [ON_TOP(block, support) for block, support in self.goal.items()]
        return Problem(
            objects={GRIPPER: Kind.HAND, **self.scene.kinds},
            initial=self.initial,
            goal=tuple(map(Literal, [*wanted, *AT_REST])),
        )

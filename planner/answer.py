"""What the planner answers: steps, or why there are none."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from planner.problem import Task
from planner.solver import Status
from world_model.logic import Atom, Step
from world_model.scene import Move
from world_model.transitions import Transition, transitions_in


@dataclass(frozen=True)
class NoPlan:
    """Why there is none, and what would help."""

    text: str
    advice: tuple[Transition, ...] = ()
    """What to demonstrate."""
    preparations: frozenset[int] = frozenset()
    """The places in `advice` of the transitions that teach nothing, and only lead to the others."""
    facts: tuple[Atom, ...] = ()
    """Facts of the user's that would help, if they are true."""
    types: tuple[tuple[str, str], ...] = ()
    """Objects of no type, each with a type, with all of which there would be a plan."""
    unmet: frozenset[Atom] = field(default_factory=frozenset)
    """The states that the explanation finds wanting."""
    is_from_experience: bool = False
    """Whether there would be a plan but for what the robot has learned of itself."""


class Verdict:
    """What an answer and a stored plan share: the transitions, or why there is no plan."""

    why_not: NoPlan | None
    if TYPE_CHECKING:

        @property
        def transitions(self) -> tuple[Transition, ...]:
            """Of the plan, in order."""

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(transition for transition in self.transitions if isinstance(transition, Move))

    @property
    def explanation(self) -> str | None:
        return self.why_not.text if self.why_not else None

    @property
    def advice(self) -> tuple[Transition, ...]:
        return self.why_not.advice if self.why_not else ()

    @property
    def demonstrate(self) -> tuple[Move, ...]:
        return tuple(transition for transition in self.advice if isinstance(transition, Move))


@dataclass(frozen=True)
class Answer(Verdict):
    status: Status
    task: Task
    steps: tuple[Step, ...] = ()
    optimal: bool = False
    """True only when it is proven that no plan is cheaper."""
    why_not: NoPlan | None = None
    experience_notes: tuple[str, ...] = ()
    """What of the robot's experience has made it differ from the demonstrated domain's plan."""

    @property
    def cost(self) -> int | None:
        return sum(step.cost for step in self.steps) if self.status == Status.SOLVED else None

    @cached_property
    def transitions(self) -> tuple[Transition, ...]:
        return transitions_in(self.task.scene, self.steps)

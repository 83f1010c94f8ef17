"""What the supervisor asks of any robot, and what a simulated robot asks of a skill."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from world_model.errors import Demo2PlanError
from world_model.logic import Literal, State, Step
from world_model.placements import Tower
from world_model.predicates.vocabulary import POSITIONS
from world_model.run_log import Replan
from world_model.scene import Scene
from world_model.skill_call import SkillCall

if TYPE_CHECKING:
    from executor.simulation.manipulator import Manipulator


class Robot(Protocol):
    """Anything that can perform steps and say what it measures.

    It may also have `withdraw()`, which draws back and opens an empty gripper before a new plan,
    and `poses()`, which gives each object's position for the record.
    """

    @property
    def senses(self) -> Collection[str]:
        """The predicates that it measures. What follows from them is derived, the rest trusted."""

    def observe(self) -> Iterable[str]:
        """The true atoms of those predicates, such as "(on-top cup table)"."""

    def perform(self, step: SkillCall) -> None:
        """Return when the step is over. An exception is that step's failure."""


class Skill(Protocol):
    """The motion of a simulated robot for one activity."""

    def __call__(self, robot: "Manipulator", step: SkillCall) -> None: ...


class HinderedError(Demo2PlanError):
    """The robot will not make a motion, and would not if asked again. It says why in its words."""


class StepError(Demo2PlanError):
    """A step went wrong in the robot's own code. It may go well the next time."""


class RobotLostError(Demo2PlanError):
    """The robot does not answer, or what it says cannot be used. Nothing more is asked of it."""


class Clock(Protocol):
    @property
    def time_s(self) -> float: ...

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        """Call back while a step is under way, if that is safe."""


@dataclass(frozen=True)
class Mission:
    scene: Scene
    initial: State
    goal: Sequence[Literal]
    steps: Sequence[Step]
    replan: Replan | None = None
    """Without it, a failure ends the run."""
    may_push: bool = False
    """Whether a new plan could push things onto a surface."""

    @property
    def has_positions(self) -> bool:
        return bool(self.scene.positions) or any(x.atom.predicate in POSITIONS for x in self.goal)


class RobotWrapper:
    """Passes everything on to a robot, and stands in for the methods that it need not have."""

    def __init__(self, robot: Robot) -> None:
        self.inner = robot

    @property
    def senses(self) -> Collection[str]:
        return self.inner.senses

    def observe(self) -> Iterable[str]:
        return self.inner.observe()

    def perform(self, step: SkillCall) -> None:
        self.inner.perform(step)

    def withdraw(self) -> None:
        getattr(self.inner, "withdraw", lambda: None)()

    def poses(self) -> Mapping[str, tuple[float, float, float]]:
        return getattr(self.inner, "poses", dict)()

    def reaches(self, name: str) -> bool:
        return getattr(self.inner, "reaches", lambda _: True)(name)

    def unsettled_tower(self) -> Tower:
        """What it last built on, as it measured that, unless it was then seen to stand firm."""
        return getattr(self.inner, "unsettled_tower", tuple)()

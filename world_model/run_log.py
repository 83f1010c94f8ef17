"""What came of a run of the robot."""

from collections.abc import Mapping
from dataclasses import dataclass

from world_model.atoms import Literal
from world_model.vocabulary import in_english


@dataclass(frozen=True)
class UnmetGoal:
    condition: Literal
    established_by: int | None
    """The step, counted from 1, that was to make it true; None if the scene had it so."""

    @property
    def text(self) -> str:
        found = in_english(Literal(self.condition.atom, not self.condition.positive))
        if self.established_by is None:
            return f"At the end, {found}, although it began there."
        return f"At the end, {found}, although step {self.established_by} was to put it there."


@dataclass(frozen=True)
class RunLog:
    block_size_m: float
    final_centres_m: Mapping[str, tuple[float, float, float]]
    """As the simulator has them, with z = 0 at the table top."""
    unmet_goals: tuple[UnmetGoal, ...]
    duration_s: float

    @property
    def success(self) -> bool:
        return not self.unmet_goals

"""What each experiment varies, and over what range. Colours are decoys: they change no physics."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from world_model.errors import InputError
from world_model.placements import AWAY, DROP, OFFSETS, RIGHT, SUCCESS, at_level

Setting = Mapping[str, float | str]
"""A value for each input column."""

WIDTH = "width_cm"
_COLOURS = ("red", "green", "blue", "yellow")


@dataclass(frozen=True)
class Stacking:
    cubes: int
    """How many are dropped on the base."""
    restitution: float = 0.5
    """Of each cube. With much less, they do not bounce and the drop hardly matters."""

    @property
    def outcomes(self) -> tuple[str, ...]:
        return tuple(at_level(SUCCESS, level) for level in range(1, self.cubes + 1))

    def draw(self, random: Random) -> Setting:
        setting: dict[str, float | str] = {at_level("colour", 0): random.choice(_COLOURS)}
        for level in range(1, self.cubes + 1):
            for column, cm in zip(OFFSETS, self._offsets_cm(random), strict=True):
                setting[at_level(column, level)] = round(cm, 2)
            setting[at_level("colour", level)] = random.choice(_COLOURS)
        return setting

    def _offsets_cm(self, random: Random) -> tuple[float, float, float]:
        return random.uniform(-3, 3), random.uniform(-3, 3), random.uniform(0.4, 10)


@dataclass(frozen=True)
class Dropping:
    widths_cm: range
    depth_cm: float
    bottom_share: float
    """The bottom's width, as a share of the rim's."""
    widest_offset_cm: float
    highest_drop_cm: float
    outcomes = (SUCCESS,)

    def draw(self, random: Random) -> Setting:
        return {
            RIGHT: round(random.uniform(-1, 1) * self.widest_offset_cm, 2),
            AWAY: round(random.uniform(-1, 1) * self.widest_offset_cm, 2),
            DROP: round(random.uniform(0.4, self.highest_drop_cm), 2),
            WIDTH: random.choice(self.widths_cm),
            "colour": random.choice(_COLOURS),
        }


@dataclass(frozen=True)
class RobotStacking(Stacking):
    """As the robot builds: with cubes that do not bounce, mostly set down near the middle."""

    restitution: float = 0.0

    def _offsets_cm(self, random: Random) -> tuple[float, float, float]:
        spread_cm = random.choice((0.3, 0.8, 1.5))
        right_cm, away_cm = (min(max(random.gauss(0, spread_cm), -4), 4) for _ in range(2))
        return right_cm, away_cm, random.uniform(0, 6) if random.random() < 0.2 else 0.04


Experiment = Stacking | Dropping

EXPERIMENTS: Mapping[str, Experiment] = {
    "stack-1": Stacking(1),
    "stack-2": Stacking(2),
    "stack-3": Stacking(3),
    "sphere-plate": Dropping(range(14, 27), 1.5, 0.7, 10, 40),
    "sphere-bowl": Dropping(range(14, 27), 5, 0.4, 10, 40),
    "sphere-glass": Dropping(range(6, 13), 8, 0.75, 5, 40),
}


def experiment_called(name: str) -> Experiment:
    try:
        return EXPERIMENTS["-".join(name.lower().replace("_", " ").split())]
    except KeyError as error:
        raise InputError(
            f"There is no experiment {name!r}. They are {', '.join(EXPERIMENTS)}."
        ) from error

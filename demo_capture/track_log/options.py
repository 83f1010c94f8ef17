"""Which files are track logs, and what a user can say of one that it leaves ambiguous."""

import math
import re
from dataclasses import dataclass, fields, replace

from world_model.english import listed
from world_model.errors import InputError
from world_model.poses import Point

DEFAULT_BLOCK_SIZE_M = 0.05
BAG_SUFFIXES = (".bag", ".db3", ".mcap")
LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".trc", ".c3d", *BAG_SUFFIXES)
METRES = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
AXES: dict[str, Point] = {
    f"{sign}{axis}": tuple(float(f"{sign}1") if axis == other else 0.0 for other in "xyz")
    for sign in ("", "-")
    for axis in "xyz"
}
_SPELT_OUT = {"m": "", "dm": "deci", "cm": "centi", "mm": "milli"}
_UNITS = {
    **{unit: unit for unit in METRES},
    **{prefix + word: unit for unit, prefix in _SPELT_OUT.items() for word in ("metre", "meter")},
    **{"inch": "in", "inche": "in", "foot": "ft", "feet": "ft"},
}


@dataclass(frozen=True)
class LogOptions:
    hands: tuple[str, ...] = ()
    up: str | None = None
    """An axis such as `-y`, or a direction such as `0,-0.7,-0.7`."""
    units: str | None = None
    view: str | None = None
    """The axes that run to the viewer's right and away, such as `x,-z`."""

    def checked(self) -> "LogOptions":
        """In one spelling, so that equal options compare equal."""
        up, view = (text and re.sub(r"[\s+]", "", text.lower()) for text in (self.up, self.view))
        if up:
            direction_in(up)
        if view and not re.fullmatch(r"-?([xyz]),-?(?!\1)[xyz]", view):
            raise InputError(
                f"{view[:30]!r} is not a view. Give the axis that runs to the viewer's right and "
                "the one that runs away, such as x,-z."
            )
        if self.units and not unit_in(self.units):
            raise InputError(f"{self.units[:30]!r} is not a unit. Use {listed([*METRES], 'or')}.")
        hands = tuple(sorted({name.strip().lower() for name in self.hands}))
        return LogOptions(hands, up or None, unit_in(self.units or ""), view or None)

    def over(self, earlier: "LogOptions") -> "LogOptions":
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(earlier, **{name: value for name, value in given.items() if value})


def unit_in(text: str) -> str | None:
    return _UNITS.get(text.strip().lower().removesuffix("s") if len(text) > 2 else text.lower())


def direction_in(text: str) -> Point:
    try:
        x, y, z = AXES.get(text) or map(float, text.split(","))
        if 0 < (length := math.hypot(x, y, z)) < math.inf:
            return x / length, y / length, z / length
    except ValueError:
        pass
    raise InputError(
        f"{text[:30]!r} is not a direction. Give an axis such as y or -z, or three numbers such "
        "as 0,-0.7,-0.7."
    )

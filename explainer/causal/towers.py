"""The robot's stacking model at work: foresee a fall and correct it, or tell what caused one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from itertools import combinations

import numpy as np
from pydantic import TypeAdapter

from explainer.causal.columns import Floats
from explainer.causal.model import CausalModel, Method
from explainer.causal.search import Search
from world_model.english import listed, percent
from world_model.placements import (
    AWAY,
    OFFSETS,
    RIGHT,
    Cause,
    Correction,
    Placement,
    Tower,
    at_level,
    direction_of,
)

_STANDS = 0.9
_SMALLEST_ERROR_CM = 0.2
_MOST_BLAMED_TOGETHER = 6


@cache
def stacking_model() -> CausalModel:
    return TypeAdapter(CausalModel).validate_json(
        (files("explainer.causal") / "stacking_model.json").read_bytes()
    )


def chance_to_stand(tower: Tower) -> float:
    """Once its top block is let go."""
    return float(_from(len(tower), len(tower)).probability(_setting(tower)[None], Method.SMOOTH)[0])


def prevent(tower: Tower, coming: Sequence[Placement]) -> Correction | None:
    """The least shift of the held block with which the tower stands, now and to the end."""
    level, held = len(tower), tower[-1]
    whole = (*tower, *coming)[: len(stacking_model().mechanisms)]
    model, given = _from(level, len(whole)), _setting(whole)
    columns = [_column(offset, level) for offset in (RIGHT, AWAY)]
    corrected = Search(model, columns).closest(given)
    right_cm, away_cm = (corrected - given)[columns].tolist()
    if not (right_cm or away_cm) or held.step is None:
        return None
    before, after = model.probability(np.vstack([given, corrected]), Method.SMOOTH)
    first = min(range(level, len(whole) + 1), key=lambda n: max(chance_to_stand(whole[:n]), 0.5))
    when = "as I let go" if first == level else f"when {whole[first - 1].block} is added"
    shifts = [(RIGHT, right_cm, "left", "right"), (AWAY, away_cm, "nearer", "further away")]
    faults = listed([direction_of(name, is_too_much=cm < 0) for name, cm, *_ in shifts if cm])
    moves = listed([f"{abs(cm):.2f} cm {ways[cm > 0]}" for _, cm, *ways in shifts if cm])
    text = (
        f"At step {held.step}, {held.block} was {faults} on {held.support}, so the tower might "
        f"fall {when}. I moved it {moves}, which takes the chance that it stands from "
        f"{percent(before)} to {percent(after)}."
    )
    return Correction(held.step, right_cm, away_cm, text)


def causes_of_fall(tower: Tower) -> tuple[Cause, ...]:
    """The errors in each of the smallest sets without which the tower would have stood.

    Sets are tried breadth first. There are none if the model would have it stand as it was.
    """
    model, given = _from(len(tower), len(tower)), _setting(tower)
    errors = {
        _column(offset, level): _cause(placement, offset)
        for level, placement in enumerate(tower, start=1)
        for offset in OFFSETS
        if abs(getattr(placement, offset)) >= _SMALLEST_ERROR_CM
    }
    for size in range(min(len(errors), _MOST_BLAMED_TOGETHER) + 1):
        sets = np.array(list(combinations(errors, size)), dtype=int)
        settings = np.tile(given, (len(sets), 1))
        np.put_along_axis(settings, sets, 0, axis=1)
        if len(enough := sets[model.probability(settings, Method.SMOOTH) >= _STANDS]):
            return tuple(cause for column, cause in errors.items() if column in enough)
    return ()


def _cause(placement: Placement, offset: str) -> Cause:
    cm = getattr(placement, offset)
    direction = direction_of(offset, is_too_much=cm > 0)
    return Cause(placement.step, placement.block, offset, direction, round(abs(cm), 2))


def _from(first: int, last: int) -> CausalModel:
    """The outcomes of those levels only, since the lower ones are seen to stand."""
    model = stacking_model()
    return replace(model, mechanisms=model.mechanisms[first - 1 : last])


def _column(offset: str, level: int) -> int:
    return [column.name for column in stacking_model().columns].index(at_level(offset, level))


def _setting(tower: Tower) -> Floats:
    setting = np.array([column.typical for column in stacking_model().columns])
    for level, placement in enumerate(tower, start=1):
        for offset in OFFSETS:
            setting[_column(offset, level)] = getattr(placement, offset)
    return setting

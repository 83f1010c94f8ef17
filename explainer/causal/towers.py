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
from explainer.causal.statics import prevent_by_statics, stands
from world_model.english import percent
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
    shift_in_english,
)

_STANDS = 0.9
_SMALLEST_ERROR_CM = 0.2
_MOST_BLAMED_TOGETHER, _MOST_ERRORS = 6, 15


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
    if not _is_modelled(tower):
        return prevent_by_statics(tower, coming)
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
    faults, moves = shift_in_english(right_cm, away_cm)
    text = (
        f"At step {held.step}, {held.block} was {faults} on {held.support}, so the tower might "
        f"fall {when}. I moved it {moves}, which takes the chance that it stands from "
        f"{percent(before)} to {percent(after)}."
    )
    return Correction(held.step, right_cm, away_cm, text)


def causes_of_fall(tower: Tower) -> tuple[Cause, ...]:
    """The errors in each of the smallest sets without which the tower would have stood.

    Sets are tried breadth first. There are none if it should have stood as it was.
    """
    errors = [
        (level, offset)
        for level, placement in enumerate(tower)
        for offset in OFFSETS
        if abs(getattr(placement, offset)) >= _SMALLEST_ERROR_CM
    ][-_MOST_ERRORS:]
    for size in range(min(len(errors), _MOST_BLAMED_TOGETHER) + 1):
        sets = list(combinations(errors, size))
        verdicts = _would_stand([_without(tower, mended) for mended in sets])
        if enough := [mended for mended, ok in zip(sets, verdicts, strict=True) if ok]:
            blamed = (error for error in errors if any(error in mended for mended in enough))
            return tuple(_cause(tower[level], offset) for level, offset in blamed)
    return ()


def _is_modelled(tower: Tower) -> bool:
    """The model has learned from cubes alone. Statics judges anything else."""
    is_low = len(tower) <= len(stacking_model().mechanisms)
    return is_low and all(placement.is_cube_on_cube for placement in tower)


def _would_stand(towers: Sequence[Tower]) -> list[bool]:
    if not _is_modelled(towers[0]):
        return [stands(tower) for tower in towers]
    model, settings = _from(len(towers[0]), len(towers[0])), np.array(list(map(_setting, towers)))
    return list(model.probability(settings, Method.SMOOTH) >= _STANDS)


def _without(tower: Tower, errors: Sequence[tuple[int, str]]) -> Tower:
    placements = list(tower)
    for level, offset in errors:
        placements[level] = replace(placements[level], **{offset: 0.0})  # type: ignore[arg-type]
    return tuple(placements)


def _cause(placement: Placement, offset: str) -> Cause:
    cm = getattr(placement, offset)
    direction = direction_of(offset, is_too_much=cm > 0)
    return Cause(placement.step, placement.block, offset, direction, round(abs(cm), 2))


def _from(first: int, last: int) -> CausalModel:
    """The outcomes of those levels only, since the lower ones are seen to stand."""
    model = stacking_model()
    return replace(model, mechanisms=model.mechanisms[first - 1 : last])


@cache
def _column(offset: str, level: int) -> int:
    return [column.name for column in stacking_model().columns].index(at_level(offset, level))


def _setting(tower: Tower) -> Floats:
    setting = np.array([column.typical for column in stacking_model().columns])
    for level, placement in enumerate(tower, start=1):
        for offset in OFFSETS:
            setting[_column(offset, level)] = getattr(placement, offset)
    return setting

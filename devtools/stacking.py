"""Seeded demonstrations of stacking, each hard to read in one or more ways."""

import random
from dataclasses import replace
from enum import StrEnum
from itertools import count

import numpy as np
from scipy.spatial import Delaunay

from devtools import hand_model
from devtools.performance import Performance
from devtools.render_settings import RenderSettings, Texture, random_look
from devtools.scripts import random_script, taken_down


class Difficulty(StrEnum):
    ONE_COLOUR = "blocks of one colour"
    PATTERNED = "patterned blocks"
    WOODEN = "wooden blocks"
    LOW_CAMERA = "a low camera"
    TAKEN_DOWN = "a tower taken down"
    HIDDEN_LANDING = "a hand that hides the landing"


_RETAKE = 10**6
_FINISHES = {
    Difficulty.ONE_COLOUR: Texture.ONE_COLOUR,
    Difficulty.PATTERNED: Texture.PATTERNED,
    Difficulty.WOODEN: Texture.WOODEN,
}


def difficulties(seed: int) -> set[Difficulty]:
    """Each in turn, and in half of the seeds a second one."""
    rng, first = random.Random(f"hardships {seed}"), list(Difficulty)[seed % len(Difficulty)]
    others = [h for h in Difficulty if not (h in _FINISHES and first in _FINISHES)]
    return {first, rng.choice(others)} if rng.random() < 0.5 else {first}


def stacking(seed: int) -> tuple[Performance, RenderSettings]:
    """The first of the seed's takes in which no hand hides a block at the start."""
    takes = (_take(seed + _RETAKE * number, difficulties(seed)) for number in count())
    return next(take for take in takes if _starts_in_view(*take))


def _take(seed: int, own: set[Difficulty]) -> tuple[Performance, RenderSettings]:
    rng, script = random.Random(f"stacking {seed}"), random_script(seed, stacking=0.9)
    texture = next((_FINISHES[h] for h in own if h in _FINISHES), Texture.PAINTED)
    look = replace(
        random_look(seed), texture=texture, fps=12, palms=Difficulty.HIDDEN_LANDING in own
    )
    if Difficulty.LOW_CAMERA in own:
        look = replace(look, pitch_degrees=rng.uniform(6, 16))
    script = taken_down(seed) if Difficulty.TAKEN_DOWN in own else script
    return Performance(
        replace(script, starts_on_block=script.starts_on_block and not look.palms)
    ), look


def _starts_in_view(performance: Performance, look: RenderSettings) -> bool:
    centres = np.array(list(performance.first_centres.values()))
    for hand in {segment.hand for segment in performance.segments}:
        grasp_m = performance.hand_at(hand, 0)
        joints = look.project(hand_model.joints(hand, grasp_m, 0, 62 - look.pitch_degrees / 2))
        is_covered = Delaunay(joints[: hand_model.ELBOW]).find_simplex(look.project(centres)) >= 0
        if (is_covered & (centres[:, 1] > grasp_m[1])).any():
            return False
    return True

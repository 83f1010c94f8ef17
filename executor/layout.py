"""Where things stand. Metres in the robot's frame: x ahead, y to its left, z up from the floor."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from world_model.errors import InputError
from world_model.scene import Move, Scene, scenes_along
from world_model.vocabulary import TABLE

BLOCK_SIZE_M = 0.05
TABLE_TOP_M = 0.46
"""Low, because the wrist cannot point the fingers down from much below the shoulder."""
TABLE_NEAR_EDGE_M = 0.18
SURFACE_THICKNESS_M = 0.01
SPOT_PITCH_M = 0.125
"""Leaves room for the palm, 11 cm wide, beside a tall tower."""
MAX_TOWER_BLOCKS = 6

Spot = tuple[float, float]

WORK_CENTRE_M: Spot = (0.51, 0.0)
"""The middle of the arm's reach. Towers gather here, so that they fall within it."""

# Columns of two spots, one behind the other.
_COLUMNS_Y_M = tuple(SPOT_PITCH_M * column for column in (0, -1, 1, -2, 2, -3, 3))
_ROWS_X_M = (0.47, 0.47 + SPOT_PITCH_M)


@dataclass(frozen=True)
class Layout:
    spots: dict[str, tuple[Spot, ...]]
    """Where a tower may stand on the table, and on each surface."""
    block_centres_m: dict[str, tuple[float, float, float]]


def top_of(support: str) -> float:
    """The height of the table's top, or of a surface's."""
    return TABLE_TOP_M + (0.0 if support == TABLE else SURFACE_THICKNESS_M)


def off_centre_m(spot: Spot) -> float:
    return math.dist(spot, WORK_CENTRE_M)


def layout_for(scene: Scene, moves: Sequence[Move]) -> Layout:
    """A layout with room for every scene that `moves` pass through."""
    scenes = list(scenes_along(scene, moves))
    tallest = max(stage.tallest for stage in scenes)
    if tallest > MAX_TOWER_BLOCKS:
        raise InputError(
            f"This task has a tower of {tallest} blocks, and the robot reaches over "
            f"{MAX_TOWER_BLOCKS} at most. `plan` has no such limit."
        )
    loads = [Counter(stage.on.values()) for stage in scenes]
    return lay_out(scene, {s: max(load[s] for load in loads) for s in (TABLE, *scene.surfaces)})


def lay_out(scene: Scene, most_towers: dict[str, int]) -> Layout:
    """Place `scene` in reach, with room for `most_towers` at once on the table and each surface."""
    columns = list(_COLUMNS_Y_M)
    spots: dict[str, tuple[Spot, ...]] = {}
    for surface in scene.surfaces:
        # Neighbouring columns from the robot's right, so that a surface is one rectangle.
        width = max(1, -(-most_towers[surface] // len(_ROWS_X_M)))
        taken = sorted(columns)[:width]
        columns = [y for y in columns if y not in taken]
        spots[surface] = tuple((x, y) for x in _ROWS_X_M for y in taken)
    spots[TABLE] = tuple((x, y) for x in _ROWS_X_M for y in columns)
    for support, places in spots.items():
        if len(places) < max(most_towers[support], support != TABLE):
            raise InputError(
                f"The robot reaches {len(_COLUMNS_Y_M) * len(_ROWS_X_M)} places for towers, and "
                f"each surface takes at least two. This task needs {sum(most_towers.values())} "
                "towers at once and does not fit. Use fewer blocks or surfaces."
            )

    free = {support: iter(sorted(places, key=off_centre_m)) for support, places in spots.items()}
    centres = {}
    for tower in scene.towers():
        support = scene.on[tower[0]]
        x, y = next(free[support])
        for level, block in enumerate(tower):
            centres[block] = (x, y, top_of(support) + (level + 0.5) * BLOCK_SIZE_M)
    return Layout(spots, centres)

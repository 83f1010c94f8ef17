"""Where things stand. Metres in the robot's frame: x ahead, y to its left, z up from the floor."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from world_model.errors import InputError
from world_model.ontology import TABLE, spoken
from world_model.scene import Move, Scene, scenes_along

BLOCK_SIZE_M = 0.05
BLOCK_MASS_KG = 0.1
TABLE_TOP_M = 0.40
"""Low, because the wrist cannot point the fingers down from much below the shoulder."""
TABLE_NEAR_EDGE_M = 0.18
SURFACE_THICKNESS_M = 0.01
SPOT_PITCH_M = 0.125
"""Leaves ample room for the palm, 11 cm wide, beside a tall tower."""
MAX_TOWER_BLOCKS = 6

Spot = tuple[float, float]

WORK_CENTRE_M: Spot = (0.57, 0.0)
"""The middle of the arm's reach. Towers gather here, so that they fall within it."""

_NEAR_ROW_M = 0.52
"""Any nearer, and the arm cannot fold enough to fetch a block from behind a tall tower."""
_GRIDS = ((0.17, 5), (SPOT_PITCH_M, 7), (0.11, 9))
"""The pitch in metres, and how many columns. In the first, a block has room to fall."""


@dataclass(frozen=True)
class Layout:
    spots: dict[str, tuple[Spot, ...]]
    """Where a tower may stand on the table, and on each surface."""
    block_centres_m: dict[str, tuple[float, float, float]]


def top_height_m(support: str) -> float:
    """Of the table or a surface."""
    return TABLE_TOP_M + (0.0 if support == TABLE else SURFACE_THICKNESS_M)


def off_centre_m(spot: Spot) -> float:
    """Sideways counts for less, since the reach is wider than it is deep."""
    return math.hypot(spot[0] - WORK_CENTRE_M[0], 0.4 * (spot[1] - WORK_CENTRE_M[1]))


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
    # The towers that will grow tallest fall farthest, so they get the middle places.
    towers = (tower for stage in scenes for tower in stage.towers())
    heights = {tower[0]: len(tower) for tower in sorted(towers, key=len)}
    by_height = dict(sorted(scene.on.items(), key=lambda pair: -heights.get(pair[0], 0)))
    return lay_out(
        Scene.of_blocks(by_height, scene.surfaces),
        {s: max(load[s] for load in loads) for s in (TABLE, *scene.surfaces)},
    )


def lay_out(scene: Scene, most_towers: dict[str, int]) -> Layout:
    """Place `scene` in reach, with room for `most_towers` at once on the table and each surface."""
    for pitch_m, columns in _GRIDS:
        spots = _spots(scene.surfaces, most_towers, pitch_m, columns)
        if all(len(spots[s]) >= max(most_towers[s], s != TABLE) for s in spots):
            break
    else:
        needs = ", ".join(
            f"{count if name == TABLE else 2 * _columns_for(count)} on {spoken(name)}"
            for name, count in most_towers.items()
        )
        raise InputError(
            f"The robot reaches {2 * columns} places for towers, and surfaces take them in pairs. "
            f"This task needs {needs}. Use fewer blocks or surfaces."
        )

    free = {support: iter(sorted(places, key=off_centre_m)) for support, places in spots.items()}
    centres = {}
    for tower in scene.towers():
        support = scene.on[tower[0]]
        x, y = next(free[support])
        for level, block in enumerate(tower):
            centres[block] = (x, y, top_height_m(support) + (level + 0.5) * BLOCK_SIZE_M)
    return Layout(spots, centres)


def _spots(
    surfaces: Sequence[str], most_towers: dict[str, int], pitch_m: float, columns: int
) -> dict[str, tuple[Spot, ...]]:
    """Columns of two spots, one behind the other."""
    rows_x_m = (_NEAR_ROW_M, _NEAR_ROW_M + min(pitch_m, 0.15))
    free_y_m = [(column - columns // 2) * pitch_m for column in range(columns)]
    spots = {}
    for surface in surfaces:
        # Neighbouring columns from the robot's right, so that a surface is one rectangle.
        width = _columns_for(most_towers[surface])
        spots[surface] = tuple(product(rows_x_m, free_y_m[:width]))
        del free_y_m[:width]
    return spots | {TABLE: tuple(product(rows_x_m, free_y_m))}


def _columns_for(towers: int) -> int:
    return max(1, math.ceil(towers / 2))

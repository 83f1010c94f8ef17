"""Where things stand. Metres in the robot's frame: x ahead, y to its left, z up from the floor."""

from dataclasses import dataclass

from world_model.errors import InputError
from world_model.scene import Scene
from world_model.vocabulary import TABLE

BLOCK_SIZE_M = 0.05
TABLE_TOP_M = 0.60
TABLE_NEAR_EDGE_M = 0.35
SURFACE_THICKNESS_M = 0.01
SPOT_PITCH_M = 0.125
"""Leaves room for the palm, 11 cm wide, beside a tall tower."""
MAX_TOWER_BLOCKS = 6

Spot = tuple[float, float]

# Columns of two spots, one behind the other; the middle ones first.
_COLUMNS_Y_M = tuple(SPOT_PITCH_M * column for column in (0, -1, 1, -2, 2, -3, 3))
_ROWS_X_M = (0.56, 0.56 - SPOT_PITCH_M)


@dataclass(frozen=True)
class Layout:
    spots: dict[str, tuple[Spot, ...]]
    """Where a tower may stand on the table, and on each surface."""
    block_centres_m: dict[str, tuple[float, float, float]]


def top_of(support: str) -> float:
    """The height of the table's top, or of a surface's."""
    return TABLE_TOP_M + (0.0 if support == TABLE else SURFACE_THICKNESS_M)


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

    free = {support: iter(places) for support, places in spots.items()}
    centres = {}
    for tower in scene.towers():
        support = scene.on[tower[0]]
        x, y = next(free[support])
        for level, block in enumerate(tower):
            centres[block] = (x, y, top_of(support) + (level + 0.5) * BLOCK_SIZE_M)
    return Layout(spots, centres)

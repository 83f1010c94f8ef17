"""Where to set a block down on the table or a surface, wherever the others have got to."""

import math
from itertools import product

import numpy as np

from executor.layout import (
    BLOCK_SIZE_M,
    SPOT_PITCH_M,
    WORK_CENTRE_M,
    Spot,
    off_centre_m,
    top_height_m,
)
from executor.poses import Vector
from executor.tabletop import Tabletop
from world_model.ontology import TABLE

_ROOM_M = 0.85 * SPOT_PITCH_M
_GRID_M = 0.025


def free_spot_m(tabletop: Tabletop, block: str, support: str) -> Vector:
    """The centre that `block` should have: with room for the fingers, and well within reach."""
    others = [tabletop.centre_m(other)[:2] for other in tabletop.blocks if other != block]
    here = tabletop.centre_m(block)[:2]

    def crowding_m(spot: Spot) -> float:
        return max(0.0, _ROOM_M - min((math.dist(spot, other) for other in others), default=1))

    def fits(spot: Spot) -> bool:
        point_m = np.array([*spot, 0])
        surfaces = (name for name in tabletop.layout.spots if name not in (TABLE, support))
        return tabletop.beyond_m(support, point_m) < -BLOCK_SIZE_M / 2 and all(
            tabletop.beyond_m(surface, point_m) > BLOCK_SIZE_M for surface in surfaces
        )

    spots = list(tabletop.layout.spots[support])
    if all(map(crowding_m, spots)):  # Fallen blocks lie among the usual places.
        x, y = WORK_CENTRE_M
        grid = product(np.arange(x - 0.1, x + 0.17, _GRID_M), np.arange(-0.45, 0.46, _GRID_M) + y)
        spots += filter(fits, grid)
    x, y = min(spots, key=lambda s: (crowding_m(s), off_centre_m(s) + math.dist(s, here) / 2))
    return np.array([x, y, top_height_m(support) + BLOCK_SIZE_M / 2])

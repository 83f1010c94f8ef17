"""The table, surfaces and blocks in the simulator, and what can be measured of them."""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from executor.layout import (
    BLOCK_SIZE_M,
    SPOT_PITCH_M,
    SURFACE_THICKNESS_M,
    TABLE_NEAR_EDGE_M,
    TABLE_TOP_M,
    Layout,
    Spot,
    top_of,
)
from executor.physics import Physics
from world_model.colours import NAMED_COLOURS, Rgb
from world_model.scene import Supports
from world_model.vocabulary import TABLE

Vector = NDArray[np.float64]

_BLOCK_MASS_KG = 0.1
_TABLE_SIZE_M = (0.5, 1.1, 0.03)
_HEIGHT_TOLERANCE_M = 0.003


class Tabletop:
    def __init__(self, physics: Physics, layout: Layout) -> None:
        self._physics = physics
        self._layout = layout
        self.bodies = {TABLE: self._add_table()}
        for surface, spots in layout.spots.items():
            if surface != TABLE:
                self.bodies[surface] = self._add_surface(spots)
        self.blocks = tuple(layout.block_centres_m)
        for block, colour in zip(self.blocks, _paints(self.blocks), strict=True):
            centre = layout.block_centres_m[block]
            self.bodies[block] = self._add_box((BLOCK_SIZE_M,) * 3, centre, colour, _BLOCK_MASS_KG)

    def centre_m(self, block: str) -> Vector:
        return np.array(self._physics.getBasePositionAndOrientation(self.bodies[block])[0])

    def highest_top_m(self, ignoring: str | None = None) -> float:
        tops = (self.centre_m(b)[2] + BLOCK_SIZE_M / 2 for b in self.blocks if b != ignoring)
        return float(max(tops, default=TABLE_TOP_M))

    def resting_centre_m(self, block: str, support: str) -> Vector:
        """Where `block` would have its centre: over `support`, or on its nearest free spot."""
        if support in self.blocks:
            return self.centre_m(support) + np.array([0.0, 0.0, BLOCK_SIZE_M])
        others = [self.centre_m(other)[:2] for other in self.blocks if other != block]
        here = self.centre_m(block)[:2]

        def crowded_then_far(spot: Spot) -> tuple[bool, float]:
            crowded = any(math.dist(spot, other) < SPOT_PITCH_M * 0.7 for other in others)
            return crowded, math.dist(spot, here)

        x, y = min(self._layout.spots[support], key=crowded_then_far)
        return np.array([x, y, top_of(support) + BLOCK_SIZE_M / 2])

    def supports(self) -> Supports:
        """What each block stands on, from poses alone. One that stands on nothing is left out."""
        on = {}
        for block in self.blocks:
            x, y, z = self.centre_m(block)
            for name, body in self.bodies.items():
                low, high = self._physics.getAABB(body)
                level = abs(z - BLOCK_SIZE_M / 2 - high[2]) < _HEIGHT_TOLERANCE_M
                if level and low[0] < x < high[0] and low[1] < y < high[1]:
                    on[block] = name
        return on

    def _add_table(self) -> int:
        depth, width, thickness = _TABLE_SIZE_M
        x = TABLE_NEAR_EDGE_M + depth / 2
        self._add_box((8, 8, 0.02), (0, 0, -0.01), (0.8, 0.82, 0.85))
        leg_height = TABLE_TOP_M - thickness
        for along, across in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            centre = (x + along * (depth / 2 - 0.04), across * (width / 2 - 0.04), leg_height / 2)
            self._add_box((0.04, 0.04, leg_height), centre, (0.4, 0.4, 0.42))
        return self._add_box(_TABLE_SIZE_M, (x, 0, TABLE_TOP_M - thickness / 2), (0.86, 0.78, 0.66))

    def _add_surface(self, spots: Sequence[Spot]) -> int:
        depth, width = np.ptp(spots, axis=0) + SPOT_PITCH_M * 0.85
        x, y = np.mean(spots, axis=0)
        centre = (x, y, TABLE_TOP_M + SURFACE_THICKNESS_M / 2)
        return self._add_box((depth, width, SURFACE_THICKNESS_M), centre, (0.35, 0.4, 0.45))

    def _add_box(
        self, size_m: Sequence[float], centre_m: Sequence[float], colour: Rgb, mass_kg: float = 0.0
    ) -> int:
        physics = self._physics
        half = [side / 2 for side in size_m]
        body: int = physics.createMultiBody(
            mass_kg,
            physics.createCollisionShape(physics.GEOM_BOX, halfExtents=half),
            physics.createVisualShape(physics.GEOM_BOX, halfExtents=half, rgbaColor=(*colour, 1)),
            centre_m,
        )
        physics.changeDynamics(body, -1, lateralFriction=1.0, frictionAnchor=True)
        return body


def _paints(blocks: Iterable[str]) -> list[Rgb]:
    """The colour that each block's name mentions, or else one that no name does."""
    named = [
        next((word for word in block.replace("_", "-").split("-") if word in NAMED_COLOURS), None)
        for block in blocks
    ]
    spare = cycle([word for word in NAMED_COLOURS if word not in named] or NAMED_COLOURS)
    return [NAMED_COLOURS[word or next(spare)] for word in named]

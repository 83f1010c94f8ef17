"""Measure how each block of a tower sits, and ask whether the held one should be shifted."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from executor.layout import BLOCK_SIZE_M, MAX_TOWER_BLOCKS
from executor.poses import Vector, heading_rad
from executor.sensing import Senses
from executor.tabletop import Tabletop
from world_model.intent import Intent
from world_model.ontology import Activity
from world_model.placements import Correction, Placement, Prevent, Tower
from world_model.predicates.vocabulary import supports_in


class Placing:
    def __init__(self, tabletop: Tabletop, senses: Senses, prevent: Prevent | None) -> None:
        self._tabletop = tabletop
        self._senses = senses
        self._prevent = prevent
        self._stacked_at: dict[str, int] = {}
        self.latest: Tower = ()
        """As it was when its top block was last held over it."""
        self.released: list[Tower] = []
        self.corrections: list[Correction] = []

    def wanted_shift_m(
        self, block: str, support: str, step: int, coming: Sequence[Intent]
    ) -> Vector:
        """For a block that is held on its support."""
        self._stacked_at[block] = step
        tower = self.measure(block, support)
        correction = self._prevent and tower and self._prevent(tower, _added_to(block, coming))
        if not correction:
            return np.zeros(3)
        self.corrections.append(correction)
        self.latest = ()
        return (
            self._edges(tower[0].support).apply((correction.away_cm, -correction.right_cm, 0)) / 100
        )

    def note_release(self, block: str, support: str) -> None:
        if tower := self.measure(block, support):
            self.released.append(tower)

    def measure(self, block: str, support: str) -> Tower:
        """Along the edges of the lowest block, since a tower tips over an edge."""
        on, names = supports_in(self._senses.look().state), [block]
        while support in self._tabletop.blocks and len(names) < MAX_TOWER_BLOCKS:
            names.insert(0, support)
            support = on.get(support, "")
        back, placements = self._edges(names[0]).inv(), []
        for below, above in pairwise(names):
            way_m = back.apply(self._tabletop.centre_m(above) - self._tabletop.centre_m(below))
            offsets_cm = 100 * np.array([-way_m[1], way_m[0], max(way_m[2] - BLOCK_SIZE_M, 0)])
            right_cm, away_cm, drop_cm = offsets_cm.round(2).tolist()
            step = self._stacked_at.get(above)
            placements.append(Placement(above, below, right_cm, away_cm, drop_cm, step))
        self.latest = tuple(placements)
        return self.latest

    def _edges(self, block: str) -> Rotation:
        """The least turn that lays the robot's axes along a block's, on whichever face it lies."""
        turn_rad = heading_rad(self._tabletop.pose(block).rotation)
        return Rotation.from_euler("z", math.remainder(turn_rad, math.pi / 2))


def _added_to(top: str, coming: Sequence[Intent]) -> list[Placement]:
    """What the plan goes on to put on a tower, each taken to be centred."""
    added = []
    for intent in (intent for intent in coming if intent.activity == Activity.STACK):
        if intent.block == top:
            break
        if intent.support == top:
            added.append(Placement(intent.block, top, 0, 0))
            top = intent.block
    return added

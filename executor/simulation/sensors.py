"""A snapshot from the simulator's contacts, poses and joints, which the predicates then measure.

Nothing here knows the plan.
"""

import math
from collections.abc import Mapping
from itertools import combinations, product

import numpy as np

from executor.layout import BLOCK_SIZE_M, TABLE_TOP_M, WORK_CENTRE_M
from executor.physics import Physics
from executor.poses import Vector
from executor.robot import Robot
from executor.tabletop import Tabletop
from world_model.ontology import GRIPPER, Entity
from world_model.predicates.vocabulary import measure
from world_model.run_log import Loss, Sight
from world_model.scene import Place, Scene, Supports
from world_model.snapshot import HandState, Snapshot

_TOUCHING_M = 0.0015
_BEARING_COSINE = 0.7
"""A contact bears a block if its normal is within 45 degrees of upright."""
_GRIP_N = 2.0
_BETWEEN_FINGERS_M = 0.022
_TRAVEL_M = 0.01
_FINGER_MOTION_M = 0.002
_STILL_M_S = 0.01
_SIGHT_RANGE_M = 2.0

_Contacts = Mapping[tuple[str, str], float]
"""For each ordered pair in touch, the upward part of the normal on the first."""


class Senses:
    def __init__(self, physics: Physics, tabletop: Tabletop, robot: Robot) -> None:
        self._physics = physics
        self._tabletop = tabletop
        self._robot = robot
        self._opening_m = robot.opening_m
        self._set_out_m = robot.grasp_point_m
        self._has_travelled = False

    def look(self) -> Sight:
        centres_m = {block: self._tabletop.centre_m(block) for block in self._tabletop.blocks}
        lost = {
            block: Loss.GONE if math.dist(m[:2], WORK_CENTRE_M) > _SIGHT_RANGE_M else Loss.FALLEN
            for block, m in centres_m.items()
            if m[2] < TABLE_TOP_M - BLOCK_SIZE_M
        }
        centres_m = {block: m for block, m in centres_m.items() if block not in lost}
        contacts, held = self._contacts(centres_m), self.held()
        on = self._supports(centres_m, contacts, held)
        scene = Scene({b: Entity(b) for b in centres_m}, {b: Place(on[b]) for b in on})
        snapshot = Snapshot(scene, {GRIPPER: self._hand(centres_m, held)}, frozenset(contacts))
        return Sight(measure(snapshot), lost)

    def held(self) -> str | None:
        """The block that both fingers press on."""
        forces_n = [self._robot.finger_forces_n(side) for side in (0, 1)]
        for block in self._tabletop.blocks:
            if all(force.get(self._tabletop.bodies[block], 0) > _GRIP_N for force in forces_n):
                return block
        return None

    def _contacts(self, centres_m: Mapping[str, Vector]) -> _Contacts:
        bodies = self._tabletop.bodies
        near = (
            (one, other)
            for one, other in combinations(centres_m, 2)
            if math.dist(centres_m[one], centres_m[other]) < 1.8 * BLOCK_SIZE_M
        )
        contacts = {}
        for one, other in (*near, *product(centres_m, self._tabletop.layout.spots)):
            points = self._physics.getClosestPoints(bodies[one], bodies[other], _TOUCHING_M)
            if points:
                contacts[one, other], contacts[other, one] = points[0][7][2], -points[0][7][2]
        return contacts

    def _supports(
        self, centres_m: Mapping[str, Vector], contacts: _Contacts, held: str | None
    ) -> Supports:
        """A block that leans or bridges is on the lowest of its bearers, and then the nearest."""
        tabletop, on = self._tabletop, {}
        for block, centre_m in centres_m.items():
            bearers = [b for (a, b), up in contacts.items() if a == block and up > _BEARING_COSINE]
            if block == held:  # The fingers can hold it on an edge from which it would fall.
                bearers = [b for b in bearers if tabletop.beyond_m(b, centre_m) < 0]
            if len(bearers) > 1:
                bearers.sort(
                    key=lambda b: (
                        round(tabletop.centre_m(b)[2], 2),
                        tabletop.beyond_m(b, centre_m),
                    )
                )
            if bearers:
                on[block] = bearers[0]
        return on

    def _hand(self, centres_m: Mapping[str, Vector], held: str | None) -> HandState:
        robot = self._robot
        point_m, opening_m = robot.grasp_point_m, robot.opening_m
        if abs(opening_m - self._opening_m) > _FINGER_MOTION_M:
            self._opening_m, self._set_out_m, self._has_travelled = opening_m, point_m, False
        self._has_travelled |= math.dist(point_m, self._set_out_m) > _TRAVEL_M

        is_open = held is None and opening_m > BLOCK_SIZE_M + 2 * _FINGER_MOTION_M
        between = [b for b, m in centres_m.items() if math.dist(m, point_m) < _BETWEEN_FINGERS_M]
        is_still = bool(np.linalg.norm(robot.velocity_m_s) < _STILL_M_S)
        around = tuple(between) if is_open else ()
        return HandState(is_open, is_still, self._has_travelled, around, held)

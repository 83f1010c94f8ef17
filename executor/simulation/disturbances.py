"""Bring faults about in the physics. The monitor learns of them only through its senses."""

import math
import random
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from executor.faults import Adversity, Fault, FaultKind
from executor.layout import BLOCK_SIZE_M
from executor.physics import GRAVITY_M_S2, TIME_STEP_S, Physics
from executor.poses import UP, Pose, Vector
from executor.robot import Robot
from executor.tabletop import Tabletop
from world_model.ontology import TABLE
from world_model.scene import Move

_ELSEWHERE_M = (3.5, 0.0, BLOCK_SIZE_M / 2)
_PUSH_M_S = 0.3
_PUSH_RESPONSE_S = 0.02
_LONGEST_PUSH_S = 1.5


class Mishaps:
    """The skills say when each moment comes, and are not told whether anything struck."""

    def __init__(
        self,
        physics: Physics,
        tabletop: Tabletop,
        robot: Robot,
        adversity: Adversity,
        moves: Sequence[Move],
    ) -> None:
        self._physics = physics
        self._tabletop = tabletop
        self._robot = robot
        self._noise_m = adversity.noise_cm / 100
        self._random = random.Random(adversity.seed)
        self._raised = {move.block for move in moves if move.onto != TABLE}
        self.waiting = list(adversity.faults)

    def under_way(self) -> None:
        for number, block in enumerate(self._tabletop.blocks):
            while self._due(FaultKind.REMOVE, block):
                place_m = np.add(_ELSEWHERE_M, (0, 2 * BLOCK_SIZE_M * number, 0))
                self._tabletop.set_pose(block, Pose(place_m, Rotation.identity()))

    def mid_carry(self, block: str) -> None:
        if self._due(FaultKind.SLIP, block):
            self._robot.slacken()

    def aiming_error_m(self) -> Vector:
        return np.array([*(self._random.gauss(0, self._noise_m) for _ in range(2)), 0])

    def release_offset_m(self, block: str, support: str) -> Vector:
        fault = self._due(FaultKind.OFFSET, block, support)
        right, away, up = fault.offset_cm if fault else (0, 0, 0)
        return np.array([away, -right, up]) / 100

    def placed(self, block: str, support: str) -> None:
        if self._due(FaultKind.KNOCK, block, support):
            self._push(block, *self._way_off(block, support))

    def _due(self, kind: FaultKind, block: str, support: str | None = None) -> Fault | None:
        """A block that is only parked on the table is spared until it has somewhere to fall."""
        if support == TABLE and block in self._raised:
            return None
        fault = next((f for f in self.waiting if (f.kind, f.block) == (kind, block)), None)
        if fault:
            self.waiting.remove(fault)
        return fault

    def _way_off(self, block: str, support: str) -> tuple[Vector, float]:
        """A direction and a distance: at random, unless that is into a block or along a tray."""
        tabletop, start_m = self._tabletop, self._tabletop.centre_m(block)
        others_m = [tabletop.centre_m(b) for b in tabletop.blocks if b not in (block, support)]
        steps_m, first_rad = np.arange(0.01, 0.3, 0.005), self._random.uniform(0, math.tau)
        ways = []
        for angle_rad in first_rad + np.arange(8) * math.tau / 8:
            direction = np.array([math.cos(angle_rad), math.sin(angle_rad), 0])
            clear = (
                m for m in steps_m if tabletop.beyond_m(support, start_m + m * direction) > 0.02
            )
            length_m = BLOCK_SIZE_M if support == TABLE else float(next(clear, steps_m[-1]))
            way_m = start_m + np.outer(steps_m[steps_m <= length_m], direction)
            gaps_m = (np.linalg.norm(way_m - other_m, axis=1).min() for other_m in others_m)
            is_blocked = min(gaps_m, default=1) < 1.4 * BLOCK_SIZE_M
            ways.append(((is_blocked, length_m > 1.5 * BLOCK_SIZE_M), direction, length_m))
        return min(ways, key=lambda way: way[0])[1:]

    def _push(self, block: str, direction: Vector, length_m: float) -> None:
        """A swipe that takes the block's weight, since dragging would tip the whole tower."""
        physics, body = self._physics, self._tabletop.bodies[block]
        mass_kg, start_m = physics.getDynamicsInfo(body, -1)[0], self._tabletop.centre_m(block)
        for _ in range(round(_LONGEST_PUSH_S / TIME_STEP_S)):
            centre_m = self._tabletop.centre_m(block)
            if (centre_m - start_m) @ direction > length_m:
                break
            lag_m_s = _PUSH_M_S * direction - physics.getBaseVelocity(body)[0]
            force_n = mass_kg * (lag_m_s / _PUSH_RESPONSE_S + GRAVITY_M_S2 * UP)
            physics.applyExternalForce(body, -1, force_n, centre_m, physics.WORLD_FRAME)
            self._robot.wait(TIME_STEP_S)

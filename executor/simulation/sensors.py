"""What the simulated robot measures: objects' poses as a camera would, and touch at its fingers.

The poses go into a second copy of the world, by which it plans motions and judges predicates.
Nothing here knows the plan.
"""

import math
from collections import deque
from collections.abc import Mapping
from itertools import product

import numpy as np

from executor.motion.poses import Vector
from executor.poses import scene_from
from executor.simulation.arm import Arm
from executor.simulation.clock import SimulationClock
from executor.simulation.dimensions import BLOCK_SIZE_M, TABLE_TOP_M, WORK_CENTRE_M
from executor.simulation.world import World
from world_model.ontology import GRIPPER, TABLE, Entity
from world_model.run_log import Loss
from world_model.scene import Place
from world_model.snapshot import HandState, Snapshot

_READINGS, _READING_PERIOD_S = 9, 1 / 30
"""A noisy position is the mean of the latest readings."""
_TOUCHING_M = 0.0015
_DEVIATIONS = 4
"""How many standard deviations of a measured gap are put down to noise."""
_GRIP_N = 2.0
_AROUND_M = 0.012
_FINGER_REACH_M = 0.07
_TRAVEL_M = 0.01
_SHUT_M = 0.005
_STILL_M_S = 0.01
_SIGHT_RANGE_M = 2.0
_SHUT_SHARE, _OPEN_SHARE = 0.1, 0.85


class Sensors:
    def __init__(
        self,
        world: World,
        copy: World,
        arm: Arm,
        clock: SimulationClock,
        noise_mm: float,
        seed: int,
    ) -> None:
        self._world, self._copy, self._arm = world, copy, arm
        self._noise_m, self._chance = noise_mm / 1000, np.random.default_rng(seed)
        self._readings: deque[Vector] = deque(maxlen=_READINGS)
        self.uncertainty_m = _DEVIATIONS * self._noise_m * math.sqrt(2 / _READINGS)
        """How far the measured gap between two objects may be from the true one."""
        self.lag_s = _READINGS * _READING_PERIOD_S if noise_mm else 0.0
        """How long things must be still for their measured positions to be as good as they get."""
        if noise_mm:
            for _ in range(_READINGS):
                self._read()
            clock.every(_READING_PERIOD_S, self._read)
        self._was_open, self._set_out_m = True, arm.grasp_point_m
        self._has_travelled = False
        self._are_open = {name: world.opened(name) >= _OPEN_SHARE for name in world.closures}
        self.measures_positions = False

    def seen(self) -> World:
        """The copy, brought up to date."""
        world, copy = self._world, self._copy
        means_m = np.mean(self._readings, axis=0) if self._readings else None
        for number, name in enumerate(world.movables):
            true_m, quaternion = world.raw_pose(name)
            position_m = true_m if means_m is None else means_m[number]
            copy.physics.resetBasePositionAndOrientation(copy.bodies[name], position_m, quaternion)
            if name in world.closures:  # Its cabinet or lid is read with it, as one thing.
                fixture = world.closures[name].fixture_name
                error_m = np.subtract(position_m, true_m)
                copy.set_pose(fixture, world.pose(fixture).shifted(error_m))
        return copy

    def is_open(self, name: str) -> bool:
        """Partway, a drawer or lid is as it last was, so one that sticks has not changed."""
        share = self.seen().opened(name)
        if not _SHUT_SHARE < share < _OPEN_SHARE:
            self._are_open[name] = share >= _OPEN_SHARE
        return self._are_open[name]

    def lost(self) -> dict[str, Loss]:
        centres_m = {name: self._world.centre_m(name) for name in self._world.movables}
        return {
            name: Loss.GONE if math.dist(m[:2], WORK_CENTRE_M) > _SIGHT_RANGE_M else Loss.FALLEN
            for name, m in centres_m.items()
            if m[2] < TABLE_TOP_M - BLOCK_SIZE_M
        }

    def snapshot(self) -> Snapshot:
        seen, lost, held = self.seen(), self.lost(), self.held()
        present = [name for name in seen.objects if name not in lost]
        entities = {name: Entity(name, seen.shapes[name].kind) for name in present}
        poses = {name: seen.cuboid(name) for name in present}
        touching_m = _TOUCHING_M + self.uncertainty_m
        scene = scene_from(
            entities,
            poses,
            touching_m,
            has_positions=self.measures_positions,
            sensor_error_m=self.uncertainty_m,
        )
        return Snapshot(scene, {GRIPPER: self._hand(seen, present, held)})

    def places(self) -> Mapping[str, Place]:
        return self.snapshot().scene.places

    def held(self) -> str | None:
        """What both fingers squeeze, unless that is only by the knob of its drawer."""
        forces_n = [self._arm.squeezes_n(side) for side in (0, 1)]
        for name in (n for n in self._world.movables if n not in self._world.closures):
            if all(force.get(self._world.bodies[name], 0) > _GRIP_N for force in forces_n):
                return name
        return None

    def _touches(self, name: str) -> bool:
        world = self._world
        if not world.shapes[name].is_flush:
            return self._arm.touches(world.bodies[world.handled(name)])
        is_over = world.beyond_m(name, self._arm.grasp_point_m) < 0
        return is_over and self._arm.touches(world.bodies[TABLE])

    def _read(self) -> None:
        true_m = np.reshape([self._world.centre_m(n) for n in self._world.movables], (-1, 3))
        self._readings.append(self._chance.normal(true_m, self._noise_m))

    def _hand(self, seen: World, present: list[str], held: str | None) -> HandState:
        arm = self._arm
        point_m, is_open = arm.grasp_point_m, held is None and arm.opening_m > _SHUT_M
        if is_open != self._was_open:
            self._was_open, self._set_out_m, self._has_travelled = is_open, point_m, False
        self._has_travelled |= math.dist(point_m, self._set_out_m) > _TRAVEL_M
        is_still = bool(np.linalg.norm(arm.velocity_m_s) < _STILL_M_S)
        if not is_open:
            return HandState(False, is_still, self._has_travelled, holds=held)
        near = (
            n
            for n in present
            for b in [seen.handled(n)]
            if math.dist(seen.centre_m(b), point_m) < seen.shapes[b].radius_m + _FINGER_REACH_M
        )
        presses = next((name for name in near if self._touches(name)), None)
        reach_m = max(_AROUND_M, arm.body.model.gripper.fingertip_m) + self.uncertainty_m / 2
        around = tuple(
            name for name in _between_fingers(seen, present, point_m, reach_m) if name != presses
        )
        return HandState(True, is_still, self._has_travelled, around, presses=presses)


def _between_fingers(seen: World, present: list[str], point_m: Vector, reach_m: float) -> list[str]:
    """The one object, if any, that has a handle at the grasp point."""
    found = []
    for name in present:
        body = seen.handled(name)
        shape, way_m = seen.shapes[body], point_m - seen.centre_m(body)
        if shape.handles and math.hypot(*way_m) < shape.radius_m + _FINGER_REACH_M:
            for handle, local_m in product(shape.handles, [way_m @ seen.axes(body)]):
                outside_m = np.abs(local_m - handle.centre_m) - np.divide(handle.size_m, 2)
                found.append((max(float(outside_m.max()), 0), not shape.mass_kg, name))
    return [name for distance_m, _, name in sorted(found)[:1] if distance_m < reach_m]

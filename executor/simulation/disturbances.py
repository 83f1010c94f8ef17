"""Inject faults into the physics simulation."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import UP, Pose, Vector
from executor.simulation.dimensions import BLOCK_SIZE_M
from executor.simulation.manipulator import Manipulator
from executor.simulation.physics import GRAVITY_M_S2, TIME_STEP_S
from executor.simulation.world import World
from world_model.ontology import TABLE
from world_model.predicates.vocabulary import positions_in
from world_model.scene import Place, Relation

_ELSEWHERE_M, _ELSEWHERE_PITCH_M = (3.5, -3.0), 0.15
_REMOVAL_DELAY_S = 0.2
_WATCH_PERIOD_S = 4 * TIME_STEP_S
_SHORT_CARRY_M = 0.12
_PUSH_M_S = 0.3
_PUSH_RESPONSE_S = 0.02
_LONGEST_PUSH_S = 1.5
_CLEARANCE_M, _SLACK_M = 0.02, 0.005


class PhysicalDisturbances:
    def __init__(self, world: World, robot: Manipulator) -> None:
        self._world, self._robot, self._clock = world, robot, robot.clock
        self._pending: list[tuple[Callable[[], bool], Callable[[], None]]] = []
        """Each a condition, and what is to happen once it holds."""
        self._origins: dict[str, Pose] = {}
        self._shares: dict[str, float] = {}
        """How far each drawer or lid was open."""
        self._has_struck = False
        robot.clock.every(_WATCH_PERIOD_S, self._strike)

    def remove_soon(self, name: str) -> None:
        due_s, (x, y) = self._clock.time_s + _REMOVAL_DELAY_S, _ELSEWHERE_M
        y += _ELSEWHERE_PITCH_M * self._world.movables.index(name)
        away = Pose(np.array([x, y, self._world.shapes[name].size_m[2] / 2]), Rotation.identity())

        def remove() -> None:
            closure = self._world.closures.get(name)
            for body in (name, closure.fixture_name) if closure else (name,):
                self._world.set_pose(body, away)

        self._pending.append((lambda: self._clock.time_s >= due_s, remove))

    def slip_on_the_way(self, name: str, destination: Place | None) -> None:
        world, start_m, gone_m = self._world, self._world.centre_m(name)[:2], _SHORT_CARRY_M / 2
        if destination and destination.support != TABLE:
            length_m = math.dist(start_m, world.centre_m(destination.support)[:2])
            # Halfway, or sooner if the thing would otherwise fall onto its destination.
            gone_m = max(min(length_m / 2, length_m - _SHORT_CARRY_M), _SLACK_M)

        def is_due() -> bool:
            return math.dist(start_m, world.centre_m(name)[:2]) > gone_m

        self._pending.append((is_due, self._robot.arm.slacken))

    def shift_held(self, right_cm: float, away_cm: float, up_cm: float) -> None:
        self._robot.shift(np.array([away_cm, -right_cm, up_cm]) / 100)
        self._has_struck = True

    def knock(self, name: str, place: Place, chance: random.Random) -> None:
        """What is in a container cannot be swiped off, so it is dropped beside that."""
        direction, length_m = self._way_off(name, place, chance)
        if place.relation == Relation.IN:
            way_m = (length_m + _CLEARANCE_M) * direction
            self._world.set_pose(name, self._world.pose(name).shifted(way_m))
        else:
            self._swipe(name, direction, length_m)
        self._has_struck = True

    def note_origin(self, name: str) -> None:
        if name in self._world.closures:
            self._shares[name] = self._world.opened(name)
        else:
            self._origins[name] = self._world.pose(name)

    def can_be_shut(self, name: str) -> bool:
        return name in self._world.closures

    def put_back(self, name: str) -> None:
        if name in self._origins:
            self._world.set_pose(name, self._origins[name])
        elif name in self._shares:
            contents = self._robot.load(name).keys() - {name}
            self._world.set_opened(name, self._shares[name], contents)
        self._has_struck = True

    def end_step(self) -> None:
        self._strike(is_overdue=True)
        if self._has_struck:
            self._clock.wait(_REMOVAL_DELAY_S)
            self._robot.settle()
        self._has_struck = False

    def _strike(self, *, is_overdue: bool = False) -> None:
        for event in [event for event in self._pending if is_overdue or event[0]()]:
            self._pending.remove(event)
            event[1]()
            self._has_struck = True

    def _way_off(self, name: str, place: Place, chance: random.Random) -> tuple[Vector, float]:
        """A direction and a distance: at random, unless that is into something or along a tray."""
        world, start_m = self._world, self._world.centre_m(name)
        others = [other for other in world.movables if other not in (name, *place.supports)]
        half_m = float(world.half_size_m(name)[:2].min())
        steps_m, first_rad = np.arange(0.01, 0.4, 0.005), chance.uniform(0, math.tau)

        def beyond_m(point_m: Vector, names: Iterable[str]) -> float:
            return min((world.beyond_m(other, point_m) for other in names), default=1)

        scene = self._robot.sensors.snapshot().scene
        positions = {atom for atom in scene.positions if name in atom.arguments}

        def is_out_of_position(way_m: Vector) -> bool:
            pose = scene.poses[name]
            shifted = replace(pose, centre=tuple(np.add(pose.centre, (-way_m[1], way_m[0], 0))))
            moved = replace(scene, poses={**scene.poses, name: shifted})
            return positions.isdisjoint(positions_in(moved, BLOCK_SIZE_M))

        def is_off(way_m: Vector) -> bool:
            """A bridge's middle is over neither pier, so it is judged by its ends."""
            ends_m = (
                [world.centre_m(pier) for pier in place.supports] if place.also_on else [start_m]
            )
            return all(beyond_m(m + way_m, place.supports) > half_m - _SLACK_M for m in ends_m)

        ways = []
        for angle_rad in first_rad + np.arange(8) * math.tau / 8:
            direction = np.array([math.cos(angle_rad), math.sin(angle_rad), 0])
            off_m = next((float(m) for m in steps_m if is_off(m * direction)), steps_m[-1])
            length_m = BLOCK_SIZE_M if place.support == TABLE else off_m
            if positions:
                free_m = next(
                    (float(m) for m in steps_m if is_out_of_position(m * direction)), steps_m[-1]
                )
                length_m = max(length_m, free_m + _CLEARANCE_M)
            way_m = start_m + np.outer(steps_m[steps_m <= length_m + _CLEARANCE_M], direction)
            is_blocked = any(beyond_m(m, others) < half_m + _CLEARANCE_M for m in way_m)
            ways.append((is_blocked, direction, length_m))
        shortest_m = min(length_m for *_, length_m in ways)
        return min(ways, key=lambda way: (way[0], way[2] > 1.5 * shortest_m))[1:]

    def _swipe(self, name: str, direction: Vector, length_m: float) -> None:
        """It takes the object's weight, since dragging would tip the whole tower."""
        physics, body = self._world.physics, self._world.bodies[name]
        mass_kg, start_m = self._world.shapes[name].mass_kg, self._world.centre_m(name)
        for _ in range(round(_LONGEST_PUSH_S / TIME_STEP_S)):
            centre_m = self._world.centre_m(name)
            if (centre_m - start_m) @ direction > length_m:
                break
            lag_m_s = _PUSH_M_S * direction - physics.getBaseVelocity(body)[0]
            force_n = mass_kg * (lag_m_s / _PUSH_RESPONSE_S + GRAVITY_M_S2 * UP)
            physics.applyExternalForce(body, -1, force_n, centre_m, physics.WORLD_FRAME)
            self._clock.wait(TIME_STEP_S)

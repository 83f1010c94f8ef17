"""Measure how each object of a tower sits, against where the robot meant it to be."""

import math
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import Vector, heading_rad
from executor.simulation.dimensions import WALL_M
from executor.simulation.sensors import Sensors
from executor.simulation.world import World
from world_model.ontology import TABLE
from world_model.placements import Placement, Tower
from world_model.scene import Place, Relation

_LEVEL_COSINE = math.cos(math.radians(0.5))


class PlacementLog:
    def __init__(self, sensors: Sensors) -> None:
        self._sensors = sensors
        self._placed_at: dict[str, tuple[int, Place]] = {}
        """For each object that is still where the robot set it: the step, and the place."""
        self._name, self._aim_m = "", np.zeros(3)
        self.intended: Place | None = None
        """Of the object that is being set down."""
        self.unsettled: Tower = ()
        """As it was last measured, unless it has since been seen to stand firm."""
        self.released: list[Tower] = []

    def note_aim(self, name: str, place: Place, foot_m: Vector, step: int) -> None:
        self._name, self.intended, self._aim_m = name, place, foot_m
        self._placed_at[name] = step, place

    def measure(self) -> Tower:
        """The tower that the held object is to top, along the edges of its base."""
        self.unsettled = ()
        if self.intended is None or self._sensors.held() != self._name:
            return ()
        places = {**self._sensors.places(), self._name: self.intended}
        seen, names = self._sensors.seen(), [self._name]
        while _is_on_one_thing(seen, place := places.get(names[0])) and place:
            names.insert(0, place.support)
        if place and (place.also_on or (place.support != TABLE and len(names) == 1)):
            names.insert(0, place.support)
        back = self.edges(names[0]).inv()
        self.unsettled = tuple(
            self._placement(seen, name, places[name], back) for _, name in pairwise(names)
        )
        return self.unsettled

    def note_release(self) -> None:
        if tower := self.measure():
            self.released.append(tower)
        self.intended = None

    def note_outcome(self) -> None:
        """A tower that is level and whole is not to be blamed for whatever befalls it later."""
        places, seen = self._sensors.places(), self._sensors.seen()
        self._placed_at = {
            name: (step, place)
            for name, (step, place) in self._placed_at.items()
            if name in places and set(places[name].supports) == set(place.supports)
        }
        if all(
            placement.block in places
            and set(placement.supports) == set(places[placement.block].supports)
            and np.abs(seen.axes(placement.block)[2]).max() > _LEVEL_COSINE
            for placement in self.unsettled
        ):
            self.unsettled = ()

    def edges(self, name: str) -> Rotation:
        """The least turn that lays the robot's axes along an object's, however it lies."""
        turn_rad = heading_rad(self._sensors.seen().pose(name).rotation)
        return Rotation.from_euler("z", math.remainder(turn_rad, math.pi / 2))

    def _placement(self, seen: World, name: str, place: Place, back: Rotation) -> Placement:
        def half_m(other: str) -> Vector:
            return np.abs(back.as_matrix() @ seen.axes(other)) @ seen.shapes[other].size_m / 2

        support, step = place.support, self._placed_at.get(name, [None])[0]
        middle_m = np.mean([seen.centre_m(pier) for pier in place.supports], axis=0)
        aim_m, floor_m, room_m = middle_m, seen.top_m(support), half_m(support)
        if place.also_on:
            apart_m = np.abs(back.apply(seen.centre_m(support) - middle_m))
            along = apart_m[:2].argmax()
            room_m[along] += half_m(name)[along] - apart_m[along]
        elif not _is_on_one_thing(seen, place):
            aim_m, floor_m = self._aim_m, self._aim_m[2]
            if place.relation == Relation.IN:
                room_m = np.maximum(room_m - WALL_M - half_m(name), 0)
        (away, left, _), (x, y, _) = 100 * back.apply([seen.centre_m(name), middle_m] - aim_m)
        deep, wide, _ = 100 * room_m
        drop = 100 * max(seen.bottom_m(name) - floor_m, 0)
        right_cm, away_cm, drop_cm, left_edge, right_edge, near_edge, far_edge = np.round(
            [-left, away, drop, -y - wide, -y + wide, x - deep, x + deep], 2
        ).tolist()
        return Placement(
            name,
            support,
            right_cm,
            away_cm,
            drop_cm,
            step,
            relation=place.relation,
            also_on=place.also_on,
            bounds_cm=(left_edge, right_edge, near_edge, far_edge),
            mass_kg=round(seen.shapes[name].mass_kg, 3),
            is_cube_on_cube=not place.also_on
            and all(seen.shapes[other].is_cube for other in (name, support)),
        )


def _is_on_one_thing(seen: World, place: Place | None) -> bool:
    """Whether it is meant to be centred on a support that carries nothing else."""
    if place is None or place.also_on or place.relation == Relation.IN:
        return False
    return not seen.has_room_for_several(place.support)

"""Find the table's plane in a log, and give each object at rest a box over it.

Sizes that the log lacks are inferred as far as judging supports needs.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from demo_capture.track_log.stays import Stay
from world_model.motion import Floats
from world_model.ontology import GUESSED_WIDTHS, Entity, Kind
from world_model.poses import Cuboid
from world_model.scene import Place
from world_model.support import LEVEL, SEATED, Body, SupportJudge

_BELOW_THE_TABLE = 4.0
"""In block widths."""
_STEEPEST_TILT = math.tan(math.radians(15))
_UNNOTICED_TILT = math.tan(math.radians(4))
_MOST_POINTS_FITTED = 24
_SETTLING_S = 0.3


class Table:
    def __init__(self, entities: Mapping[str, Entity], stays: Sequence[Stay], unit: float) -> None:
        """`stays` are in order for each object."""
        self._entities, self._unit = entities, unit
        self._stays: dict[str, list[Stay]] = defaultdict(list)
        for stay in stays:
            self._stays[stay.block].append(stay)
        self._slope, feet_on_it = self._fitted_plane(stays)
        self._unnoticed_tilt = _UNNOTICED_TILT / (1 if feet_on_it < 3 else 2)
        feet = [self._foot(own[0]) for own in self._stays.values()]
        known = [f for f, name in zip(feet, self._stays, strict=True) if entities[name].size_m]
        self._level = min(known or feet, default=0.0)
        self._lowest = {
            name: min((s for s in own if not self.is_off(s)), key=self._height, default=own[0])
            for name, own in self._stays.items()
        }

    def is_off(self, stay: Stay) -> bool:
        """Whether it lies far below both the table and where it began."""
        ground = min(self._level, self._foot(self._stays[stay.block][0]))
        return self._height(stay) < ground - _BELOW_THE_TABLE * self._unit

    def rise(self, stay: Stay) -> float:
        """Above the lowest that this object ever rests; 0 if a tilt could account for it."""
        lowest = self._lowest.get(stay.block, stay)
        rise = self._height(stay) - self._height(lowest)
        slack = self._unnoticed_tilt * math.dist(stay.centre[:2], lowest.centre[:2])
        return rise if rise > slack + 2 * LEVEL * self._unit else 0.0

    def half_size(self, name: str) -> Floats:
        entity = self._entities[name]
        if entity.size_m:
            return np.divide(entity.size_m, 2)
        side = GUESSED_WIDTHS[entity.kind] * self._unit / 2
        stands = self._height(self._lowest[name]) - self._level if name in self._lowest else 0
        # One that never stands on the table does not show its height.
        is_plausible = 0 < stands < (2 if entity.kind == Kind.CONTAINER else 1) * self._unit
        return np.array([side, side, stands if is_plausible else self._nominal_half_height(entity)])

    def stay_at(self, name: str, time_s: float) -> Stay:
        own = self._stays[name]
        return own[max(bisect_right(own, time_s, key=lambda stay: stay.start_s) - 1, 0)]

    def place_of(self, stay: Stay) -> Place:
        return SupportJudge(self._unit).place_of(self._body(stay), list(self._present(stay)))

    def clearance(self, stay: Stay, support: str) -> float:
        """From the top of a support up to the object. It is negative if that sinks in."""
        below = self.stay_at(support, stay.start_s + _SETTLING_S)
        return self._body(stay).box.bottom - self._body(below).box.top

    def _present(self, stay: Stay) -> Iterator[Body]:
        """What rides on another comes to rest at about the same moment, or even a little before."""
        moment_s = min(stay.start_s + _SETTLING_S, max(stay.end_s, stay.start_s))
        for name, own in self._stays.items():
            other = self.stay_at(name, moment_s)
            has_left = other is not own[-1] and other.end_s < stay.start_s - _SETTLING_S
            has_come = other.start_s <= moment_s or other is own[0]
            if name != stay.block and has_come and not has_left:
                yield self._body(other)

    def _body(self, stay: Stay) -> Body:
        entity, height = self._entities[stay.block], self._height(stay)
        width, depth, tallness = (2 * self.half_size(stay.block)).tolist()
        box = Cuboid((*stay.centre[:2], height), (width, depth, tallness))
        floats = entity.size_m is not None and box.bottom > self._level + 2 * LEVEL * self._unit
        is_higher = height - self._height(self._lowest[stay.block]) > SEATED * self._unit
        return Body(entity, box, bool(floats or is_higher or self.rise(stay)))

    def _height(self, stay: Stay) -> float:
        return stay.centre[2] - float(self._slope @ stay.centre[:2])

    def _foot(self, stay: Stay) -> float:
        return self._height(stay) - self._nominal_half_height(self._entities[stay.block])

    def _nominal_half_height(self, entity: Entity) -> float:
        if entity.size_m:
            return entity.size_m[2] / 2
        return 0.0 if entity.kind == Kind.SURFACE else self._unit / 2

    def _fitted_plane(self, stays: Sequence[Stay]) -> tuple[Floats, int]:
        """The slope of the plane on which most feet lie, and their number. Level wins a tie."""
        feet = {
            tuple(np.round(np.divide(s.centre, self._unit))): (
                *s.centre[:2],
                s.centre[2] - self._nominal_half_height(self._entities[s.block]),
            )
            for s in stays
        }
        points = np.array(list(feet.values())[:_MOST_POINTS_FITTED]).reshape(-1, 3)
        tolerance = LEVEL * self._unit / 2
        level = int(
            (np.abs(points[:, 2] - points[:, 2, None]) < tolerance).sum(axis=1).max(initial=0)
        )
        if len(points) <= max(level, 3):
            return np.zeros(2), level
        design = np.column_stack([points[:, :2] - points[:, :2].mean(axis=0), np.ones(len(points))])
        triples = np.array(list(combinations(range(len(points)), 3)))
        planes = np.einsum(
            "tij,tj->ti", np.linalg.pinv(design[triples], rcond=0.01), points[triples, 2]
        )
        above = points[:, 2] - planes @ design.T
        is_table = (np.hypot(*planes[:, :2].T) < _STEEPEST_TILT) & (above > -2 * tolerance).all(
            axis=1
        )
        inliers = (np.abs(above) < tolerance) & is_table[:, None]
        best = inliers[inliers.sum(axis=1).argmax()]
        if best.sum() <= max(level, 3):
            return np.zeros(2), level
        return np.linalg.lstsq(design[best], points[best, 2], rcond=0.01)[0][:2], int(best.sum())

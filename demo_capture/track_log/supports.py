"""Work out what an object at rest stands on or lies in, from positions and any sizes.

An object's support is the highest thing beneath it, so nothing depends on the table's height, and
a marker may sit off the centre. Sizes that the log lacks are inferred as far as that needs.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from demo_capture.track_log.stays import Stay
from world_model.motion import Floats
from world_model.ontology import Entity, Kind
from world_model.scene import Place, Relation

# In block widths.
_OVERHANG = 0.75
_LEAST_RISE = 0.06
_LEVEL = 0.12
"""Heights that differ by less are one."""
_SEATED = 0.35
_LONGEST_HALF_SPAN = 4.0
_BELOW_THE_TABLE = 4.0
GUESSED_WIDTHS = {Kind.BLOCK: 1.0, Kind.CONTAINER: 3.5, Kind.SURFACE: 4.5}

_STEEPEST_TILT = math.tan(math.radians(15))
_UNNOTICED_TILT = math.tan(math.radians(4))
_MOST_POINTS_FITTED = 24
_SETTLING_S = 0.3


@dataclass(frozen=True)
class _Body:
    """An object in one stay, with heights measured from the table's plane."""

    entity: Entity
    xy: Floats
    z: float
    half: Floats
    is_raised: bool
    """Whether it is known to be above the table."""

    @property
    def top(self) -> float:
        return self.z + float(self.half[2])

    @property
    def bottom(self) -> float:
        return self.z - float(self.half[2])

    def covers(self, xy: Floats, margin: float = 0.0) -> bool:
        if self.entity.size_m is None:
            return math.dist(xy, self.xy) <= self.half[0] + margin
        return bool((np.abs(xy - self.xy) <= self.half[:2] + margin).all())


class Table:
    def __init__(self, entities: Mapping[str, Entity], stays: Sequence[Stay], unit: float) -> None:
        """`stays` are those in which no hand holds the object, in order for each object."""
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
        return rise if rise > slack + 2 * _LEVEL * self._unit else 0.0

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

    def centres_at(self, name: str, times_s: Floats) -> Floats:
        own = self._stays[name]
        latest = np.searchsorted([stay.start_s for stay in own], times_s, "right") - 1
        return np.array([stay.centre for stay in own])[latest.clip(0)]

    def place_of(self, stay: Stay) -> Place:
        body = self._body(stay)
        others = [other for other in self._present(stay) if not self._encloses(body, other)]
        if around := [other for other in others if self._encloses(other, body)]:
            innermost = min(around, key=lambda other: (other.half[:2].prod(), -other.z))
            covered = (o for o in others if self._encloses(innermost, o) and self._is_lid(body, o))
            jar = max(covered, key=lambda other: other.top, default=None)
            return Place(jar.entity.name) if jar else Place(innermost.entity.name, Relation.IN)
        beneath = [other for other in others if self._is_beneath(other, body)]
        highest = max(beneath, key=lambda o: (o.entity.kind != Kind.SURFACE, o.z), default=None)
        if piers := self._piers(body, others, highest):
            return Place(piers[0], Relation.ON, piers[1])
        return Place(highest.entity.name) if highest else Place()

    def clearance(self, stay: Stay, support: str) -> float:
        """From the top of a support up to the object. It is negative if that sinks in."""
        return (
            self._body(stay).bottom
            - self._body(self.stay_at(support, stay.start_s + _SETTLING_S)).top
        )

    def _present(self, stay: Stay) -> Iterator[_Body]:
        """What rides on another comes to rest at about the same moment, or even a little before."""
        moment_s = min(stay.start_s + _SETTLING_S, max(stay.end_s, stay.start_s))
        for name, own in self._stays.items():
            other = self.stay_at(name, moment_s)
            has_left = other is not own[-1] and other.end_s < stay.start_s - _SETTLING_S
            has_come = other.start_s <= moment_s or other is own[0]
            if name != stay.block and has_come and not has_left:
                yield self._body(other)

    def _encloses(self, outer: _Body, inner: _Body) -> bool:
        if outer.entity.kind != Kind.CONTAINER or not outer.covers(inner.xy):
            return False
        both_sized = outer.entity.size_m and inner.entity.size_m
        depth = outer.half[2] * (0.25 if both_sized else 0.6)
        if not outer.bottom - _SEATED * self._unit < inner.bottom < outer.top - depth:
            return False
        widths = [float(body.half[:2].min()) for body in (outer, inner)]
        if both_sized and widths[0] != widths[1]:
            return widths[0] > widths[1]
        return inner.entity.kind != Kind.CONTAINER or inner.z > outer.z

    def _is_lid(self, upper: _Body, lower: _Body) -> bool:
        """Things that lie on one another in a container are a heap, unless one shuts another."""
        return (
            lower.entity.kind == Kind.CONTAINER
            and self._is_beneath(lower, upper)
            and abs(upper.bottom - lower.top) < _SEATED * self._unit
        )

    def _is_beneath(self, lower: _Body, upper: _Body) -> bool:
        unit, offset, rise = self._unit, math.dist(lower.xy, upper.xy), upper.z - lower.z
        if lower.entity.kind == Kind.SURFACE:
            is_turned = upper.is_raised and offset <= lower.half[:2].max()
            return rise > -_LEVEL * unit and (lower.covers(upper.xy) or is_turned)
        if lower.entity.size_m and upper.entity.size_m:
            if not lower.covers(upper.xy, float(lower.half[:2].min()) / 2):
                return False
            is_nested = offset < lower.half[:2].min() / 2
            return rise > _LEAST_RISE * unit and (upper.bottom > lower.z or is_nested)
        if rise <= _LEAST_RISE * unit + 0.15 * offset:
            return False
        # A higher step shows larger blocks, which may stand further off each other's centre.
        is_large = upper.is_raised and offset < min(0.6 * rise, 2 * _OVERHANG * unit)
        return offset < _OVERHANG * unit or lower.covers(upper.xy) or is_large

    def _piers(
        self, span: _Body, others: Sequence[_Body], single: _Body | None
    ) -> list[str] | None:
        """Two things of one height, with the middle of `span` over the gap between them."""
        unit, is_sized = self._unit, span.entity.size_m is not None
        if not (
            span.is_raised or span.z - self._height(self._lowest[span.entity.name]) > _SEATED * unit
        ):
            return None

        def could_bear(pier: _Body) -> bool:
            offset = math.dist(pier.xy, span.xy)
            if pier.entity.kind == Kind.SURFACE or span.z - pier.z < _SEATED * unit:
                return False
            if single and pier.z < single.z - _SEATED * unit:
                return False
            if is_sized:
                overlap = span.half[:2].max() + pier.half[:2].max() - offset
                return overlap > _LEVEL * unit and abs(span.bottom - pier.top) < _SEATED * unit
            return offset < _LONGEST_HALF_SPAN * unit and (
                single is None
                or single.entity.kind == Kind.SURFACE
                or math.dist(single.xy, span.xy) > 0.45 * unit
            )

        pairs = []
        for one, other in combinations(filter(could_bear, others), 2):
            line = other.xy - one.xy
            along = float((span.xy - one.xy) @ line / max(line @ line, 1e-12))
            aside = math.dist(span.xy, one.xy + along * line)
            is_level = (
                abs(one.z - other.z if not is_sized else one.top - other.top) < _SEATED * unit
            )
            if is_level and 0.25 < along < 0.75 and aside < max(0.6 * unit, span.half[:2].min()):
                pairs.append(
                    (
                        -round(one.z / unit),
                        aside + line @ line / unit,
                        sorted([one.entity.name, other.entity.name]),
                    )
                )
        return min(pairs)[2] if pairs else None

    def _body(self, stay: Stay) -> _Body:
        entity, half = self._entities[stay.block], self.half_size(stay.block)
        height = self._height(stay)
        floats = (
            entity.size_m is not None and height - half[2] > self._level + 2 * _LEVEL * self._unit
        )
        return _Body(
            entity, np.array(stay.centre[:2]), height, half, bool(floats or self.rise(stay))
        )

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
        tolerance = _LEVEL * self._unit / 2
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

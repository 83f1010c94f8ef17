"""What a box stands on or lies in. Track logs, the simulator and a user's robot are all judged so.

An object's support is the highest thing beneath it, so nothing depends on the table's height, and
a marker may sit off the centre. Thresholds are in block widths.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from world_model.ontology import TABLE, Entity, Kind
from world_model.poses import Cuboid, share_of_the_way
from world_model.scene import Place, Relation

LEVEL = 0.12
"""Heights that differ by less are one."""
SEATED = 0.35
_OVERHANG = 0.75
_LEAST_RISE = 0.06
_LONGEST_HALF_SPAN = 4.0


@dataclass(frozen=True)
class Body:
    entity: Entity
    """If it has no size, that of `box` is a guess."""
    box: Cuboid
    is_raised: bool
    """Whether it is known to be above the table."""

    @property
    def z(self) -> float:
        return self.box.centre[2]

    @property
    def half_sides(self) -> list[float]:
        """Seen from above, the shorter first."""
        return sorted(side / 2 for side in self.box.size[:2])

    def covers(self, other: "Body", margin: float = 0.0) -> bool:
        if self.entity.size_m is None:
            return self.box.offset_to(other.box) <= self.box.size[0] / 2 + margin
        return self.box.beyond(other.box.centre) <= margin


@dataclass(frozen=True)
class SupportJudge:
    block_width: float
    touching: float | None = None
    """For exact poses, the widest gap that is a contact. A marker's position is not exact."""
    sensor_error: float = 0.0
    """How far beyond its support's edge noise may show the centre of a box that stands."""

    def places(
        self, entities: Mapping[str, Entity], poses: Mapping[str, Cuboid]
    ) -> dict[str, Place]:
        """Each object's place, from exact poses over a table at z = 0. One in the air has none."""
        touching = self.touching or 0.0
        bodies = [Body(entities[n], box, box.bottom > touching) for n, box in poses.items()]
        places = {}
        for body in (body for body in bodies if body.entity.kind != Kind.SURFACE):
            place = self.place_of(body, [other for other in bodies if other is not body])
            seat = max(0 if name == TABLE else poses[name].top for name in place.supports)
            if place.relation == Relation.IN or body.box.bottom - seat <= touching:
                places[body.entity.name] = place
        return places

    def place_of(self, body: Body, others: Sequence[Body]) -> Place:
        others = [other for other in others if not self._encloses(body, other)]
        if around := [other for other in others if self._encloses(other, body)]:
            innermost = min(around, key=lambda other: (math.prod(other.half_sides), -other.z))
            seats = (o for o in others if self._encloses(innermost, o) and self._is_seat(o, body))
            seat = max(seats, key=lambda other: other.box.top, default=None)
            return Place(seat.entity.name) if seat else Place(innermost.entity.name, Relation.IN)
        beneath = [other for other in others if self._is_beneath(other, body)]
        highest = max(beneath, key=lambda o: (o.entity.kind != Kind.SURFACE, o.z), default=None)
        if piers := self._piers(body, others, highest):
            return Place(piers[0], Relation.ON, piers[1])
        return Place(highest.entity.name) if highest else Place()

    def _encloses(self, outer: Body, inner: Body) -> bool:
        if outer.entity.kind != Kind.CONTAINER or not outer.covers(inner):
            return False
        both_sized = outer.entity.size_m and inner.entity.size_m
        depth = outer.box.size[2] * (0.125 if both_sized else 0.3)
        if self.touching:
            depth = min(depth, 2 * self.touching)
        floor = outer.box.bottom - SEATED * self.block_width
        if not floor < inner.box.bottom < outer.box.top - depth:
            return False
        if both_sized and outer.half_sides[0] != inner.half_sides[0]:
            return outer.half_sides[0] > inner.half_sides[0]
        return inner.entity.kind != Kind.CONTAINER or inner.z > outer.z

    def _is_seat(self, lower: Body, upper: Body) -> bool:
        """Whether one body rests on another in a container. From markers, only a lid is told so."""
        return (
            (lower.entity.kind == Kind.CONTAINER or self.touching is not None)
            and self._is_beneath(lower, upper)
            and abs(upper.box.bottom - lower.box.top) < (self.touching or SEATED * self.block_width)
        )

    def _is_beneath(self, lower: Body, upper: Body) -> bool:
        unit, offset, rise = self.block_width, lower.box.offset_to(upper.box), upper.z - lower.z
        if lower.entity.kind == Kind.SURFACE:
            may_be_turned = upper.is_raised and self.touching is None
            is_over = lower.covers(upper) or (may_be_turned and offset <= lower.half_sides[1])
            return rise > -LEVEL * unit and is_over
        if lower.entity.size_m and upper.entity.size_m:
            slack = lower.half_sides[0] / 2
            return (
                lower.covers(upper, min(self.sensor_error, slack) if self.touching else slack)
                and rise > _LEAST_RISE * unit
                and (upper.box.bottom > lower.z or offset < slack)
            )
        if rise <= _LEAST_RISE * unit + 0.15 * offset:
            return False
        # A higher step shows larger blocks, which may stand further off each other's centre.
        is_large = upper.is_raised and offset < min(0.6 * rise, 2 * _OVERHANG * unit)
        return offset < _OVERHANG * unit or lower.covers(upper) or is_large

    def _piers(self, span: Body, others: Sequence[Body], single: Body | None) -> list[str] | None:
        """Two things of one height, with the middle of `span` over the gap between them."""
        unit, is_sized = self.block_width, span.entity.size_m is not None
        seated = 2 * self.touching if self.touching else SEATED * unit
        # Such a block may overhang the edge of the next, and is no bridge for that.
        is_seated_on_its_like = (
            single is not None
            and single.covers(span, -LEVEL * unit)
            and span.half_sides[1] < single.half_sides[1] + LEVEL * unit
        )

        def could_bear(pier: Body) -> bool:
            offset = pier.box.offset_to(span.box)
            if pier.entity.kind == Kind.SURFACE or span.z - pier.z < SEATED * unit:
                return False
            if single and pier.box.top < single.box.top - SEATED * unit:
                return False
            if is_sized:
                overlap = span.half_sides[1] + pier.half_sides[1] - offset
                least = (SEATED if is_seated_on_its_like else LEVEL) * unit
                return overlap > least and abs(span.box.bottom - pier.box.top) < seated
            return offset < _LONGEST_HALF_SPAN * unit and (
                single is None
                or single.entity.kind == Kind.SURFACE
                or single.box.offset_to(span.box) > 0.45 * unit
            )

        pairs = []
        for one, other in combinations(filter(could_bear, others) if span.is_raised else (), 2):
            along, aside = share_of_the_way(span.box, one.box, other.box)
            step = one.box.top - other.box.top if is_sized else one.z - other.z
            is_over = abs(along - 0.5) < (0.75 if self.touching else 0.25) and aside < max(
                0.6 * unit, span.half_sides[0]
            )
            if abs(step) < seated and is_over:
                misfit = aside + one.box.offset_to(other.box) ** 2 / unit
                names = sorted([one.entity.name, other.entity.name])
                pairs.append((-round(one.z / unit), misfit, names))
        return min(pairs)[2] if pairs else None

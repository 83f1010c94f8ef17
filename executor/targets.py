"""Where an object's centre should go, for a robot that gives poses. In the viewer's frame."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from statistics import fmean

from world_model.ontology import TABLE, Entity, Kind
from world_model.poses import Cuboid, Footprint, Point
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import Place, Relation
from world_model.skill_call import SkillCall

_FINGER_ROOM_M = 0.03
_FLOOR_M = 0.005
"""A container's floor and walls are taken to be this thick."""
_GRID_M, _MOST_POINTS = 0.01, 41
_AROUND_M = 0.25
"""How far beyond the things on it the table is taken to go, if there is no room among them."""


def target_of(
    call: SkillCall, entities: Mapping[str, Entity], poses: Mapping[str, Cuboid]
) -> Point | None:
    """None if the step is no part of a move, or a pose that it needs is not known."""
    calls = (each for each in (call, *call.coming) if each.object == call.object and each.place)
    if (placing := next(calls, None)) is None or (place := placing.place) is None:
        return None
    neighbours = placing.among.arguments[1:] if placing.among else ()
    if not {call.object, *place.supports, *neighbours} <= {*poses, TABLE}:
        return None
    own, supports = poses[call.object], [poses[name] for name in place.supports if name != TABLE]
    seat_m = max((support.top for support in supports), default=0)
    if place.relation == Relation.IN:
        seat_m = supports[0].bottom + _FLOOR_M
    if placing.among:
        boxes = [own, *(poses[name] for name in neighbours)]
        here, *theirs = POSITIONS[placing.among.predicate].arrange(
            [box.footprint for box in boxes], _FINGER_ROOM_M
        )
        spots = [
            [b.centre[n] - at[n] + here[n] for n in (0, 1)]
            for b, at in zip(boxes[1:], theirs, strict=True)
        ]
    elif supports and (place.also_on or not _is_shared(entities[place.support], place)):
        spots = [list(support.centre[:2]) for support in supports]
    else:
        spots = [list(_free_spot(placing, place, poses))]
    x, y = map(fmean, zip(*spots, strict=True))
    return x, y, seat_m + own.size[2] / 2


def _is_shared(support: Entity, place: Place) -> bool:
    return place.relation == Relation.IN or support.kind == Kind.SURFACE or support.is_wide


def _free_spot(placing: SkillCall, place: Place, poses: Mapping[str, Cuboid]) -> Footprint:
    """With room for the fingers if there is any, and for what the plan will bring."""
    own, support = poses[placing.object], poses.get(place.support)
    others = [
        box
        for name, box in poses.items()
        if box is not own
        and not (support and box.centre[2] <= support.centre[2] and box.beyond(support.centre) <= 0)
    ]
    later = [call for call in placing.coming if call.object != placing.object and call.place]
    guests = (poses.get(c.object) for c in later if c.among and placing.object in c.among.arguments)
    guest_m = max((min(guest.size[:2]) + _FINGER_ROOM_M for guest in guests if guest), default=0)

    def crowding_m(spot: Footprint) -> float:
        gaps_m = (
            max(
                abs(spot[n] - box.centre[n]) - (box.footprint[n] + own.footprint[n]) / 2
                for n in (0, 1)
            )
            for box in others
        )
        return round(max(_FINGER_ROOM_M + guest_m - min(gaps_m, default=math.inf), 0), 3)

    if support:
        wall_m = _FLOOR_M * (place.relation == Relation.IN)
        play_m = [max((support.footprint[n] - own.footprint[n]) / 2 - wall_m, 0) for n in (0, 1)]
        spots = _grid(
            [(support.centre[n] - play_m[n], support.centre[n] + play_m[n]) for n in (0, 1)]
        )
        # From a corner, since a thing in the middle may leave room for no other.
        middle = support.centre[0], support.centre[1]
        is_first = any(call.place == place for call in later)
        wanted = spots[0] if is_first or crowding_m(middle) else middle
    else:
        centres = [[box.centre[n] for box in poses.values()] for n in (0, 1)]
        spots = list(_beside_the_other_pier(placing, poses))
        spots = spots or _grid([(min(m) - _AROUND_M, max(m) + _AROUND_M) for m in centres])
        wanted = fmean(centres[0]), fmean(centres[1])
    return min(spots, key=lambda spot: (crowding_m(spot), math.dist(spot, wanted)))


def _beside_the_other_pier(placing: SkillCall, poses: Mapping[str, Cuboid]) -> Iterator[Footprint]:
    """If the object is to carry a bridge with a pier that stays where it is."""
    moved = set[str]()
    for call in (call for call in placing.coming if call.object != placing.object and call.place):
        if call.place and call.place.also_on and placing.object in call.place.supports:
            (other,) = set(call.place.supports) - {placing.object}
            if other not in moved and poses.keys() >= {other, call.object}:
                span, pier = poses[call.object], poses[other]
                axis = int(span.footprint[1] > span.footprint[0])
                touching_m = (pier.footprint[axis] + poses[placing.object].footprint[axis]) / 2
                apart_m = max(span.footprint[axis] - touching_m, touching_m + _FLOOR_M)
                for shift_m in (-apart_m, apart_m):
                    yield pier.centre[0] + shift_m * (1 - axis), pier.centre[1] + shift_m * axis
            return
        moved.add(call.object)


def _grid(ranges_m: list[tuple[float, float]]) -> list[Footprint]:
    xs, ys = (
        [low + (high - low) * n / count for n in range(count + 1)]
        for low, high in ranges_m
        for count in [min(math.ceil((high - low) / _GRID_M), _MOST_POINTS - 1) or 1]
    )
    return list(product(xs, ys))

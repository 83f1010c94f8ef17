"""What the sizes of a scene's objects rule out. Each is an upright box; no size, no verdict."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from world_model.ontology import TABLE, Entity, Kind, Size
from world_model.physics.obstacles import Law, Obstacle
from world_model.physics.packing import can_pack, least_top_m
from world_model.predicates.size import error_m
from world_model.scene import Relation, Scene

_WALL_M = 0.001
"""The thinnest that a container's walls and floor can be."""
_LEAST_SHARE_INSIDE = 1 / 3
"""Of a long thing that stands on end in a container. With less, it would topple out."""
_ROUNDING_M = 1e-9


class Geometry:
    """Of a scene, in which an object may have no place, and is then in nothing's way."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.loads: dict[str, list[str]] = defaultdict(list)
        """What stands on each object."""
        self.contents: dict[str, list[str]] = defaultdict(list)
        for name, place in scene.places.items():
            for support in place.supports:
                (self.contents if place.relation == Relation.IN else self.loads)[support] += [name]

    def obstacles_at(self, name: str, *, is_shut: bool) -> Iterator[Obstacle]:
        """Those to what an object holds and bears, and to its lying across two supports."""
        entity, place = self._scene.entities[name], self._scene.places.get(name)
        if place and place.also_on:
            yield from self._of_bridge(entity, place.supports)
        if entity.size_m and entity.kind == Kind.CONTAINER:
            yield from self._of_container(entity, _inner_m(entity.size_m), is_shut)
        if entity.size_m and entity.kind == Kind.SURFACE:
            yield from self._of_surface(entity, entity.size_m)

    def stands_on_end(self, name: str) -> bool:
        """Whether it fits its container only with its longest side up."""
        around_m = self._scene.entities[self._scene.places[name].support].size_m
        size_m = self._extent_m(name)
        return bool(around_m and size_m and not _goes_through(size_m, _inner_m(around_m)))

    def _of_container(self, host: Entity, room_m: Size, is_shut: bool) -> Iterator[Obstacle]:
        contents, boxes_m = self._with_extents(self.contents[host.name]), []
        laden = frozenset(e.name for e in contents if e != self._scene.entities[e.name])
        for thing, size_m in contents.items():
            if (box_m := _as_put_in(size_m, room_m)) is None:
                yield Obstacle(Law.TOO_LARGE, host, (thing,), laden)
            boxes_m.append(box_m or (*room_m[:2], size_m[2]))
        if not can_pack(boxes_m, room_m):
            yield Obstacle(Law.NO_ROOM, host, tuple(contents), laden)
        lids = [self._scene.entities[name] for name in self.loads[host.name]]
        if (lids or is_shut) and not can_pack(boxes_m, room_m, ceiling_m=room_m[2]):
            yield Obstacle(Law.STICKS_OUT, host, tuple(contents), laden)
        for lid in () if is_shut else lids:
            is_bridge = self._scene.places[lid.name].also_on
            if lid.size_m and _goes_through(lid.size_m, room_m) and not is_bridge:
                yield Obstacle(Law.FALLS_IN, host, (lid,))

    def _of_surface(self, host: Entity, size_m: Size) -> Iterator[Obstacle]:
        """Things stand side by side, and may overhang by half."""
        alone = (n for n in self.loads[host.name] if not self._scene.places[n].also_on)
        things = [e for e in map(self._scene.entities.__getitem__, alone) if e.size_m]
        boxes_m = [(*e.size_m[:2], 1.0) for e in things if e.size_m]
        overhang_m = max((max(box_m[:2]) for box_m in boxes_m), default=0)
        room_m = size_m[0] + overhang_m, size_m[1] + overhang_m, 1.0
        if not can_pack(boxes_m, room_m, ceiling_m=room_m[2]):
            yield Obstacle(Law.NO_ROOM, host, tuple(things))

    def _of_bridge(self, span: Entity, names: tuple[str, ...]) -> Iterator[Obstacle]:
        one, other = piers = tuple(self._scene.entities[name] for name in names)
        tops = [top for name in names if (top := self._top(name)) is not None]
        if len(tops) == 2:
            # An unknown height is over 0, and is taken to be like the other unknown ones.
            (fewer, fewer_m), (more, more_m) = sorted(tops)
            excess_m = more_m - fewer_m
            is_level = abs(excess_m) <= error_m(one) + error_m(other) + _ROUNDING_M
            if not (is_level if fewer == more else excess_m < 0):
                raised = (
                    replace(e, size_m=None if unknown or not e.size_m else (*e.size_m[:2], top_m))
                    for e, (unknown, top_m) in zip(piers, tops, strict=True)
                )
                yield Obstacle(Law.UNEVEN, span, tuple(raised))
        if span.size_m and one.size_m and other.size_m:
            # Unless they stand where they were given, the piers may stand side by side.
            touching_m = (min(one.size_m[:2]) + min(other.size_m[:2])) / 2
            length_m = max(span.size_m[:2]) + error_m(span)
            if length_m < touching_m:
                yield Obstacle(Law.TOO_SHORT, span, piers)
            elif one.position_m and other.position_m:
                halves_m = (max(one.size_m[:2]) + max(other.size_m[:2])) / 2
                if length_m < (gap_m := math.dist(one.position_m, other.position_m) - halves_m):
                    yield Obstacle(Law.TOO_SHORT, span, piers, gap_m=gap_m)

    def _top(self, name: str) -> tuple[int, float] | None:
        """Its height over the table: how many unknown heights, and the sum of the known ones."""
        unknown, known_m, is_around = 0, 0.0, False
        while name != TABLE:
            entity, place = self._scene.entities[name], self._scene.places.get(name)
            if not is_around:
                unknown += entity.size_m is None
                known_m += entity.size_m[2] if entity.size_m else 0
            if place is None:
                return (unknown, round(known_m, 6)) if entity.kind == Kind.SURFACE else None
            name, is_around = place.support, place.relation == Relation.IN
        return unknown, round(known_m, 6)

    def _with_extents(self, names: list[str]) -> dict[Entity, Size]:
        extents_m = ((self._scene.entities[name], self._extent_m(name)) for name in sorted(names))
        return {
            e if sorted(e.size_m or ()) == sorted(m) else replace(e, size_m=m): m
            for e, m in extents_m
            if m
        }

    def _extent_m(self, name: str) -> Size | None:
        """With the tower that stands on it, and whatever sticks out of it."""
        sizes_m = []
        while name and (size_m := self._scene.entities[name].size_m):
            height_m, room_m = size_m[2], _inner_m(size_m)
            if inner_m := [m for m in map(self._extent_m, self.contents[name]) if m]:
                boxes_m = [_as_put_in(m, room_m) or (*room_m[:2], m[2]) for m in inner_m]
                height_m = _WALL_M + least_top_m(boxes_m, room_m)
            sizes_m.append((max(size_m[:2]), min(size_m[:2]), height_m))
            name = next(iter(self.loads[name]), "")
        if not sizes_m:
            return None
        longs_m, shorts_m, heights_m = zip(*sizes_m, strict=True)
        return max(longs_m), max(shorts_m), round(sum(heights_m), 6)


def _inner_m(size_m: Size) -> Size:
    return size_m[0] - 2 * _WALL_M, size_m[1] - 2 * _WALL_M, size_m[2] - _WALL_M


def _goes_through(size_m: Size, room_m: Size) -> bool:
    sides_m = zip(sorted(size_m[:2]), sorted(room_m[:2]), strict=True)
    return all(own_m <= most_m + _ROUNDING_M for own_m, most_m in sides_m)


def _as_put_in(size_m: Size, room_m: Size) -> Size | None:
    """Upright if it fits so, or else on end, as a pen stands in a mug."""
    if _goes_through(size_m, room_m):
        return size_m
    short_m, middle_m, long_m = sorted(size_m)
    on_end_m = short_m, middle_m, long_m
    is_held = room_m[2] >= _LEAST_SHARE_INSIDE * long_m
    return on_end_m if is_held and _goes_through(on_end_m, room_m) else None

"""Lay scenes out as side views, in units of which a cube has 10. Every object is drawn once.

Whatever stands on the table has a lane, which it keeps from one scene of a series to the next.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise
from typing import TypeVar

from world_model.logic import Atom
from world_model.ontology import TABLE, Entity, Kind
from world_model.predicates.position import Offset, Position
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import Place, Relation, Scene, whereabouts

CUBE, GAP = 10.0, 3.0
WALL = 1.5
_WIDTHS, _HEIGHTS = (5.5, 26.0), (5.0, 10.0)
_FURNITURE_WIDTHS, _SURFACE_HEIGHT, _CONTAINER_HEIGHT = (20.0, 34.0), 4.0, 12.0
_LETTER_WIDTH, _BESIDE_NAME = 1.4, 8.0
_CONTAINER_FLOOR = 4.0
"""Thick enough for its name."""
_LOOSE_LIFT = 4.0
_COARSEST = CUBE / 2

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Shape:
    entity: Entity
    left: float
    bottom: float
    width: float
    height: float
    is_loose: bool = False
    """It has no place: a goal leaves it free, or it is in a hand or out of reach of the table."""

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def floor(self) -> float:
        """Of a container."""
        return self.bottom + _CONTAINER_FLOOR


@dataclass(frozen=True)
class SideView:
    scene: Scene
    shapes: Mapping[str, Shape]
    width: float
    height: float

    def whereabouts(self, name: str) -> str:
        """Its positions in words, since a side view cannot show them all."""
        return ", ".join(whereabouts(a) for a in self.scene.positions if a.arguments[0] == name)


def side_views(
    scenes: Sequence[Scene], *, has_room: bool = False, scaled_to: Scene | None = None
) -> list[SideView]:
    """With `has_room`, each surface and container has space for one more object."""
    forests = [_Forest(scene) for scene in scenes]
    sizes = _Sizes(forests, CUBE + GAP if has_room else 0, scaled_to or scenes[0])
    lanes = list(_lanes(forests))
    lane_widths: dict[int, float] = defaultdict(float)
    links, rows = [], []
    for forest, own in zip(forests, lanes, strict=True):
        for name, lane in own.items():
            lane_widths[lane] = max(lane_widths[lane], sizes.footprint(forest, name))
        links += [(own[forest.root_of[a]], own[forest.root_of[b]]) for a, b in forest.spans]
        rows += [[own[forest.root_of[name]] for name in row] for row in forest.rows]
    centres, right = {}, 0.0
    for lane in _in_rows(_side_by_side(sorted(lane_widths), links), rows):
        centres[lane], right = right + lane_widths[lane] / 2, right + lane_widths[lane] + GAP
    layouts = [
        _shapes(forest, sizes, {name: centres[lane] for name, lane in own.items()})
        for forest, own in zip(forests, lanes, strict=True)
    ]
    height = max((shape.top for shapes in layouts for shape in shapes.values()), default=0)
    return [
        SideView(scene, shapes, max(right - GAP, 0), height)
        for scene, shapes in zip(scenes, layouts, strict=True)
    ]


class _Forest:
    """What each object bears. A circle of supports, which a wrong mend can make, is cut open."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.borne: dict[Place, list[str]] = defaultdict(list)
        self.roots = [n for n in scene.entities if scene.places.get(n, Place()).support == TABLE]
        self.roots.sort(key=lambda name: _seen_at_m(scene.entities[name]))
        self.order: list[str] = []
        """Each after its supports."""
        self.root_of: dict[str, str] = {}
        self._waiting = defaultdict(list)
        for name, place in scene.places.items():
            for support in place.supports:
                self._waiting[support].append(name)
        for root in self.roots:
            self._grow(root)
        for name in scene.entities:
            if name not in self.root_of:
                self.roots.append(name)
                self._grow(name)
        self.spans = [(p.support, p.also_on) for p in self.borne if p.also_on]
        self.rows = [row_of(atom) for atom in scene.positions]
        for names in self.borne.values():
            names[:] = _in_rows(_side_by_side(names, self.spans), self.rows)

    def _grow(self, root: str) -> None:
        self.root_of[root], reached = root, [root]
        for below in reached:
            for name in self._waiting[below]:
                place = self.scene.places[name]
                if name not in self.root_of and all(s in self.root_of for s in place.supports):
                    self.root_of[name] = self.root_of[place.support]
                    self.borne[place].append(name)
                    reached.append(name)
        self.order += reached

    def on(self, name: str) -> list[str]:
        return self.borne.get(Place(name), [])

    def inside(self, name: str) -> list[str]:
        return self.borne.get(Place(name, Relation.IN), [])


class _Sizes:
    """A surface or a container is as wide in each scene as it must be in any."""

    def __init__(self, forests: Sequence[_Forest], room: float, scaled_to: Scene) -> None:
        entities = {name: e for forest in forests for name, e in forest.scene.entities.items()}
        blocks = (e for e in scaled_to.entities.values() if e.kind == Kind.BLOCK)
        known = [size_m[0] for size_m in map(_size_m, blocks) if size_m]
        per_m = CUBE / statistics.median(known) if known else 0
        self.own = {name: _own_size(entity, per_m) for name, entity in entities.items()}
        self._footprints: dict[tuple[int, str], float] = {}
        for forest in [*forests, *forests]:  # The second round has each object's final width.
            for name in reversed(forest.order):
                (width, height), kind = self.own[name], forest.scene.kinds[name]
                if kind != Kind.BLOCK:
                    held = forest.on(name) if kind == Kind.SURFACE else forest.inside(name)
                    width = max(width, self.row(forest, held) + room + 4 * WALL)
                elif forest.on(name)[1:]:
                    width = max(width, self.row(forest, forest.on(name)))
                self.own[name] = width, height
                self._footprints[id(forest), name] = max(width, self.row(forest, forest.on(name)))

    def footprint(self, forest: _Forest, name: str) -> float:
        return self._footprints[id(forest), name]

    def row(self, forest: _Forest, names: Sequence[str]) -> float:
        return sum(self.footprint(forest, name) for name in names) + WALL * len(names[1:])


def _size_m(entity: Entity) -> Sequence[float] | None:
    return entity.size_m or (entity.estimate.size_m if entity.estimate else None)


def _seen_at_m(entity: Entity) -> float:
    """From the left. What no picture showed comes last."""
    return entity.estimate.position_m[0] if entity.estimate else math.inf


def _own_size(entity: Entity, per_m: float) -> tuple[float, float]:
    if entity.kind != Kind.BLOCK:
        lettered = _LETTER_WIDTH * len(entity.name) + _BESIDE_NAME
        width = min(max(lettered, _FURNITURE_WIDTHS[0]), _FURNITURE_WIDTHS[1])
        return width, _SURFACE_HEIGHT if entity.kind == Kind.SURFACE else _CONTAINER_HEIGHT
    if not (size_m := _size_m(entity)) or not per_m:
        return CUBE, CUBE
    width, _, height = (side_m * per_m for side_m in size_m)
    if not entity.size_m:  # Like blocks are drawn alike, though their estimates differ.
        width, height = (round(side / _COARSEST) * _COARSEST for side in (width, height))
    return min(max(width, _WIDTHS[0]), _WIDTHS[1]), min(max(height, _HEIGHTS[0]), _HEIGHTS[1])


def _lanes(forests: Iterable[_Forest]) -> Iterator[dict[str, int]]:
    before: dict[str, int] = {}
    for forest in forests:
        taken = set(before.values())
        free = (lane for lane in count() if lane not in taken)
        before = {name: before[name] if name in before else next(free) for name in forest.roots}
        yield before


def _side_by_side(items: Sequence[T], pairs: Iterable[tuple[T, T]]) -> list[T]:
    """In order, but with each pair next to each other, since a bridge joins them."""
    ordered = list(items)
    for one, other in pairs:
        if (
            one in ordered
            and other in ordered
            and abs(ordered.index(one) - ordered.index(other)) > 1
        ):
            ordered.remove(other)
            ordered.insert(ordered.index(one) + 1, other)
    return ordered


def offsets_of(position: Position) -> Sequence[Offset]:
    """Of a cube and its neighbours."""
    return position.arrange([(CUBE, CUBE)] * (1 + position.neighbours), GAP)


def row_of(atom: Atom) -> list[str]:
    """Its objects from left to right. A side view has no depth, so the nearer comes first."""
    return [
        name
        for _, name in sorted(
            zip(offsets_of(POSITIONS[atom.predicate]), atom.arguments, strict=True)
        )
    ]


def _in_rows(items: Sequence[T], rows: Iterable[Sequence[T]]) -> list[T]:
    """In order, but with each item directly after the one that a row has before it."""
    runs = [[item] for item in items]
    for one, other in (pair for row in rows for pair in pairwise(row)):
        before, after = (next((run for run in runs if item in run), None) for item in (one, other))
        if before and after and before is not after:
            before += after
            runs.remove(after)
    return list(chain(*runs))


def _shapes(forest: _Forest, sizes: _Sizes, centres: Mapping[str, float]) -> dict[str, Shape]:
    scene, shapes = forest.scene, dict[str, Shape]()
    heights = _heights(forest, sizes)

    def put(name: str, centre: float, bottom: float, is_loose: bool = False) -> None:
        width = sizes.own[name][0]
        shapes[name] = Shape(
            scene.entities[name], centre - width / 2, bottom, width, heights[name], is_loose
        )

    def put_row(names: Sequence[str], left: float, bottom: float) -> None:
        for name in names:
            put(name, left + sizes.footprint(forest, name) / 2, bottom)
            left += sizes.footprint(forest, name) + WALL

    for name in forest.order:
        place = scene.places.get(name)
        if name in centres:
            is_loose = scene.kinds[name] != Kind.SURFACE and place != Place()
            put(name, centres[name], _LOOSE_LIFT if is_loose else 0, is_loose)
        elif place and place.also_on:
            piers = [shapes[support] for support in place.supports]
            left, right = min(p.left for p in piers), max(p.right for p in piers)
            bottom = max(pier.top for pier in piers)
            shapes[name] = Shape(scene.entities[name], left, bottom, right - left, heights[name])
        own, above = shapes[name], forest.on(name)
        spare = (
            4 * WALL if own.entity.kind == Kind.SURFACE else own.width - sizes.row(forest, above)
        )
        put_row(forest.inside(name), own.left + 2 * WALL, own.floor)
        put_row(above, own.left + spare / 2, own.top)
    return shapes


def _heights(forest: _Forest, sizes: _Sizes) -> dict[str, float]:
    """A container is a little higher than what it holds, so that a lid clears that."""
    heights, stacks = dict[str, float](), dict[str, float]()
    for name in reversed(forest.order):
        held = (stacks[item] + _CONTAINER_FLOOR + 0.5 for item in forest.inside(name))
        heights[name] = max([sizes.own[name][1], *held])
        stacks[name] = heights[name] + max((stacks[item] for item in forest.on(name)), default=0)
    return heights

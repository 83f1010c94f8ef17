"""The places on a board where an object can be put down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from demo2plan.views.pages.side_view import CUBE, GAP, WALL, Shape, SideView, offsets_of
from world_model.logic import Atom
from world_model.ontology import TABLE, Kind
from world_model.predicates.position import Position, ground_of
from world_model.scene import Place, Relation, whereabouts

_LID_HEIGHT, _BRIDGE_WIDTH, _STRIP = 4.0, 5.0, 3.0


@dataclass(frozen=True)
class Target:
    place: Place
    left: float
    bottom: float
    width: float = CUBE
    height: float = CUBE
    column: tuple[float, float] | None = None
    """What is let go between these edges lands here. With none, it must be let go right on it."""
    position: Atom | None = None
    """Its first argument is left empty, for whatever is put there."""

    @property
    def english(self) -> str:
        return whereabouts(self.position) if self.position else self.place.in_english()


def targets(view: SideView, positions: Sequence[Position] = ()) -> Iterator[Target]:
    scene, shapes = view.scene, view.shapes
    bearing = {s for p in scene.places.values() if p.relation == Relation.ON for s in p.supports}
    free = []
    for name, shape in shapes.items():
        column, middle = (shape.left, shape.right), shape.left + (shape.width - CUBE) / 2
        last = shape.right - CUBE - 2 * WALL
        if shape.entity.kind == Kind.SURFACE:
            yield Target(Place(name), last, shape.top, column=column)
        elif shape.entity.kind == Kind.CONTAINER:
            height = shape.top - shape.floor
            yield Target(Place(name, Relation.IN), last, shape.floor, CUBE, height, column)
            if name not in bearing:
                yield Target(Place(name), shape.left, shape.top, shape.width, _LID_HEIGHT)
        elif name not in bearing and _is_in_the_open(view, name):
            free.append(shape)
            yield Target(Place(name), middle, shape.top, column=column)
        elif name not in bearing:
            yield Target(Place(name), shape.left, shape.top - _LID_HEIGHT, shape.width, _LID_HEIGHT)
    for one, other in pairwise(sorted(free, key=lambda shape: shape.left)):
        if one.top == other.top:
            yield _bridge(one, other)
    for shape, position in product(shapes.values(), positions):
        ground = ground_of(shape.entity.name, scene) or (TABLE if shape.is_loose else None)
        if (
            ground
            and position.neighbours == 1
            and scene.kinds.get(ground, Kind.SURFACE) == Kind.SURFACE
        ):
            yield _beside(shape, position, ground)
    yield Target(Place(), view.width + GAP if shapes else 0, 0)


def _beside(shape: Shape, position: Position, ground: str) -> Target:
    """A strip along that side. The near side is its foot, and the far side its upper edge."""
    (right, away), *_ = offsets_of(position)
    if right:
        box = (
            shape.right - _STRIP / 2 if right > 0 else shape.left - _STRIP / 2,
            shape.bottom,
            _STRIP,
            shape.height,
        )
    else:
        box = (
            shape.left + _STRIP / 2,
            shape.top - shape.height / 3 if away > 0 else shape.bottom,
            shape.width - _STRIP,
            shape.height / 3,
        )
    return Target(Place(ground), *box, position=position("", shape.entity.name))


def _is_in_the_open(view: SideView, name: str) -> bool:
    """What is let go over a bowl goes into it, and not onto what lies there."""
    place = view.scene.places.get(name)
    return place is None or place.relation == Relation.ON


def _bridge(one: Shape, other: Shape) -> Target:
    first, second = sorted([one.entity.name, other.entity.name])
    left = (one.right + other.left - _BRIDGE_WIDTH) / 2
    return Target(Place(first, also_on=second), left, one.top, _BRIDGE_WIDTH, _LID_HEIGHT)

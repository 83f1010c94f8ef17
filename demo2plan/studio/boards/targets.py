"""The places on a board where an object can be put down."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from demo2plan.views.pages.side_view import CUBE, GAP, WALL, Shape, SideView
from world_model.ontology import Kind
from world_model.scene import Place, Relation

_LID_HEIGHT, _BRIDGE_WIDTH = 4.0, 5.0


@dataclass(frozen=True)
class Target:
    place: Place
    left: float
    bottom: float
    width: float = CUBE
    height: float = CUBE
    column: tuple[float, float] | None = None
    """What is let go between these edges lands here. With none, it must be let go right on it."""


def targets(view: SideView) -> Iterator[Target]:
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
    yield Target(Place(), view.width + GAP if shapes else 0, 0)


def _is_in_the_open(view: SideView, name: str) -> bool:
    """What is let go over a bowl goes into it, and not onto what lies there."""
    place = view.scene.places.get(name)
    return place is None or place.relation == Relation.ON


def _bridge(one: Shape, other: Shape) -> Target:
    first, second = sorted([one.entity.name, other.entity.name])
    left = (one.right + other.left - _BRIDGE_WIDTH) / 2
    return Target(Place(first, also_on=second), left, one.top, _BRIDGE_WIDTH, _LID_HEIGHT)

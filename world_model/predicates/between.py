"""Between: in a row with two others, next to each, whichever way the row runs."""

from collections.abc import Iterator, Sequence

from world_model.poses import Cuboid, Footprint
from world_model.predicates.position import Offset, Position
from world_model.predicates.sides import IN_FRONT_OF, LEFT_OF


def _in_a_row(boxes: Sequence[Cuboid], block_width: float) -> Iterator[tuple[int, ...]]:
    for side in (LEFT_OF, IN_FRONT_OF):
        following = {pair[0]: pair[1] for pair in side.find(boxes, block_width)}
        for first, middle in following.items():
            if middle in following:
                yield middle, first, following[middle]


def _from_the_left(footprints: Sequence[Footprint], gap: float) -> list[Offset]:
    (own, _), (first, _), (last, _) = footprints
    return [(0, 0), (-(own + first) / 2 - gap, 0), ((own + last) / 2 + gap, 0)]


_BY_SIDES = tuple(
    ((side.name, (first, 0)), (side.converse[0], (last, 0)))
    for side in (LEFT_OF, IN_FRONT_OF)
    for first, last in ((1, 2), (2, 1))
)
_PHRASES = ("in between", "in middle of")
BETWEEN = Position(
    "between", _PHRASES, 2, _in_a_row, _from_the_left, ("between", (0, 2, 1)), _BY_SIDES
)

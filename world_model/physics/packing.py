"""Whether upright boxes fit into a box-shaped room together, side by side and in layers."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from world_model.ontology import Size

_UNITS_PER_M = 10_000
"""Lengths are whole tenths of a millimetre, so that their sums are exact."""
_HIGHEST_M = 1000.0
_MOST_TRIED_EVERYWHERE = 6
"""More boxes than this are tried only at each other's corners."""
_MOST_PACKINGS = 3000

_Box = tuple[int, ...]


class _Packed(NamedTuple):
    left: int
    front: int
    right: int
    back: int
    top: int


def can_pack(boxes_m: Iterable[Size], room_m: Size, ceiling_m: float = math.inf) -> bool:
    """A box on the floor may stick out up to the ceiling, and one on others by half its height.

    Packing is NP-hard. The search is bounded, so it may miss a tight packing of many unlike boxes.
    """
    boxes = sorted(map(_in_units, boxes_m), key=lambda box: (math.prod(box), box), reverse=True)
    ceiling = round(min(ceiling_m, _HIGHEST_M) * _UNITS_PER_M)
    return not boxes or _can_pack(tuple(boxes), _in_units(room_m), ceiling)


def least_top_m(boxes_m: Collection[Size], room_m: Size) -> float:
    """How high the boxes must reach, or the room's own height if that is more."""
    lowest, tallest = _in_units(room_m)[2], max((_in_units(b)[2] for b in boxes_m), default=0)
    if can_pack(boxes_m, room_m, room_m[2]):
        return room_m[2]
    tops = range(lowest, lowest + tallest)
    found = bisect_left(tops, True, key=lambda top: can_pack(boxes_m, room_m, top / _UNITS_PER_M))
    return (lowest + found) / _UNITS_PER_M


def _in_units(size_m: Size) -> _Box:
    return tuple(
        max(round(side_m * _UNITS_PER_M), 1) for side_m in (*sorted(size_m[:2]), size_m[2])
    )


@lru_cache(maxsize=10_000)
def _can_pack(boxes: tuple[_Box, ...], room: _Box, ceiling: int) -> bool:
    def highest_seat(height: int) -> int:
        return min(ceiling - height, max(room[2] - math.ceil(height / 2), 0))

    def grid_count(width: int, depth: int, height: int) -> int:
        in_a_layer = (room[0] // width) * (room[1] // depth)
        return in_a_layer * (highest_seat(height) // height + 1)

    short, long, tall = map(max, zip(*boxes, strict=True))
    if max(grid_count(short, long, tall), grid_count(long, short, tall)) >= len(boxes):
        return True
    least_side, _, least_height = map(min, zip(*boxes, strict=True))
    if highest_seat(tall) < 0 or grid_count(least_side, least_side, least_height) < len(boxes):
        return False

    def extended(packed: frozenset[_Packed], box: _Box) -> Iterator[frozenset[_Packed]]:
        for (x, y), (width, depth) in product(_corners(packed), {box[:2], box[1::-1]}):
            right, back = x + width, y + depth
            if right <= room[0] and back <= room[1]:
                beneath = (
                    p for p in packed if p.left < right and x < p.right
                    if p.front < back and y < p.back
                )  # fmt: skip
                seat = max((p.top for p in beneath), default=0)
                if seat <= highest_seat(box[2]):
                    yield packed | {_Packed(x, y, right, back, seat + box[2])}

    def choices(packed: frozenset[_Packed], left: tuple[_Box, ...]) -> Iterator[_Choice]:
        for box in dict.fromkeys(left):
            index = left.index(box)
            for more in sorted(extended(packed, box), key=lambda more: min(more - packed).top):
                yield more, left[:index] + left[index + 1 :]

    # Depth first, with the largest box and the lowest seat first.
    stack, seen = [choices(frozenset(), boxes)], set[_Choice]()
    while stack and len(seen) < _MOST_PACKINGS:
        if (choice := next(stack[-1], None)) is None:
            stack.pop()
        elif not choice[1]:
            return True
        elif choice not in seen:
            seen.add(choice)
            stack.append(choices(*choice))
    return False


_Choice = tuple[frozenset[_Packed], tuple[_Box, ...]]
"""The boxes that are packed, and those that are left."""


def _corners(packed: frozenset[_Packed]) -> list[tuple[int, int]]:
    """Where the next box's front left corner may go."""
    if len(packed) < _MOST_TRIED_EVERYWHERE:
        return sorted(product({0, *(p.right for p in packed)}, {0, *(p.back for p in packed)}))
    beside = (((p.left, p.front), (p.right, p.front), (p.left, p.back)) for p in packed)
    return sorted({corner for corners in beside for corner in corners})

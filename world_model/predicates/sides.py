"""Left of, right of, in front of and behind: next to a thing, on that side for the viewer."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from world_model.poses import Cuboid, Footprint
from world_model.predicates.position import Offset, Position

_WIDEST_GAP = 1.5
"""In block widths. Beside a large thing, such as a plate, the gap may be half of that thing."""
_MOST_STAGGER = 0.75
"""Along the side, as a share of the offset at which the two would no longer face each other."""


def _next_to(
    axis: int, sign: int, boxes: Sequence[Cuboid], block_width: float
) -> Iterator[tuple[int, ...]]:
    """Match neighbours along an axis greedily, nearest pair first. Each has one on a side."""
    sides, pairs = [box.footprint for box in boxes], []
    for one, other in permutations(range(len(boxes)), 2):
        along, across = (boxes[one].centre[a] - boxes[other].centre[a] for a in (axis, 1 - axis))
        facing = sides[one][1 - axis], sides[other][1 - axis]
        lengths = sides[one][axis], sides[other][axis]
        gap = sign * along - sum(lengths) / 2
        widest = max(_WIDEST_GAP * block_width, max(lengths) / 2)
        is_abreast = 2 * abs(across) <= max(*facing, _MOST_STAGGER * sum(facing))
        if is_abreast and sign * along > 0 and abs(across) - sum(facing) / 2 < gap <= widest:
            pairs.append((gap, one, other))
    things, neighbours = set[int](), set[int]()
    for _, one, other in sorted(pairs):
        if one not in things and other not in neighbours:
            things.add(one)
            neighbours.add(other)
            yield one, other


def _apart(axis: int, sign: int, footprints: Sequence[Footprint], gap: float) -> list[Offset]:
    distance = sign * (sum(sides[axis] for sides in footprints) / 2 + gap)
    return [(0, distance) if axis else (distance, 0), (0, 0)]


def _side(name: str, opposite: str, axis: int, sign: int, *phrases: str) -> Position:
    find, arrange = partial(_next_to, axis, sign), partial(_apart, axis, sign)
    return Position(name, phrases, 1, find, arrange, (opposite, (1, 0)))


def _hand_side(side: str) -> Iterator[str]:
    for opening in ("", "to ", "on ", "at "):
        yield from (f"{opening}{side}{part} of" for part in ("", " side", " hand side"))
    yield f"{side} from"


LEFT_OF = _side("left-of", "right-of", 0, -1, *_hand_side("left"))
RIGHT_OF = _side("right-of", "left-of", 0, 1, *_hand_side("right"))
IN_FRONT_OF = _side("in-front-of", "behind", 1, -1, "infront of", "in front", "at front of")
BEHIND = _side("behind", "in-front-of", 1, 1, "in back of", "at back of")
SIDES = (LEFT_OF, RIGHT_OF, IN_FRONT_OF, BEHIND)

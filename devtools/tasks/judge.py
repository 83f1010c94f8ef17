"""A judge of what is physically possible, and an exhaustive search under it.

It states the manual's laws again, in whole centimetres and by brute force, and imports nothing of
the product.
"""

from collections import deque
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

Box = tuple[int, int, int]
Spot = tuple[str, ...]
"""`on` or `in`, and the supports in the order of their names."""
Action = tuple[str, Spot | bool]
"""An object with its new place, or with whether it becomes open."""
Skill = tuple[str, ...]
"""`lift` or `set`, a kind, `on` or `in`, and the supports' kinds. Or `open` or `shut`."""

ON_THE_TABLE: Spot = ("on", "table")


@dataclass(frozen=True)
class State:
    spots: tuple[tuple[str, Spot], ...]
    shut: frozenset[str]

    def where(self, name: str) -> Spot:
        return dict(self.spots).get(name, ON_THE_TABLE)

    def at(self, how: str, support: str) -> list[str]:
        return [name for name, spot in self.spots if spot[0] == how and support in spot[1:]]

    def after(self, action: Action) -> "State":
        name, change = action
        if isinstance(change, bool):
            return State(self.spots, self.shut - {name} if change else self.shut | {name})
        return State(tuple((n, change if n == name else s) for n, s in self.spots), self.shut)


@dataclass(frozen=True)
class Judge:
    kinds: Mapping[str, str]
    sizes_cm: Mapping[str, Box]
    can_shut: Collection[str]

    def allows(self, state: State, action: Action) -> bool:
        name, change = action
        if state.at("on", name) or not self._is_in_reach(state, name):
            return False
        if isinstance(change, bool):
            return name in self.can_shut and self.is_possible(state.after(action))
        for support in change[1:]:
            is_taken = set(state.at("on", support)) - {name}
            if is_taken and self.kinds.get(support, "surface") != "surface":
                return False
            if name in self._ground(state, support) or not self._is_in_reach(state, support):
                return False
        is_barred = change[0] == "in" and change[1] in state.shut
        return not is_barred and self.is_possible(state.after(action))

    def is_possible(self, state: State) -> bool:
        bridges = ((name, spot[1:]) for name, spot in state.spots if spot[2:])
        return all(self._holds_its_own(state, name) for name in self.kinds) and all(
            self._top_cm(state, one) == self._top_cm(state, other)
            and 2 * max(self.sizes_cm[name][:2])
            >= min(self.sizes_cm[one][:2]) + min(self.sizes_cm[other][:2])
            for name, (one, other) in bridges
        )

    def actions(self, state: State, skills: Collection[Skill]) -> Iterator[Action]:
        """All that are possible, and of a sort that was shown."""
        piers = [n for n, s in state.spots if self.kinds[n] == "block" and s[0] != "in"]
        spots = [ON_THE_TABLE, *product(("on", "in"), self.kinds)]
        spots += [("on", *pair) for pair in combinations(sorted(piers), 2)]
        for name, source in state.spots:
            actions: list[Action] = []
            if ("open" if name in state.shut else "shut",) in skills:
                actions.append((name, name in state.shut))
            if self._skill("lift", name, source) in skills:
                actions += [(name, s) for s in spots if self._skill("set", name, s) in skills]
            yield from (action for action in actions if self.allows(state, action))

    def can_reach(self, start: State, goal: Collection[Action], skills: Collection[Skill]) -> bool:
        waiting, seen = deque([start]), {start}
        while waiting:
            state = waiting.popleft()
            if meets(state, goal):
                return True
            new = {state.after(action) for action in self.actions(state, skills)} - seen
            seen |= new
            waiting += new
        return False

    def _skill(self, verb: str, name: str, spot: Spot) -> Skill:
        return verb, self.kinds[name], spot[0], *(self.kinds.get(s, s) for s in spot[1:])

    def _ground(self, state: State, name: str) -> list[str]:
        """It, and all that is under or around it."""
        if name not in self.kinds:
            return []
        return [name, *(n for below in state.where(name)[1:] for n in self._ground(state, below))]

    def _is_in_reach(self, state: State, name: str) -> bool:
        spots = map(state.where, self._ground(state, name))
        around = [spot[1] for spot in spots if spot[0] == "in"]
        return not any(box in state.shut or state.at("on", box) for box in around)

    def _holds_its_own(self, state: State, name: str) -> bool:
        width, depth, height = self.sizes_cm[name]
        tops = [self.sizes_cm[top] for top in state.at("on", name)]
        if self.kinds[name] == "surface":
            overhang = max((max(top[:2]) for top in tops), default=0)
            flat = tuple(sorted((*top[:2], 2) for top in tops))
            return _lowest_top(flat, (width + overhang, depth + overhang, 1)) is not None
        if self.kinds[name] == "block":
            return True
        filled = self._filled_cm(state, name)
        if filled is None or ((tops or name in state.shut) and filled >= height):
            return False
        return name in state.shut or not any(_slips_in(top, self.sizes_cm[name]) for top in tops)

    def _filled_cm(self, state: State, name: str) -> int | None:
        """How high its contents must reach. None if they do not go in."""
        own, boxes = self.sizes_cm[name], []
        for thing in state.at("in", name):
            if (box := self._hull_cm(state, thing)) is None:
                return None
            if not _slips_in(box, own):
                short, middle, long = sorted(box)
                box = short, middle, long
                if not _slips_in(box, own) or long >= 3 * own[2]:
                    return None
            boxes.append(box)
        return _lowest_top(tuple(sorted(boxes)), (own[0] - 1, own[1] - 1, own[2]))

    def _hull_cm(self, state: State, name: str) -> Box | None:
        short, long = sorted(self.sizes_cm[name][:2])
        filled = self._filled_cm(state, name)
        above = [self._hull_cm(state, top) for top in state.at("on", name)]
        if filled is None or None in above:
            return None
        top = next(filter(None, above), (0, 0, 0))
        return max(short, top[0]), max(long, top[1]), max(self.sizes_cm[name][2], filled) + top[2]

    def _top_cm(self, state: State, name: str) -> int:
        return self._foot_cm(state, name) + self.sizes_cm[name][2] if name in self.kinds else 0

    def _foot_cm(self, state: State, name: str) -> int:
        how, below, *_ = state.where(name)
        return self._foot_cm(state, below) if how == "in" else self._top_cm(state, below)


def meets(state: State, goal: Collection[Action]) -> bool:
    return all(state.after(wanted) == state for wanted in goal)


def _slips_in(thing: Box, container: Box) -> bool:
    return min(thing[:2]) < min(container[:2]) and max(thing[:2]) < max(container[:2])


@cache
def _lowest_top(boxes: tuple[Box, ...], room: Box) -> int | None:
    """Of all packings, or any that is under the rim.

    A packing can be pushed into a corner, where each box's offset is a sum of others' sides.
    """
    best: int | None = None
    good_enough = max([room[2] - 1, *(box[2] for box in boxes)])

    def offsets(index: int, axes: slice) -> list[int]:
        others = [[0, *list(box)[axes]] for number, box in enumerate(boxes) if number != index]
        return sorted({sum(sides) for sides in product(*others)})

    def place(index: int, taken: list[tuple[range, range, range]]) -> None:
        nonlocal best
        top = max((zs.stop for *_, zs in taken), default=0)
        if index == len(boxes):
            best = top
            return
        (long, short, tall), level = boxes[index], offsets(index, slice(2))
        seats = (z for z in offsets(index, slice(2, 3)) if z == 0 or 2 * z + tall < 2 * room[2])
        for z, (wide, deep), x, y in product(seats, {(long, short), (short, long)}, level, level):
            if best is not None and max(top, z + tall, good_enough) >= best:
                return
            own = range(x, x + wide), range(y, y + deep), range(z, z + tall)
            is_within = x + wide <= room[0] and y + deep <= room[1]
            if is_within and not any(all(map(_overlap, own, other)) for other in taken):
                place(index + 1, [*taken, own])

    place(0, [])
    return best


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop

"""Rearrange blocks without search: build the goal from the bottom, and park what is in the way.

This is Slaney and Thiébaux's GN2, with only the moves that the domain allows. Where the table or a
surface can be used for parking, no block moves more than twice.
"""

import math
from collections.abc import Collection, Iterator
from itertools import chain

from planner.blocks.moves import GroundMacro, MoveSet
from planner.blocks.task import BlocksTask
from planner.engines.process import Deadline
from world_model.ontology import TABLE
from world_model.scene import Move, Supports, towers_of


def misplaced(on: Supports, goal: Supports) -> Collection[str]:
    """The blocks that must move, lowest first."""
    wanted_on = {support: block for block, support in goal.items() if support in on}
    found: dict[str, None] = {}
    for block in chain(*towers_of(on)):
        support = on[block]
        is_in_the_way = wanted_on.get(support, block) != block
        if goal.get(block, support) != support or support in found or is_in_the_way:
            found[block] = None
    return found


def bottom_up(goal: Supports) -> list[str]:
    """The goal's blocks, each after the one that it is to stand on."""
    return [block for tower in towers_of(goal) for block in tower]


def rearrange(task: BlocksTask, move_set: MoveSet, deadline: Deadline) -> list[GroundMacro] | None:
    """A plan by GN2. None if that gets stuck, which does not prove that there is no plan."""
    table = _Table(task, move_set)
    while pending := misplaced(table.on, task.goal):
        deadline.check()
        if not table.advance(pending):
            return None
    return table.done


class _Table:
    def __init__(self, task: BlocksTask, move_set: MoveSet) -> None:
        self.on, self._goal, self._move_set = dict(task.on), task.goal, move_set
        self.done: list[GroundMacro] = []
        self._state = set(task.task.initial)
        self._roomy = task.grounds
        # Rules can make digging go round in circles. Without them it never takes this long.
        self._most_moves = (len(task.on) + 2) ** 2
        self._wanted = set(task.goal.values())
        self._above = {support: block for block, support in self.on.items() if support in self.on}
        self._has_room = any(
            move_set.least_cost(None, None, ground) + move_set.least_cost(None, ground, None)
            < math.inf
            for ground in self._roomy
        )

    def advance(self, pending: Collection[str]) -> bool:
        tops = [block for block in pending if block not in self._above]
        final = [(block, onto) for block in tops for onto in self._final_places(block, pending)]
        # Moving a tower's foot gives up a place, which may be needed if none can be made.
        return (
            any(self._move(b, onto) for b, onto in final if self._has_room or self.on[b] in self.on)
            or any(self._park(block) for block in self._deadlocked(tops, pending))
            or self._dig(self._next_to_dig_for(pending), pending)
        )

    def _final_places(self, block: str, pending: Collection[str]) -> list[str]:
        if block in self._goal:
            onto = self._goal[block]
            return [onto] if onto not in pending and onto not in self._above else []
        spare = [b for b in self._tops() if b not in pending and b not in self._wanted]
        by_cost = sorted(self._roomy, key=lambda onto: self._cost(block, onto))
        return [*by_cost, *spare]

    def _deadlocked(self, tops: list[str], pending: Collection[str]) -> Iterator[str]:
        """Blocks that any plan must park, and then those of a circle that wait for each other."""
        raised = [block for block in tops if self.on[block] in self.on]
        blockers = {block: self._blocker(block, pending) for block in tops}
        yield from (block for block in raised if self._buries_own_base(block))
        path: dict[str, None] = {}
        block = tops[0]
        while block in blockers and block not in path:
            path[block] = None
            block = blockers[block]
        circle = list(path)[list(path).index(block) :] if block in path else []
        yield from (block for block in circle if block in raised)

    def _buries_own_base(self, block: str) -> bool:
        return not set(_chain(block, self.on)).isdisjoint(
            base for base in _chain(block, self._goal) if base in self.on
        )

    def _blocker(self, block: str, pending: Collection[str]) -> str:
        """The clear block that must move before the lowest unmet part of `block`'s goal tower."""
        lowest = [block, *(base for base in _chain(block, self._goal) if base in pending)][-1]
        onto = self._goal.get(lowest)
        return self._top_of(onto if onto in self._above else lowest)

    def _park(self, block: str) -> bool:
        return any(self._move(block, place) for place in self._parking(block))

    def _parking(self, block: str) -> list[str]:
        """The places to park a block, cheapest first. The cost includes the move away again."""
        onward = self._goal.get(block)
        costs = {
            place: self._cost(block, place)
            + (
                self._move_set.cost(Move(block, place, onward))
                if onward not in (None, place)
                else 0
            )
            for place in self._roomy
        }
        return sorted((place for place in costs if costs[place] < math.inf), key=costs.__getitem__)

    def _next_to_dig_for(self, pending: Collection[str]) -> str:
        """A misplaced block whose destination is in position, and if possible no tower's foot."""
        ready = [block for block in pending if self._goal.get(block) not in pending]
        return min(ready, key=lambda block: self.on[block] not in self.on)

    def _dig(self, block: str, pending: Collection[str]) -> bool:
        """With no room to park, shift whatever covers `block` or its place onto other towers."""
        if block in self._goal:
            onto = self._goal[block]
        else:
            spare = (b for b in self.on if b not in pending and b not in self._wanted)
            free = [b for b in spare if self._above.get(b) in (None, *pending)]
            roomy = [place for place in self._roomy if self._cost(block, place) < math.inf]
            onto = next(iter([*roomy, *free]), TABLE)
        while covered := [name for name in (onto, block) if name in self._above]:
            top = self._top_of(covered[0])
            avoided = {top, self._top_of(block), self._top_of(onto)}
            others = (other for other in self._tops() if other not in avoided)
            if not (self._park(top) or any(self._move(top, other) for other in others)):
                return False
        return self.on[block] == onto or self._move(block, onto)

    def _move(self, block: str, onto: str) -> bool:
        source = self.on[block]
        if len(self.done) == self._most_moves:
            return False
        way = source != onto and self._move_set.perform(Move(block, source, onto), self._state)
        if not way:
            return False
        self.done.append(way)
        self._above.pop(source, None)
        self.on[block] = onto
        if onto in self.on:
            self._above[onto] = block
        return True

    def _cost(self, block: str, onto: str) -> float:
        move = Move(block, self.on[block], onto)
        return math.inf if move.source == onto else self._move_set.cost(move)

    def _tops(self) -> list[str]:
        return [block for block in self.on if block not in self._above]

    def _top_of(self, name: str) -> str:
        return [name, *_chain(name, self._above)][-1]


def _chain(name: str, links: Supports) -> Iterator[str]:
    while name in links:
        name = links[name]
        yield name

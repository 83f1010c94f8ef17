"""A* over whole moves, for tasks so small that starting Fast Downward would take longer."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count

from planner.blocks.bounds import least_cost
from planner.blocks.moves import MoveSet
from planner.blocks.task import BlocksTask
from planner.engines.process import Deadline
from world_model.scene import Move, Supports

_MOST_BOUNDS = {6: math.inf, 8: 5000, 12: 600}
"""The most states whose bound is computed, by the most blocks in the task. Unlike a time limit, a
count gives the same plan on a busy machine."""


@dataclass(frozen=True)
class MoveSearchResult:
    moves: tuple[Move, ...] | None
    """The moves of a cheaper plan than the known one, if one was found."""
    is_complete: bool
    """Whether no plan can be cheaper still."""


def cheaper_than(
    cost: float, task: BlocksTask, move_set: MoveSet, deadline: Deadline
) -> MoveSearchResult:
    """A* with a lazy heuristic: a state has its parent's bound until it is taken from the queue."""
    budget = next((most for blocks, most in _MOST_BOUNDS.items() if len(task.on) <= blocks), 0)
    blocks, cost_of, order = tuple(task.on), cache(move_set.cost), count()
    start = tuple(task.on.values())
    spent_on, bounds = {start: 0.0}, dict[tuple[str, ...], float]()
    waiting: list[tuple[float, float, int, float, tuple[str, ...], tuple[Move, ...]]]
    waiting = [(0, 0, next(order), 0, start, ())]
    while waiting:
        estimate, rank, _, spent, state, moves = heapq.heappop(waiting)
        if spent > spent_on[state]:
            continue
        on = dict(zip(blocks, state, strict=True))
        if all(on[block] == support for block, support in task.goal.items()):
            return MoveSearchResult(moves, is_complete=True)
        if state not in bounds:
            if len(bounds) >= budget or deadline.left_s <= 0:
                return MoveSearchResult(None, is_complete=False)
            bounds[state] = least_cost(on, task.goal, move_set)
        if (bound := spent + bounds[state]) > estimate:
            if bound < cost:
                heapq.heappush(waiting, (bound, rank, next(order), spent, state, moves))
            continue
        for move in _moves(on, task):
            after = tuple(move.onto if block == move.block else on[block] for block in blocks)
            if (total := spent + cost_of(move)) < min(spent_on.get(after, cost), cost):
                spent_on[after] = total
                # Of equal estimates, the deepest goes first, and then a move that the goal wants.
                rank = -2 * len(moves) - 2 - (task.goal.get(move.block) == move.onto)
                entry = max(estimate, total), rank, next(order), total, after, (*moves, move)
                heapq.heappush(waiting, entry)
    return MoveSearchResult(None, is_complete=True)


def _moves(on: Supports, task: BlocksTask) -> Iterator[Move]:
    covered = set(on.values())
    tops = [block for block in on if block not in covered]
    for block in tops:
        for onto in (*task.grounds, *tops):
            if onto not in (block, on[block]):
                yield Move(block, on[block], onto)

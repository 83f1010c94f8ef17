"""Drop a plan's needless moves: a last move that no goal asks for, or a stop on a block's way."""

from collections.abc import Iterator, Sequence

from planner.blocks.moves import GroundMacro, MoveSet
from planner.blocks.task import BlocksTask
from planner.engines.process import Deadline
from world_model.logic import all_hold
from world_model.scene import Move

_MOST_MOVES = 1000


def performed(
    moves: Sequence[Move], task: BlocksTask, move_set: MoveSet
) -> list[GroundMacro] | None:
    """The macros for these moves. None unless each is applicable and they reach the goal."""
    state, ways = set(task.task.initial), []
    for move in moves:
        if (way := move_set.perform(move, state)) is None:
            return None
        ways.append(way)
    return ways if all_hold(task.task.goal, state) else None


def shortened(
    ways: list[GroundMacro], task: BlocksTask, move_set: MoveSet, deadline: Deadline
) -> list[GroundMacro]:
    index = len(ways) - 1 if len(ways) <= _MOST_MOVES else -1
    while index >= 0 and deadline.left_s > 0:
        cost = sum(way.cost for way in ways)
        tried = (performed(m, task, move_set) for m in _shortcuts(ways, index, task))
        cheaper = (t for t in tried if t is not None and sum(way.cost for way in t) < cost)
        ways = next(cheaper, ways)
        index = min(index, len(ways)) - 1
    return ways


def _shortcuts(ways: Sequence[GroundMacro], index: int, task: BlocksTask) -> Iterator[list[Move]]:
    """The plans without one move, where no move in between touches the place used instead."""
    moves = [way.move for way in ways]
    first = moves[index]
    later = next((n for n in range(index + 1, len(moves)) if moves[n].block == first.block), None)
    before, between = moves[:index], moves[index + 1 : later]
    touched = {name for move in between for name in (move.block, move.source, move.onto)}
    touched &= task.on.keys()
    if later is None:
        if first.source not in touched and first.block not in task.goal:
            yield before + between
        return
    onto, after = moves[later].onto, moves[later + 1 :]
    direct = [Move(first.block, first.source, onto)] if first.source != onto else []
    if first.source not in touched:
        yield before + between + direct + after
    if onto not in touched:
        yield before + direct + between + after

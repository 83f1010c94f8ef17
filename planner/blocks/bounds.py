"""A lower bound on a plan's cost, and a test for unsolvable tasks. Neither needs a search."""

import math
from collections.abc import Collection, Mapping

from planner.blocks.moves import MoveSet
from planner.blocks.task import BlocksTask
from planner.blocks.towers import bottom_up, misplaced
from world_model.scene import Supports, towers_of

_MOST_DEADLOCKED = 12
"""With more deadlocked blocks, the bound counts only those that wait for themselves."""


def is_unsolvable(task: BlocksTask, move_set: MoveSet) -> bool:
    """Whether a block that must move has no macro to lift it or to place it."""
    if not move_set.is_exhaustive:
        return False
    on, goal = task.on, task.goal
    for block in misplaced(on, goal):
        if not move_set.allows(block, on[block], places=False):
            return True
        if block in goal and not move_set.allows(block, goal[block], places=True):
            return True
    # Some block must end lowest, and if none can be set down it is one that is lowest now.
    feet = [block for block, support in on.items() if support not in on]
    must_set_down = bool(feet) and all(goal.get(foot) in on for foot in feet)
    return must_set_down and all(
        move_set.least_cost(None, None, ground) == math.inf for ground in task.grounds
    )


def least_cost(on: Supports, goal: Supports, move_set: MoveSet) -> float:
    """An admissible bound: each misplaced block moves, and one in each deadlock moves twice."""
    if not move_set.is_exhaustive:
        return 0
    total, least, extras = 0.0, move_set.least_cost, {}
    for block in misplaced(on, goal):
        source, onto = on[block], goal.get(block)
        twice = least(block, source, None) + least(block, None, onto)
        once = min(math.inf if source == onto else least(block, source, onto), twice)
        total += once
        if once < twice:
            extras[block] = twice - once
    return total + _cheapest_cut(_waits(on, goal, set(extras)), extras)


def _waits(on: Supports, goal: Supports, blocks: Collection[str]) -> dict[str, set[str]]:
    """For each block, those that must leave before it can make its last move."""
    covering: dict[str, set[str]] = {}
    for tower in towers_of(on):
        for level, block in enumerate(tower):
            covering[block] = {above for above in tower[level + 1 :] if above in blocks}
    over_its_base: dict[str, set[str]] = {}
    for block in bottom_up(goal):
        base = goal[block]
        over_its_base[block] = over_its_base.get(base, set()) | covering.get(base, set())
    return {block: covering[block] | over_its_base.get(block, set()) for block in blocks}


def _cheapest_cut(waits: Mapping[str, set[str]], extras: Mapping[str, float]) -> float:
    """The cost of a minimum feedback vertex set: the blocks to park so that no deadlock is left."""
    left = {block for block, others in waits.items() if block not in others}
    total = sum(extras[block] for block in waits.keys() - left)
    while free := {block for block in left if left.isdisjoint(waits[block])}:
        left -= free
    if not left or len(left) > _MOST_DEADLOCKED:
        return total
    path, block = [], min(left)
    while block not in path:
        path.append(block)
        block = min(waits[block] & left, key=lambda other: (other not in path, other))
    return total + min(
        extras[stopping] + _cheapest_cut({b: waits[b] for b in left - {stopping}}, extras)
        for stopping in path[path.index(block) :]
    )

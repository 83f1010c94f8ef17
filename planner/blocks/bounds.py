"""What is proven without search: a cost that no plan is below, and moves that none can make."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from planner.blocks.moves import MoveSet
from planner.blocks.task import BlocksTask
from planner.blocks.towers import bottom_up, misplaced
from world_model.logic import Literal
from world_model.scene import Supports, towers_of

_MOST_DEADLOCKED = 12
"""Among more, only the blocks that wait for themselves are counted, which is quick."""


@dataclass(frozen=True)
class Obstacle:
    goal_block: str
    """Whose goal cannot be reached."""
    block: str
    """The one that cannot make its move."""
    support: str | None
    """What it cannot be put on or taken off. None: no block is left to stand lowest."""
    places: bool
    missing_facts: tuple[Literal, ...] = ()
    """If there are none, the domain lacks the move altogether."""


def obstacles(task: BlocksTask, move_set: MoveSet) -> Iterator[Obstacle]:
    if not move_set.is_exhaustive:
        return
    on, goal = task.on, task.goal
    for block, goal_block in misplaced(on, goal).items():
        for support, places in ((on[block], False), (goal.get(block), True)):
            lacking = [] if support is None else move_set.lacks(block, support, places=places)
            if lacking != []:
                yield Obstacle(goal_block, block, support, places, tuple(lacking or ()))

    # Some block must end lowest, and if none can be set down it is one that is lowest now.
    feet = [block for block, support in on.items() if support not in on]
    if all(goal.get(foot) in on for foot in feet) and all(
        move_set.least_cost(None, None, ground) == math.inf for ground in task.grounds
    ):
        yield from (Obstacle(foot, foot, None, places=True) for foot in feet[-1:])


def least_cost(on: Supports, goal: Supports, move_set: MoveSet) -> float:
    """Each misplaced block must move, and of each deadlock one must make a stop on its way."""
    if not move_set.is_exhaustive:
        return 0
    total, least, extras = 0.0, move_set.least_cost, {}
    for block in (pending := misplaced(on, goal)):
        source, onto = on[block], goal.get(block)
        twice = least(block, source, None) + least(block, None, onto)
        once = min(math.inf if source == onto else least(block, source, onto), twice)
        total += once
        if once < twice:
            extras[block] = twice - once
    return total + _cheapest_cut(_waits(on, goal, pending.keys() & extras.keys()), extras)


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
    """The least extra cost of stops that leave no circle of waiting: a feedback vertex set."""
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

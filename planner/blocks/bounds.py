"""What is proven without search: a cost that no plan is below, and moves that none can make."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from planner.blocks.fence import BlocksTask
from planner.blocks.moves import MoveSet
from planner.blocks.towers import misplaced
from world_model.logic import Literal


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


def least_cost(task: BlocksTask, move_set: MoveSet) -> float:
    """Each misplaced block must move, directly or by way of a stop."""
    if not move_set.is_exhaustive:
        return 0
    total, least = 0.0, move_set.least_cost
    for block in misplaced(task.on, task.goal):
        source, onto = task.on[block], task.goal.get(block)
        direct = math.inf if source == onto else least(block, source, onto)
        total += min(direct, least(block, source, None) + least(block, None, onto))
    return total

"""Proofs, without search, that a goal is out of reach: a move that it needs cannot be made."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from planner.blocks.moves import MoveSet
from planner.blocks.towers import misplaced
from planner.problem import Task
from world_model.abilities import Ability
from world_model.logic import Literal
from world_model.ontology import TABLE, Kind


@dataclass(frozen=True)
class Obstacle:
    goal_block: str
    """Whose goal cannot be reached."""
    block: str
    """The one that cannot make its move."""
    support: str | None
    """What it cannot be put on or taken off. None: no block is left to stand lowest."""
    ability: Ability
    missing_facts: tuple[Literal, ...] = ()
    """If there are none, the domain lacks the ability altogether."""


def obstacles(task: Task, move_set: MoveSet) -> Iterator[Obstacle]:
    if not move_set.is_exhaustive:
        return
    on, goal = task.scene.on, task.goal
    for block, goal_block in misplaced(on, goal).items():
        for support, places in ((on[block], False), (goal.get(block), True)):
            if (
                support is not None
                and (lacking := move_set.lacks(block, support, places=places)) != []
            ):
                ability = Ability(places, move_set.kinds[support])
                yield Obstacle(goal_block, block, support, ability, tuple(lacking or ()))

    # Some block must end lowest, and if none can be set down it is one that is lowest now.
    feet = [block for block, support in on.items() if support not in on]
    kinds = {move_set.kinds[place] for place in (TABLE, *task.scene.surfaces)}
    if all(goal.get(foot) in on for foot in feet) and all(
        move_set.least_cost(None, kind) == math.inf for kind in kinds
    ):
        yield from (Obstacle(f, f, None, Ability(True, Kind.SUPPORT)) for f in feet[-1:])

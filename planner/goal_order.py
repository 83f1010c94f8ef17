"""Which blocks must move, for the sake of which goal, and in what order the goals can be met."""

from world_model.scene import Scene, Supports


def misplaced(on: Supports, goal: Supports) -> dict[str, str]:
    """Each block that must move, lowest first, with the block whose goal demands it."""
    wanted_by = {support: block for block, support in goal.items() if support in on}
    reasons: dict[str, str] = {}
    for tower in Scene(on).towers():
        for block in tower:
            support = on[block]
            if goal.get(block, support) != support:
                reasons[block] = block
            elif support in reasons:
                reasons[block] = reasons[support]
            elif wanted_by.get(support, block) != block:
                reasons[block] = wanted_by[support]
    return reasons


def bottom_up(goal: Supports) -> list[str]:
    """The goal's blocks, each after the one that it is to stand on."""
    return [block for tower in Scene(goal).towers() for block in tower]

"""Solve a rearrangement without Fast Downward, or prove that it has no plan."""

from dataclasses import replace

from planner.blocks.bounds import is_unsolvable, least_cost
from planner.blocks.cheapest import cheaper_than
from planner.blocks.moves import GroundMacro, MoveSet
from planner.blocks.shortening import performed, shortened
from planner.blocks.task import BlocksTask, as_blocks_task, is_plain
from planner.blocks.towers import rearrange
from planner.engines.process import Deadline
from planner.solver import Query, SearchResult, Status
from world_model.scene import Move
from world_model.transitions import transitions_in
from world_model.validation import InvalidPlanError, replay


class BlocksSolver:
    """Passes on any task that is no `BlocksTask`, or that it cannot settle."""

    def solve(
        self, query: Query, known: SearchResult | None, deadline: Deadline
    ) -> SearchResult | None:
        if (task := as_blocks_task(query)) is None:
            return None
        move_set = MoveSet(query.domain, task)
        if is_unsolvable(task, move_set):
            return SearchResult(Status.UNSOLVABLE)
        ways = rearrange(task, move_set, deadline)
        found = None if ways is None else _result(ways, query, task, move_set, deadline)
        if found is None or found.optimal or not (move_set.is_exhaustive and is_plain(query)):
            return found
        searched = cheaper_than(found.cost or 0, task, move_set, deadline)
        if searched.moves is None:
            return replace(found, optimal=searched.is_complete, is_searched=True)
        # The search knows places only, so a domain that asks for more may refuse its plan.
        ways = performed(searched.moves, task, move_set)
        better = None if ways is None else _result(ways, query, task, move_set, deadline)
        return replace(better, optimal=True) if better else found


def without_needless_moves(found: SearchResult, query: Query, deadline: Deadline) -> SearchResult:
    """A searched plan, shortened if the task is a `BlocksTask`."""
    task = as_blocks_task(query)
    if found.status != Status.SOLVED or task is None:
        return found
    move_set = MoveSet(query.domain, task)
    if not move_set.is_exhaustive:
        return found
    steps = replay(query.domain, query.task.problem(), found.calls)
    moves = [
        Move(m.block, m.source, m.onto)
        for m in transitions_in(query.task.scene, steps)
        if isinstance(m, Move) and m.source != m.onto
    ]
    ways = performed(moves, task, move_set)
    return (ways is not None and _result(ways, query, task, move_set, deadline)) or found


def _result(
    ways: list[GroundMacro], query: Query, task: BlocksTask, move_set: MoveSet, deadline: Deadline
) -> SearchResult | None:
    ways = shortened(ways, task, move_set, deadline)
    calls, cost = tuple(call for way in ways for call in way.calls), sum(way.cost for way in ways)
    if not move_set.is_exhaustive or len(query.task.goal) > len(task.goal):
        try:
            replay(query.domain, query.task.problem(), calls)
        except InvalidPlanError:
            return None
    is_least = cost <= least_cost(task.on, task.goal, move_set)
    return SearchResult(Status.SOLVED, calls, cost, is_least, is_shortened=True)

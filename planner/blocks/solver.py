"""Whether a task has a plan: by a proof or by rearranging if they can tell, else by search."""

import math
from contextlib import suppress
from pathlib import Path

from planner.blocks.bounds import obstacles
from planner.blocks.moves import MoveSet, Way
from planner.blocks.shortening import performed, shortened
from planner.blocks.towers import misplaced, rearrange
from planner.engines.fast_downward import FastDownward, fast_downward
from planner.engines.process import Deadline, OutOfTimeError
from planner.lint.files import PddlFile, PddlTask
from planner.problem import Task
from planner.solver import SearchResult, Status
from world_model.logic import Domain
from world_model.pddl.writer import domain_pddl, problem_pddl
from world_model.validation import InvalidPlanError, moves_in, replay


def without_search(domain: Domain, task: Task, deadline: Deadline) -> SearchResult | None:
    move_set = MoveSet(domain, task)
    if any(obstacles(task, move_set)):
        return SearchResult(Status.UNSOLVABLE)
    ways = rearrange(task, move_set, deadline)
    return None if ways is None else _result(ways, domain, task, move_set, deadline)


def by_search(
    planner: FastDownward, domain: Domain, task: Task, deadline: Deadline
) -> SearchResult:
    """Any plan, without its needless moves."""
    found, problem, move_set = planner.any_plan(), task.problem(), MoveSet(domain, task)
    if found.status == Status.SOLVED and move_set.is_exhaustive:
        moves = moves_in(problem, replay(domain, problem, found.calls))
        ways = performed([move for move in moves if move.source != move.onto], task, move_set)
        return (ways is not None and _result(ways, domain, task, move_set, deadline)) or found
    return found


def status_of(domain: Domain, task: Task, seconds: float) -> Status:
    deadline = Deadline(seconds)
    with suppress(OutOfTimeError):
        if known := without_search(domain, task, deadline):
            return known.status
        texts = domain_pddl(domain), problem_pddl(domain, task.problem())
        files = (PddlFile(Path("an imagined task"), text) for text in texts)
        with fast_downward(PddlTask(*files), deadline) as planner:
            return planner.any_plan().status
    return Status.TIMEOUT


def _result(
    ways: list[Way], domain: Domain, task: Task, move_set: MoveSet, deadline: Deadline
) -> SearchResult | None:
    ways = shortened(ways, task, move_set, deadline)
    calls, cost = tuple(call for way in ways for call in way.calls), sum(way.cost for way in ways)
    if not move_set.is_exhaustive:
        try:
            replay(domain, task.problem(), calls)
        except InvalidPlanError:
            return None
    return SearchResult(Status.SOLVED, calls, cost, cost <= _least_cost(task, move_set))


def _least_cost(task: Task, move_set: MoveSet) -> float:
    """A bound below any plan's cost: each misplaced block moves, directly or by way of a stop."""
    if not move_set.is_exhaustive:
        return 0
    total, least = 0.0, move_set.least_cost
    for block in misplaced(task.scene.on, task.goal):
        source, onto = task.scene.on[block], task.goal.get(block)
        kinds = move_set.kinds[source], move_set.kinds[onto] if onto else None
        direct = math.inf if source == onto else least(*kinds)
        total += min(direct, least(kinds[0], None) + least(None, kinds[1]))
    return total

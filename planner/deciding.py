"""Whether a task has a plan: by a proof or by rearranging if they can tell, else by search."""

import math
from contextlib import suppress
from pathlib import Path

from planner.child_process import Deadline, OutOfTimeError
from planner.fast_downward import FastDownward, fast_downward
from planner.goal_order import misplaced
from planner.obstacles import obstacles
from planner.pddl_files import PddlFile, PddlTask
from planner.rearranging import rearrange
from planner.repertoire import Repertoire, Way
from planner.search_result import SearchResult, Status
from planner.shortening import performed, shortened
from planner.task import Task
from world_model.operators import Domain
from world_model.pddl_writer import domain_pddl, problem_pddl
from world_model.replay import InvalidPlanError, moves_in, replay


def without_search(domain: Domain, task: Task, deadline: Deadline) -> SearchResult | None:
    repertoire = Repertoire(domain, task)
    if any(obstacles(task, repertoire)):
        return SearchResult(Status.UNSOLVABLE)
    ways = rearrange(task, repertoire, deadline)
    return None if ways is None else _result(ways, domain, task, repertoire, deadline)


def by_search(
    planner: FastDownward, domain: Domain, task: Task, deadline: Deadline
) -> SearchResult:
    """Any plan, without its needless moves."""
    found, problem, repertoire = planner.any_plan(), task.problem(), Repertoire(domain, task)
    if found.status == Status.SOLVED and repertoire.is_exhaustive:
        moves = moves_in(problem, replay(domain, problem, found.calls))
        ways = performed([move for move in moves if move.source != move.onto], task, repertoire)
        return (ways is not None and _result(ways, domain, task, repertoire, deadline)) or found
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
    ways: list[Way], domain: Domain, task: Task, repertoire: Repertoire, deadline: Deadline
) -> SearchResult | None:
    ways = shortened(ways, task, repertoire, deadline)
    calls, cost = tuple(call for way in ways for call in way.calls), sum(way.cost for way in ways)
    if not repertoire.is_exhaustive:
        try:
            replay(domain, task.problem(), calls)
        except InvalidPlanError:
            return None
    return SearchResult(Status.SOLVED, calls, cost, cost <= _least_cost(task, repertoire))


def _least_cost(task: Task, repertoire: Repertoire) -> float:
    """A bound below any plan's cost: each misplaced block moves, directly or by way of a stop."""
    if not repertoire.is_exhaustive:
        return 0
    total, least = 0.0, repertoire.least_cost
    for block in misplaced(task.scene.on, task.goal):
        source, onto = task.scene.on[block], task.goal.get(block)
        kinds = repertoire.kinds[source], repertoire.kinds[onto] if onto else None
        direct = math.inf if source == onto else least(*kinds)
        total += min(direct, least(kinds[0], None) + least(None, kinds[1]))
    return total

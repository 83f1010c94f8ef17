"""Solve any classical PDDL task, from anywhere."""

from itertools import islice
from pathlib import Path

from planner.child_process import Deadline, OutOfTimeError, PlannerError
from planner.complaints import plain_faults
from planner.doubts import doubts
from planner.engines import ask_engine
from planner.fast_downward import fast_downward
from planner.misreadings import misreadings
from planner.options import Options
from planner.pddl_files import PddlFile, PddlTask
from planner.search_result import SearchResult, Status
from world_model.expressions import plain_text

_PROOF_CPU_S = 2.0
_MOST_WARNINGS = 5


def read_task(domain: Path, problem: Path) -> PddlTask:
    # Comments may be in any encoding, since they are dropped.
    return PddlTask(*(PddlFile(path, plain_text(path, "replace")) for path in (domain, problem)))


def warnings(task: PddlTask) -> list[str]:
    """The first few, since one mistake tends to cause many."""
    return list(islice(doubts(task), _MOST_WARNINGS))


def solve(task: PddlTask, options: Options) -> SearchResult:
    """The cheapest plan if that is asked for or quick to prove, and otherwise any."""
    deadline, engine, optimal = Deadline(options.timeout_s), options.engine, options.optimal
    if fault := next(misreadings(task), None):
        raise next(plain_faults(task), fault)
    try:
        if engine is None:
            result = _search(task, optimal, deadline)
        elif (answer := ask_engine(engine, task, optimal, deadline)) is None:
            raise PlannerError(f"{engine} gave up, so there may or may not be a plan.")
        else:
            result = answer
    except OutOfTimeError:
        return SearchResult(Status.TIMEOUT)
    if result.status == Status.UNSOLVABLE and (fault := next(plain_faults(task), None)):
        raise fault
    return result


def _search(task: PddlTask, optimal: bool, deadline: Deadline) -> SearchResult:
    with fast_downward(task, deadline) as planner:
        if optimal:
            return planner.cheapest_plan()
        found = planner.any_plan()
        return planner.improved(found, _PROOF_CPU_S) if found.status == Status.SOLVED else found

"""Solve any classical PDDL task, from anywhere."""

import re
from pathlib import Path

from planner.child_process import Deadline, OutOfTimeError, PlannerError
from planner.complaints import PddlFile, PddlTask, plain_faults
from planner.engines import ask_engine
from planner.fast_downward import SearchResult, Status, fast_downward
from planner.options import Options
from world_model.expressions import plain_text

_PROOF_CPU_S = 2.0


def read_task(domain: Path, problem: Path) -> PddlTask:
    # Comments may be in any encoding, since they are dropped.
    return PddlTask(*(PddlFile(path, plain_text(path, "replace")) for path in (domain, problem)))


def warnings(task: PddlTask) -> list[str]:
    has_costs = re.search(r"\(\s*increase\s*\(\s*total-cost", task.domain.text)
    if has_costs and not re.search(r"\(\s*:metric", task.problem.text):
        return [
            f"Action costs are ignored, since {task.problem.path} has no "
            "`(:metric minimize (total-cost))`. Each step counts as 1."
        ]
    return []


def solve(task: PddlTask, options: Options) -> SearchResult:
    """The cheapest plan if that is asked for or quick to prove, and otherwise any."""
    deadline, engine, optimal = Deadline(options.timeout_s), options.engine, options.optimal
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

"""Solve any classical PDDL task, from anywhere."""

from itertools import islice
from pathlib import Path

from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.engines.unified_planning import ask_engine
from planner.lint.files import PddlFile, PddlTask
from planner.lint.harmless import without_the_harmless
from planner.lint.likely_mistakes import likely_mistakes
from planner.lint.syntax import syntax_errors
from planner.lint.unsupported import unsupported_uses
from planner.solver import Options, SearchResult, Status
from world_model.pddl.sexpr import plain_text

_PROOF_CPU_S = 2.0
_MOST_WARNINGS = 5


def read_task(domain: Path, problem: Path) -> tuple[PddlTask, list[str]]:
    """With a warning for each thing that was taken out of it, since it changes nothing."""
    # Comments may be in any encoding, since they are dropped.
    files = (PddlFile(path, plain_text(path, "replace")) for path in (domain, problem))
    return without_the_harmless(PddlTask(*files))


def warnings(task: PddlTask) -> list[str]:
    """The first few, since one mistake tends to cause many."""
    return list(islice(likely_mistakes(task), _MOST_WARNINGS))


def solve(task: PddlTask, options: Options) -> SearchResult:
    """The cheapest plan if that is asked for or quick to prove, and otherwise any."""
    deadline, engine, optimal = Deadline(options.timeout_s), options.engine, options.optimal
    if fault := next(unsupported_uses(task), None):
        raise next(syntax_errors(task), fault)
    try:
        if engine is None:
            result = _search(task, optimal, deadline)
        elif (answer := ask_engine(engine, task, optimal, deadline)) is None:
            raise PlannerError(f"{engine} gave up, so there may or may not be a plan.")
        else:
            result = answer
    except OutOfTimeError:
        return SearchResult(Status.TIMEOUT)
    if result.status == Status.UNSOLVABLE and (fault := next(syntax_errors(task), None)):
        raise fault
    return result


def _search(task: PddlTask, optimal: bool, deadline: Deadline) -> SearchResult:
    with fast_downward(task, deadline) as planner:
        if optimal:
            return planner.cheapest_plan()
        found = planner.any_plan()
        return planner.improved(found, _PROOF_CPU_S) if found.status == Status.SOLVED else found

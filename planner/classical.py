"""Solve any classical PDDL task, from anywhere."""

from dataclasses import dataclass
from pathlib import Path

from planner.engines.fast_downward import fast_downward
from planner.engines.files import PddlFile, PddlTask
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.engines.unified_planning import ask_engine
from planner.solver import Options, SearchResult, Status
from world_model.errors import InputError
from world_model.logic import EQUALS
from world_model.pddl.classical import check_domain, costs_of, read_problem
from world_model.pddl.declarations import Declarations, Definition
from world_model.pddl.findings import Findings
from world_model.pddl.sexpr import plain_text

_PROOF_CPU_S = 2.0
_MOST_WARNINGS = 5


@dataclass(frozen=True)
class ClassicalTask:
    domain: Declarations
    problem: Definition
    files: PddlTask
    """The files without the harmless parts that engines refuse."""
    warnings: list[str]
    """Only the first few warnings, since one mistake tends to cause many."""


def read_task(domain_path: Path, problem_path: Path) -> ClassicalTask:
    findings = Findings()
    with findings.of(domain_path):
        check_domain(domain := Declarations(plain_text(domain_path), findings))
    with findings.of(problem_path):
        problem = read_problem(plain_text(problem_path), domain)
    costs = [cost[2] for action in domain.actions for cost in costs_of(action.source)]
    facts = problem.sections(":init")[0].parts
    valued = {function.head for fact in facts if fact.head == EQUALS for function in fact.parts}
    with findings.of(domain_path):
        for cost in costs if problem.sections(":metric") else ():
            name = cost if isinstance(cost, str) else cost.head
            if not name.isdigit() and name not in valued:
                cause = "this action can never be taken, since the problem gives its cost no value."
                findings.doubt(cost.line, f"{cause} Add `(= ({name} ...) NUMBER)` to `:init`.")
    warnings = [str(error) for error in (*findings.mistakes, *findings.doubts)[:_MOST_WARNINGS]]
    if costs and not problem.sections(":metric"):
        warnings.append(
            f"Action costs are ignored, since {problem_path} has no "
            "`(:metric minimize (total-cost))`. Each step counts as 1."
        )
    files = PddlFile(domain_path, str(domain.whole)), PddlFile(problem_path, str(problem.whole))
    return ClassicalTask(domain, problem, PddlTask(*files), warnings)


def solve(task: ClassicalTask, options: Options) -> SearchResult:
    """The cheapest plan if that is asked for or quick to prove, and otherwise any."""
    deadline, engine, optimal = Deadline(options.timeout_s), options.engine, options.optimal
    mistakes = task.domain.findings.mistakes
    try:
        if engine is None:
            result = _search(task.files, optimal, deadline)
        elif (answer := ask_engine(engine, task.files, optimal, deadline)) is None:
            raise PlannerError(f"{engine} gave up, so there may or may not be a plan.")
        else:
            result = answer
    except OutOfTimeError:
        return SearchResult(Status.TIMEOUT)
    except InputError as refusal:
        raise next(iter(mistakes), refusal) from None
    if result.status == Status.UNSOLVABLE and mistakes:
        raise mistakes[0]
    return result


def _search(task: PddlTask, optimal: bool, deadline: Deadline) -> SearchResult:
    with fast_downward(task, deadline) as planner:
        if optimal:
            return planner.cheapest_plan()
        found = planner.any_plan()
        return planner.improved(found, _PROOF_CPU_S) if found.status == Status.SOLVED else found

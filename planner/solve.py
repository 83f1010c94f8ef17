"""Plan for a task, and replay the plan against the domain before anyone sees it."""

from dataclasses import dataclass

from planner.advice import Imagine, advise
from planner.blocks.diagnosis import explain
from planner.blocks.solver import by_search, without_search
from planner.blocks.towers import misplaced
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.engines.unified_planning import ask_engine
from planner.lint.files import PddlTask
from planner.problem import Task
from planner.solver import Options, SearchResult, Status
from world_model.logic import Domain, Step
from world_model.scene import Move
from world_model.validation import moves_in, replay

# CPU seconds for A*, by the most blocks. CPU time gives the same answer on a busy machine.
_PROOF_CPU_S = {6: 60.0, 8: 5.0, 12: 1.0}


@dataclass(frozen=True)
class Plan:
    status: Status
    task: Task
    steps: tuple[Step, ...] = ()
    moves: tuple[Move, ...] = ()
    optimal: bool = False
    """True only when it is proven that no plan is cheaper."""
    explanation: str | None = None
    demonstrate: tuple[Move, ...] = ()

    @property
    def cost(self) -> int | None:
        return sum(step.cost for step in self.steps) if self.status == Status.SOLVED else None


def find_plan(
    domain: Domain,
    task: Task,
    pddl: PddlTask,
    imagine: Imagine,
    options: Options,
    *,
    is_edited: bool = False,
) -> Plan:
    """The cheapest plan if that is asked for or quick to prove. `pddl` is the same task as text."""
    try:
        result = _search(domain, task, pddl, options, Deadline(options.timeout_s))
    except OutOfTimeError:
        return Plan(Status.TIMEOUT, task, explanation=options.timeout_text())
    if result.status == Status.UNSOLVABLE:
        advice = advise(task, imagine)
        explanation = explain(domain, task, advice, is_edited=is_edited)
        to_show = advice.moves if advice else ()
        return Plan(result.status, task, explanation=explanation, demonstrate=to_show)
    problem = task.problem()
    steps = replay(domain, problem, result.calls)
    return Plan(result.status, task, steps, moves_in(problem, steps), result.optimal)


def _search(
    domain: Domain, task: Task, pddl: PddlTask, options: Options, deadline: Deadline
) -> SearchResult:
    if options.engine is not None:
        if answer := ask_engine(options.engine, pddl, options.optimal, deadline):
            return answer
        own = _search(domain, task, pddl, Options(), deadline)
        if own.status == Status.SOLVED:
            raise PlannerError(
                f"{options.engine} gave up, but there is a plan. Leave out --engine."
            )
        return own
    if not misplaced(task.scene.on, task.goal):
        return SearchResult(Status.SOLVED, (), 0, optimal=True)

    with fast_downward(pddl, deadline) as planner:
        known = without_search(domain, task, deadline)
        if known is None and options.optimal:
            return planner.cheapest_plan()
        known = known or by_search(planner, domain, task, deadline)
        if known.status != Status.SOLVED or known.optimal:
            return known
        if options.optimal:
            return planner.cheapest_plan(known)
        cpu_s = next((s for most, s in _PROOF_CPU_S.items() if len(task.scene.on) <= most), None)
        return planner.improved(known, cpu_s) if cpu_s else known

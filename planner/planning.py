"""Search for a plan, and replay it against the domain before anyone sees it."""

import time
from dataclasses import dataclass
from pathlib import Path

from planner.fast_downward import Search, SearchResult, Status, search
from planner.obstacles import explain_unsolvable
from planner.task import Task
from world_model.operators import Domain, Step
from world_model.replay import moves_in, replay
from world_model.scene import Move

# A* is quick up to here and can take minutes a few blocks later.
_MOST_BLOCKS_TO_PROVE = 8
_PROOF_ATTEMPT_S = 10.0


@dataclass(frozen=True)
class TaskFiles:
    """A domain and a problem on disk, in which a plan's steps are valid."""

    domain: Path
    problem: Path


@dataclass(frozen=True)
class Plan:
    status: Status
    task: Task
    files: TaskFiles
    steps: tuple[Step, ...] = ()
    moves: tuple[Move, ...] = ()
    optimal: bool = False
    """True only when the search proved that no plan is cheaper."""
    explanation: str | None = None

    @property
    def cost(self) -> int | None:
        return sum(step.cost for step in self.steps) if self.status == Status.SOLVED else None


def find_plan(
    domain: Domain, task: Task, files: TaskFiles, *, optimal: bool, timeout_s: float
) -> Plan:
    """Plan for `task`, whose PDDL is in `files`: cheapest if asked or if that is quick to prove."""
    deadline_s = time.monotonic() + timeout_s
    result, method = SearchResult(Status.TIMEOUT), Search.OPTIMAL
    if optimal or len(task.scene.on) <= _MOST_BLOCKS_TO_PROVE:
        allowed_s = timeout_s if optimal else min(_PROOF_ATTEMPT_S, timeout_s / 2)
        result = search(files.domain, files.problem, method, allowed_s)
    if result.status == Status.TIMEOUT and not optimal:
        method = Search.QUICK
        result = search(files.domain, files.problem, method, deadline_s - time.monotonic())

    if result.status == Status.TIMEOUT:
        advice = "Raise --timeout" + (", or leave out --optimal." if optimal else ".")
        explanation = f"No plan was found in {timeout_s:g} s; there may be one. {advice}"
        return Plan(result.status, task, files, explanation=explanation)
    if result.status == Status.UNSOLVABLE:
        return Plan(result.status, task, files, explanation=explain_unsolvable(domain, task))
    problem = task.problem()
    steps = replay(domain, problem, result.calls)
    return Plan(
        result.status, task, files, steps, moves_in(problem, steps), method == Search.OPTIMAL
    )

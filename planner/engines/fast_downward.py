"""Run Fast Downward's translator and search as child processes. It is GPL, so never import it."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from planner.engines.cost_limits import CostLimits
from planner.engines.files import PddlTask
from planner.engines.process import (
    Deadline,
    OutOfTimeError,
    PlannerError,
    private_folder,
    run_child,
)
from planner.solver import SearchResult, Status
from world_model.errors import InputError

# The searches that Fast Downward calls `lama-first` and `seq-opt-lmcut`, with `{}` for options.
_LAMA_FIRST = (
    "let(hlm, eval_modify_costs(landmark_sum(lm_factory=lm_reasonable_orders_hps(lm_rhw()),"
    "pref=false), cost_type=one), let(hff, eval_modify_costs(ff(), cost_type=one),"
    "lazy_greedy([hff, hlm], preferred=[hff, hlm], cost_type=one, reopen_closed=false, {})))"
)
_LM_CUT = "astar(lmcut(), {})"
_BLIND = "astar(blind(), {})"

# Its documented exit codes.
_NO_PLAN, _NONE_WITHIN_BOUND, _INCOMPLETE, _OUT_OF_TIME, _UNSUPPORTED = 11, 13, 12, 23, 34
_OUT_OF_MEMORY = (20, 22)
_REFUSED = (1, 31)


class FastDownward:
    """Searches of one task. They raise `OutOfTimeError` at the deadline."""

    def __init__(self, task: PddlTask, folder: Path, deadline: Deadline) -> None:
        self._task, self._folder, self._deadline = task, folder, deadline

    def any_plan(self) -> SearchResult:
        return self.search(_LAMA_FIRST) or self.cheapest_plan()

    def cheapest_plan(
        self, known: SearchResult | None = None, cpu_s: float | None = None, *, blind: bool = False
    ) -> SearchResult:
        """A `known` plan bounds the search, and is the answer if none is cheaper."""
        bound = known.cost if known else None
        # LM-cut takes neither conditional effects nor derived predicates.
        found = None if blind else self.search(_LM_CUT, bound, cpu_s)
        found = found or self.search(_BLIND, bound, cpu_s)
        if found is None:
            raise PlannerError("Fast Downward gave up, so there may or may not be a plan.")
        best = known if known and found.status == Status.UNSOLVABLE else found
        return replace(best, optimal=best.status == Status.SOLVED)

    def improved(self, known: SearchResult, cpu_s: float, *, blind: bool = False) -> SearchResult:
        """The cheapest plan if that is quick to prove, and otherwise `known`."""
        try:
            return self.cheapest_plan(known, cpu_s, blind=blind)
        except OutOfTimeError:
            return known

    def search(
        self, method: str, bound: int | None = None, cpu_s: float | None = None
    ) -> SearchResult | None:
        """None if `method` cannot settle the task."""
        translated, limits = self.translated, self._cost_limits
        # The search's own limit ends it even if this process is killed outright.
        cpu_s = min(cpu_s or self._deadline.left_s, self._deadline.left_s)
        options = f"max_time={max(cpu_s, 0):.3f}, bound={'infinity' if bound is None else bound}"
        command = [str(_search_program()), "--search", method.format(options)]
        exit_code, output = run_child(command, self._folder, self._deadline, translated)
        if exit_code == 0:
            found = _read_plan(self._folder / "sas_plan")
            limits.check_plan(found.calls)
            return found
        if exit_code == _OUT_OF_TIME or "Time limit reached" in output:
            raise OutOfTimeError
        if exit_code in (_NO_PLAN, _NONE_WITHIN_BOUND):
            return SearchResult(Status.UNSOLVABLE)
        if exit_code in (_INCOMPLETE, _UNSUPPORTED):
            return None
        raise _crash(exit_code, output)

    @cached_property
    def _cost_limits(self) -> CostLimits:
        limits = CostLimits(self._task, self.translated)
        limits.check_actions()
        return limits

    @cached_property
    def translated(self) -> Path:
        command = [sys.executable, "-m", "fast_downward.translate"]
        command += self._task.write_to(self._folder)
        exit_code, output = run_child(command, self._folder, self._deadline)
        if exit_code in _REFUSED:
            files = f"{self._task.domain.path} with {self._task.problem.path}"
            said = " ".join(" ".join(output.splitlines()[-3:]).split())
            raise InputError(f"Fast Downward cannot use {files}: {said[-400:]}")
        if exit_code:
            raise _crash(exit_code, output)
        return self._folder / "output.sas"


@contextmanager
def fast_downward(task: PddlTask, deadline: Deadline) -> Iterator[FastDownward]:
    with private_folder() as folder:
        yield FastDownward(task, folder, deadline)


def _search_program() -> Path:
    # Importing the package would import unified-planning, which takes seconds.
    package = find_spec("up_fast_downward")
    assert package is not None
    return Path(str(package.origin)).parent / "downward" / "builds" / "release" / "bin" / "downward"


def _read_plan(path: Path) -> SearchResult:
    *steps, cost = path.read_text(encoding="utf-8").splitlines()
    calls = tuple(tuple(step.strip("()").split()) for step in steps)
    return SearchResult(Status.SOLVED, calls, int(re.findall(r"\d+", cost)[0]))


def _crash(exit_code: int, output: str) -> PlannerError:
    if exit_code in _OUT_OF_MEMORY:
        cause = "ran out of memory"
    elif exit_code < 0:
        cause = f"was ended by signal {-exit_code}, perhaps for lack of memory"
    else:
        cause = f"failed with code {exit_code} ({' '.join(output.splitlines()[-4:])})"
    return PlannerError(f"Fast Downward {cause}, so there may or may not be a plan.")

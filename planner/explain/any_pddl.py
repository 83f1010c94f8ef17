"""Name the part of a PDDL problem's goal that cannot be reached."""

from collections.abc import Sequence
from dataclasses import replace

from planner.classical import ClassicalTask
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline
from planner.explain.conflict import minimal_conflict
from planner.solver import Status
from world_model.english import listed
from world_model.pddl.formulas import atoms_in
from world_model.pddl.sexpr import Expression

_PATIENCE_S = 5.0
_MOST_NAMED = 4


def unreachable_goals(task: ClassicalTask, deadline: Deadline) -> str | None:
    """Name the goals that make a task unsolvable. None if no small set is found soon."""
    goals = list(task.problem.sections(":goal")[0].parts[0].conjuncts())
    effects = (x for a in task.domain.actions for x in atoms_in(a.source.after(":effect")))
    changeable = {(atom.head, is_added) for atom, is_added in effects}
    initial, static = set(map(str, task.problem.items(":init"))), []
    for goal in goals:
        atom, is_wanted = (goal.parts[0], False) if goal.head == "not" else (goal, True)
        is_fixed = atom.head in task.domain.predicates.keys() - task.domain.derived
        is_unmet = (str(atom) in initial) != is_wanted
        if is_fixed and is_unmet and (atom.head, is_wanted) not in changeable:
            static.append(str(goal))
    if static:
        return f"Nothing gives {_some(static)}: no action does, and nor does `:init`."
    deadline = deadline.sooner(_PATIENCE_S)
    goals = minimal_conflict(goals, lambda some: _has_no_plan(task, some, deadline))
    if len(goals) == 1:
        return f"No sequence of actions gives {goals[0]}."
    return (
        f"It is {_some(list(map(str, goals)))} that cannot hold together."
        if 1 < len(goals) <= _MOST_NAMED
        else None
    )


def _has_no_plan(task: ClassicalTask, goals: Sequence[Expression], deadline: Deadline) -> bool:
    (whole,), some = task.problem.sections(":goal"), f"(:goal (and {' '.join(map(str, goals))}))"
    problem = replace(task.files.problem, text=task.files.problem.text.replace(str(whole), some))
    with fast_downward(replace(task.files, problem=problem), deadline) as planner:
        return planner.any_plan().status == Status.UNSOLVABLE


def _some(goals: Sequence[str]) -> str:
    return listed([*goals[:_MOST_NAMED], *(["others"] if goals[_MOST_NAMED:] else [])])

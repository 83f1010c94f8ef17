"""Name the part of a PDDL problem's goal that cannot be reached."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline
from planner.explain.conflict import minimal_conflict
from planner.lint.files import PddlTask
from planner.solver import Status
from world_model.english import listed
from world_model.pddl.sexpr import Expression, parse

_PATIENCE_S = 5.0
_MOST_NAMED = 4


def unreachable_goals(task: PddlTask, deadline: Deadline) -> str | None:
    """For a task that has no plan. None if no small part of its goal is soon found to blame."""
    goals = [part for section in task.problem.sections(":goal") for part in _conjuncts(section)]
    changeable = {
        (effect.head, is_added)
        for action in task.domain.sections(":action")
        for effect, is_added in _effects(action.after(":effect"))
    }
    derived = {head.head for rule in task.domain.sections(":derived") for head in rule.parts[:1]}
    initial = {str(fact) for section in task.problem.sections(":init") for fact in section.parts}
    static = []
    for goal in goals:
        atom, is_wanted = (
            (goal.parts[0], False) if goal.head == "not" and goal.parts else (goal, True)
        )
        is_fixed = (atom.head, is_wanted) not in changeable and atom.head not in (*derived, "=")
        if is_fixed and not atom.parts and (str(atom) in initial) != is_wanted:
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


def _has_no_plan(task: PddlTask, goals: Sequence[Expression], deadline: Deadline) -> bool:
    definition = parse(task.problem.text).parts[0]
    for section in (part for part in definition.parts if part.head == ":goal"):
        section[1:] = [Expression(section.line, ["and", *goals])]
    smaller = replace(task, problem=replace(task.problem, text=str(definition)))
    with fast_downward(smaller, deadline) as planner:
        return planner.any_plan().status == Status.UNSOLVABLE


def _conjuncts(formula: Expression) -> Iterator[Expression]:
    for part in formula.parts:
        yield from _conjuncts(part) if part.head == "and" else [part]


def _effects(effect: Expression, is_added: bool = True) -> Iterator[tuple[Expression, bool]]:
    if effect.head not in ("and", "not", "when", "forall"):
        yield effect, is_added
    for part in effect.parts[effect.head in ("when", "forall") :]:
        yield from _effects(part, is_added != (effect.head == "not"))


def _some(goals: Sequence[str]) -> str:
    return listed([*goals[:_MOST_NAMED], *(["others"] if goals[_MOST_NAMED:] else [])])

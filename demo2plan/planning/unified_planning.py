"""To and from unified-planning's objects. It is slow to import, so only its users wait for it."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from demo2plan.planning.problem import Question
from world_model.errors import InputError
from world_model.ontology import HAND_IDLE, HAND_OPEN, ON_TOP, PREDICATES, Kind

if TYPE_CHECKING:
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan


def problem_from(domain_pddl: str, problem_pddl: str | None = None) -> "Problem":
    from unified_planning.io import PDDLReader

    return PDDLReader().parse_problem_string(domain_pddl, problem_pddl)


def plan_from(problem: "Problem", steps: Iterable[str]) -> "SequentialPlan":
    from unified_planning.io import PDDLReader

    plan: Any = PDDLReader().parse_plan_string(problem, "\n".join(steps))
    return plan


def calls_in(plan: "SequentialPlan | Sequence[object]") -> list[list[str]]:
    """A step prints as `take(gripper, red)`, or is PDDL text."""
    steps = plan if isinstance(plan, Sequence) else plan.actions
    return [re.findall(r"[^\s(),]+", str(step).lower()) or [""] for step in steps]


def question_in(problem: "Problem") -> Question:
    """Its supports, surfaces and facts. All else follows from those, with the gripper at rest."""
    true = [
        _words(atom) for atom, value in problem.explicit_initial_values.items() if value.is_true()
    ]
    wanted = []
    for goal in (part for whole in problem.goals for part in _conjuncts(whole)):
        word = goal.fluent().name if goal.is_fluent_exp() else None
        if word not in (ON_TOP.name, HAND_IDLE.name, HAND_OPEN.name):
            raise InputError(f"The goal {goal} cannot be used: give only `{ON_TOP.name}` atoms.")
        wanted.append(_words(goal))

    if not wanted:
        raise InputError(f"The problem has no goal. Add `{ON_TOP.name}` atoms with `add_goal`.")

    def named(kind: Kind) -> list[str]:
        return [item.name for item in problem.all_objects if item.type.name == kind]

    def towers(atoms: list[list[str]]) -> list[str]:
        return [" on ".join(names) for word, *names in atoms if word == ON_TOP.name]

    scene = ", ".join([*named(Kind.BLOCK), *towers(true)])
    facts = [" ".join(atom) for atom in true if atom[0] not in PREDICATES]
    return Question(", ".join(towers(wanted)), scene, named(Kind.SURFACE), facts)


def _conjuncts(formula: Any) -> list[Any]:
    return (
        [part for arg in formula.args for part in _conjuncts(arg)]
        if formula.is_and()
        else [formula]
    )


def _words(atom: Any) -> list[str]:
    return [atom.fluent().name, *map(str, atom.args)]

"""To and from unified-planning's objects. It is slow to import, so only its users wait for it."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from demo2plan.requests.question import Question
from world_model.errors import InputError
from world_model.goal import Goal
from world_model.logic import Atom, Literal
from world_model.ontology import ANY_OF, OBJECT_KINDS, Entity, Kind
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import HAND_IDLE, HAND_OPEN
from world_model.predicates.size import NARROWER
from world_model.predicates.support import BRIDGING, CLEAR, ON_TOP
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, as_typed
from world_model.scene import PLACING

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


def question_in(problem: "Problem", states: Collection[str]) -> Question:
    """Its objects, places, facts and `states`. All else follows, with the gripper at rest."""
    values = problem.explicit_initial_values.items()
    true = [_atom(atom) for atom, value in values if value.is_true()]
    wanted = []
    for goal in (part for whole in problem.goals for part in _conjuncts(whole)):
        inner = goal.arg(0) if goal.is_not() else goal
        word = inner.fluent().name if inner.is_fluent_exp() else None
        is_so = word in (HAND_IDLE.name, HAND_OPEN.name, CLEAR.name) and inner is goal
        if not (is_so or word in (*states, *PLACING, *POSITIONS, BRIDGING.name)):
            raise InputError(
                f"The goal {goal} cannot be used: give only `{ON_TOP.name}`, `{INSIDE.name}` and "
                f"`{CLEAR.name}` atoms, positions and state words."
            )
        wanted.append(Literal(_atom(inner), inner is goal))
    if not wanted:
        raise InputError(f"The problem has no goal. Add `{ON_TOP.name}` atoms with `add_goal`.")

    kinds, types = {}, []
    kinds_by_parent = {parent: kind for kind, parent in ANY_OF.items()}
    for item in problem.all_objects:
        lineage = [kinds_by_parent.get(a.name, a.name) for a in item.type.ancestors]
        if kind := next((name for name in lineage if name in OBJECT_KINDS), None):
            kinds[item.name] = kind
            own = (
                lineage[0]
                if lineage[0].removesuffix("-type") not in map(str, problem.all_objects)
                else lineage[0].removesuffix("-type")
            )
            types.append(f"{item.name}={'' if own == kind else own}")

    start = Goal.of([Literal(a) for a in true if a.predicate in (*PLACING, *POSITIONS, *states)])
    end = Goal.of([x for x in wanted if x.atom.predicate not in (HAND_IDLE.name, HAND_OPEN.name)])
    measured = {*PREDICATES, *states} - {NARROWER.name}
    return Question(
        _said(end),
        ", ".join([*kinds, _said(start)]),
        [name for name, kind in kinds.items() if kind == Kind.SURFACE],
        [as_typed(atom) for atom in true if atom.predicate not in measured],
        [name for name, kind in kinds.items() if kind == Kind.CONTAINER],
        types,
        is_complete=True,
    )


def _said(goal: Goal) -> str:
    return goal.text({name: Entity(name) for name in goal.names})


def _conjuncts(formula: Any) -> list[Any]:
    return (
        [part for arg in formula.args for part in _conjuncts(arg)]
        if formula.is_and()
        else [formula]
    )


def _atom(fluent: Any) -> Atom:
    return Atom(fluent.fluent().name, tuple(map(str, fluent.args)))

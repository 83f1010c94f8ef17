"""Let the planner choose among a goal's alternatives, in plain STRIPS.

A free step confirms that an alternative holds, and any step that may undo one withdraws that. The
confirmations in the plan are the choice. They are then dropped, and the goal has what was chosen.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain

from planner.problem import Task
from planner.solver import Query, SearchResult
from world_model.goal import as_clauses
from world_model.logic import Atom, Literal, Operator, Parameter, Step, all_hold
from world_model.ontology import Kind
from world_model.predicates.hand import HAND_IDLE
from world_model.validation import InvalidPlanError

_CONFIRM, _MET = "confirm-choice-", "meets-choice-"


def choosing(query: Query) -> Query:
    domain, task = query.domain, query.task
    flags, confirmations = list[Atom](), list[Operator]()
    undone: dict[tuple[str, bool], set[str]] = {}
    for number, choice in enumerate(task.choices):
        # By the first object of each literal, so that a step about another leaves it alone.
        own = sorted({Atom(f"{_MET}{number}", x.atom.arguments[:1]) for x in chain(*choice)})
        flags += own
        for literal in chain(*choice):
            undone.setdefault((literal.atom.predicate, not literal.positive), set()).add(
                own[0].predicate
            )
        confirmations += (
            Operator(
                f"{_CONFIRM}{number}-{index}",
                (Parameter("?hand", Kind.HAND),),
                (Literal(HAND_IDLE("?hand")), *literals),
                tuple(map(Literal, own)),
                0,
            )
            for index, literals in enumerate(choice)
        )

    def withdrawing(operator: Operator) -> Operator:
        withdrawn = {
            Literal(Atom(word, effect.atom.arguments[:1]), False)
            for effect in operator.effects
            for word in undone.get((effect.atom.predicate, effect.positive), ())
        }
        return replace(operator, effects=(*operator.effects, *sorted(withdrawn)))

    types = task.problem().objects
    named = {name: types[name] for x in task.wanted for name in x.atom.arguments if name in types}
    return Query(
        replace(
            domain,
            constants={**named, **domain.constants},
            predicates={
                **domain.predicates,
                **{a.predicate: (Parameter("?x", Kind.SUPPORT),) for a in flags},
            },
            operators=(*map(withdrawing, domain.operators), *confirmations),
        ),
        replace(task, goal=(*task.goal, *map(Literal, flags))),
    )


def chosen(task: Task, found: SearchResult) -> tuple[Task, SearchResult]:
    """The task with the plan's alternatives as its goal, and the plan without confirmations.

    If there is no plan, each choice takes a different alternative, which explains the most.
    """
    picks = {number: number % len(choice) for number, choice in enumerate(task.choices)}
    for name, *_ in (call for call in found.calls if call[0].startswith(_CONFIRM)):
        number, index = map(int, name.removeprefix(_CONFIRM).split("-"))
        picks[number] = index
    taken = [task.choices[number][index] for number, index in picks.items()]
    calls = tuple(call for call in found.calls if not call[0].startswith(_CONFIRM))
    return _taking(task, taken), replace(found, calls=calls)


def met_by(task: Task, steps: Iterable[Step]) -> Task:
    """The task with the alternatives that a given plan ends with as its goal."""
    end, taken = reduce(lambda state, step: step.apply(state), steps, task.initial), []
    for choice in task.choices:
        if not (met := [each for each in choice if all_hold(each, end)]):
            raise InvalidPlanError(f"The plan does not end with {as_clauses(choice)}.")
        taken.append(met[0])
    return _taking(task, taken)


def _taking(task: Task, taken: Sequence[tuple[Literal, ...]]) -> Task:
    goal = tuple(dict.fromkeys(chain(task.goal, *taken)))
    return replace(task, goal=goal, choices=(), chosen=tuple(taken))

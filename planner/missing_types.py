"""Would a task have a plan, if its objects of no type were given types that the domain knows?"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.problem import Task, kinds_of_own_types
from planner.solver import Query
from world_model.logic import Atom, Domain, Literal, Operator, Parameter
from world_model.ontology import Kind

_TRIAL_S = 2.0
_UNTYPED, _IS, _DECLARE = "has-no-type-yet", "has-the-type-", "declare-the-type-"


def missing_types(domain: Domain, task: Task) -> dict[str, str]:
    """A type for each object that needs one. It is empty unless a plan was found with them.

    The planner chooses them: types become predicates, which a step gives once to each such object.
    """
    kinds = kinds_of_own_types(domain)
    entities = task.scene.entities.values()
    untyped = [
        Atom(_UNTYPED, (e.name,)) for e in entities if not e.type and e.kind in kinds.values()
    ]
    if not untyped:
        return {}
    typed = (atom for e in entities if e.type for atom in _types_of(e.name, e.type, domain, kinds))
    query = Query(_choosing(domain, kinds), replace(task, facts=(*task.facts, *untyped, *typed)))
    with (
        suppress(OutOfTimeError, PlannerError),
        fast_downward(query.pddl, Deadline(_TRIAL_S)) as planner,
    ):
        declared = (call for call in planner.any_plan().calls if call[0].startswith(_DECLARE))
        return dict(sorted((name, step.removeprefix(_DECLARE)) for step, name in declared))
    return {}


def _types_of(term: str, own: str, domain: Domain, types: Collection[str]) -> list[Atom]:
    return [Atom(_IS + name, (term,)) for name in types if domain.is_a(own, name)]


def _choosing(domain: Domain, kinds: dict[str, Kind]) -> Domain:
    def widened(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        return tuple(replace(p, type=kinds.get(p.type, p.type)) for p in parameters)

    def by_predicates(operator: Operator) -> Operator:
        needs = (Atom(_IS + p.type, (p.variable,)) for p in operator.parameters if p.type in kinds)
        return replace(
            operator,
            parameters=widened(operator.parameters),
            preconditions=(*operator.preconditions, *map(Literal, needs)),
        )

    untyped, anything = Literal(Atom(_UNTYPED, ("?x",))), (Parameter("?x", Kind.SUPPORT),)
    declarations = (
        Operator(
            _DECLARE + name,
            (Parameter("?x", kind),),
            (untyped,),
            (untyped.negated(), *map(Literal, _types_of("?x", name, domain, kinds))),
        )
        for name, kind in kinds.items()
    )
    return replace(
        domain,
        operators=(*map(by_predicates, domain.operators), *declarations),
        predicates={word: widened(places) for word, places in domain.predicates.items()}
        | dict.fromkeys([_UNTYPED, *(_IS + name for name in kinds)], anything),
    )

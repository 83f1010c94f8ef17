"""Would a task have a plan, if its objects of no type were given types that the domain knows?"""

from contextlib import suppress
from dataclasses import replace

from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline, OutOfTimeError, PlannerError
from planner.fitting import kinds_of_own_types
from planner.relevance import with_wanted_bridges
from planner.solver import Query, Status
from planner.trial import trial
from world_model.logic import Atom, Domain, Literal, Operator, Parameter
from world_model.ontology import OBJECT_KINDS, Kind, widest_type

_TRIAL_S = 2.0
_UNTYPED, _IS, _DECLARE = "has-no-type-yet", "has-the-type-", "declare-the-type-"


def missing_types(query: Query, deadline: Deadline) -> dict[str, str]:
    """A type for each object that needs one. It is empty unless a plan was found with them.

    The planner chooses them: types become predicates, which a step gives once to each such object.
    """
    domain, task = (query := with_wanted_bridges(query)).domain, query.task
    kinds, entities = kinds_of_own_types(domain), task.scene.entities
    untyped = [n for n, e in entities.items() if not e.type and e.kind in kinds.values()]
    if not untyped:
        return {}
    kinds |= {kind: kind for kind in OBJECT_KINDS if kind in domain.supertypes}
    facts = [Atom(_UNTYPED, (name,)) for name in untyped]
    for name in entities.keys() - untyped:
        facts += _types_of(name, entities[name].pddl_type, domain)
    choosing = Query(_choosing(domain, kinds), task.with_facts(facts))
    with (
        suppress(OutOfTimeError, PlannerError),
        fast_downward(choosing.pddl, deadline.sooner(_TRIAL_S)) as planner,
    ):
        calls = planner.improved(planner.any_plan(), _TRIAL_S / 4).calls
        chosen = {c[1]: c[0].removeprefix(_DECLARE) for c in calls if c[0].startswith(_DECLARE)}
        types = {name: word for name, word in sorted(chosen.items()) if word not in OBJECT_KINDS}
        typed = {name: replace(e, type=types.get(name, e.type)) for name, e in entities.items()}
        retyped = replace(task, scene=replace(task.scene, entities=typed))
        if (
            types
            and trial(Query(domain, retyped), deadline.sooner(_TRIAL_S)).status == Status.SOLVED
        ):
            return types
    return {}


def _types_of(term: str, own: str, domain: Domain) -> list[Atom]:
    return [Atom(_IS + name, (term,)) for name in domain.supertypes if domain.is_a(own, name)]


def _choosing(domain: Domain, kinds: dict[str, Kind]) -> Domain:
    def widened(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        return tuple(
            replace(p, type=widest_type(kinds[p.type], domain)) if p.type in kinds else p
            for p in parameters
        )

    def by_predicates(operator: Operator) -> Operator:
        needs = (Atom(_IS + p.type, (p.variable,)) for p in operator.parameters if p.type in kinds)
        guarded = operator.requiring(map(Literal, needs))
        return replace(guarded, parameters=widened(operator.parameters))

    untyped, anything = Literal(Atom(_UNTYPED, ("?x",))), (Parameter("?x", Kind.SUPPORT),)
    # To leave an object without a type is free, and any other type costs more than a move.
    price = sum(operator.cost for operator in domain.operators)
    declarations = (
        Operator(
            _DECLARE + name,
            (Parameter("?x", kind),),
            (untyped,),
            (untyped.negated(), *map(Literal, _types_of("?x", name, domain))),
            0 if name == kind else price,
        )
        for name, kind in kinds.items()
    )
    return replace(
        domain,
        operators=(*map(by_predicates, domain.operators), *declarations),
        predicates={word: widened(places) for word, places in domain.predicates.items()}
        | dict.fromkeys([_UNTYPED, *(_IS + name for name in domain.supertypes)], anything),
    )

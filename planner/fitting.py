"""Fit a domain to one task, by declaring the types, predicates and guards that only it needs."""

from dataclasses import replace

from planner.positions import with_positions_ending
from planner.problem import Task
from world_model.logic import OBJECT, Domain, Parameter, Problem
from world_model.ontology import BUILT_IN_TYPES, SUPERTYPES, Kind, kind_in
from world_model.predicates.containment import CONTAINED, INSIDE, sparing_contents
from world_model.predicates.states import state_word
from world_model.predicates.support import BRIDGING, CARRIES_TWO, sparing_bridges, sparing_pairs
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import Relation


def kinds_of_own_types(domain: Domain) -> dict[str, Kind]:
    """The kind of each type that is not built in."""
    own = (name for name in domain.supertypes if name not in BUILT_IN_TYPES)
    return {name: kind for name in own if (kind := kind_in(domain, name))}


def fitted(domain: Domain, task: Task) -> Domain:
    """The domain with what only this task needs, and with effects that end its positions."""
    return with_positions_ending(declaring(domain, task), task.positions, task.problem().objects)


def declaring(domain: Domain, task: Task) -> Domain:
    types = {**task.problem().objects, **domain.constants}
    supertypes, parents = dict(domain.supertypes), {**SUPERTYPES, **task.supertypes}
    for type_name in types.values():
        while type_name != OBJECT and type_name not in supertypes:
            supertypes[type_name] = parents[type_name]
            type_name = parents[type_name]
    predicates = dict(domain.predicates)
    for word in (literal.atom.predicate for literal in task.wanted):
        predicates.setdefault(word, (PREDICATES.get(word) or state_word(word)).parameters)
    if INSIDE.name in predicates.keys() - domain.predicates.keys():
        supertypes.setdefault(Kind.CONTAINER, Kind.SUPPORT)
    operators = domain.operators
    if task.scene.has_bridge and BRIDGING.name not in domain.predicates:
        predicates[BRIDGING.name] = BRIDGING.parameters
        operators = tuple(map(sparing_bridges, operators))
    has_pair = any(atom.predicate == CARRIES_TWO.name for atom in task.initial)
    if has_pair and CARRIES_TWO.name not in domain.predicates:
        predicates[CARRIES_TWO.name] = CARRIES_TWO.parameters
        operators = tuple(map(sparing_pairs, operators))
    has_contents = any(place.relation == Relation.IN for place in task.scene.places.values())
    if has_contents and not domain.predicates.keys() & {CONTAINED.name, INSIDE.name}:
        predicates[CONTAINED.name] = CONTAINED.parameters
        operators = tuple(sparing_contents(operator, domain) for operator in operators)
    copy = replace(domain, supertypes=supertypes, predicates=predicates, operators=operators)
    if task.supertypes or Kind.CONTAINER in task.scene.kinds.values():
        for operator in operators:  # A rule that a user gave blocks is also given to typed ones.
            needs = (x.atom for x in operator.preconditions)
            copy = copy.admitting(needs, operator.types, Kind.SUPPORT)
        atoms = (*task.initial, *(literal.atom for literal in task.wanted))
        unlike = {(atom.predicate, *map(types.get, atom.arguments)): atom for atom in atoms}
        copy = copy.admitting(unlike.values(), types, Kind.SUPPORT)
    return domain if copy == domain else copy


def with_own_type_names(domain: Domain, problem: Problem) -> tuple[Domain, Problem]:
    """Rename each type that has an object's name, as unified-planning requires."""
    names = {name: f"{name}-type" for name in domain.supertypes if name in problem.objects}
    if not names:
        return domain, problem

    def retyped(parameters: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        return tuple(replace(p, type=names.get(p.type, p.type)) for p in parameters)

    return replace(
        domain,
        supertypes={names.get(k, k): names.get(v, v) for k, v in domain.supertypes.items()},
        constants={name: names.get(own, own) for name, own in domain.constants.items()},
        predicates={name: retyped(places) for name, places in domain.predicates.items()},
        operators=tuple(replace(o, parameters=retyped(o.parameters)) for o in domain.operators),
    ), replace(problem, objects={k: names.get(v, v) for k, v in problem.objects.items()})

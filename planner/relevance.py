"""Relevance analysis: prune the operators and groundings that a task cannot need."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import product

from planner.positions import with_converses
from planner.problem import Task
from planner.solver import Query
from world_model.goal import Goal
from world_model.logic import EQUALS, Atom, Domain, Literal, Operator, Parameter
from world_model.ontology import TABLE, Kind
from world_model.predicates.hand import ACTED_ON, HAND_PREDICATES, IN_HAND, PRESSING
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.predicates.support import BRIDGING, ON_TOP
from world_model.predicates.vocabulary import POSITIONS, PREDICATES
from world_model.scene import PLACING, Place

WANTED_BRIDGE = "bridge-of-the-scene-or-goal"
_MOST_WITH_ANY_BRIDGE = 8


def narrowings(query: Query, *, optimal: bool) -> Iterator[tuple[Query, bool]]:
    """The queries to try in turn, each with whether its answer is also that of the whole query."""
    whole = relevant(query)
    bridging = [o for o in whole.domain.operators if _bridge_of(o)]
    is_built = any(e.positive and e.atom.predicate == BRIDGING.name for e in _effects(bridging))
    is_exact = not is_built or all(_has_a_match(o, whole.domain) for o in bridging)
    if is_exact or not (optimal or len(query.task.scene.places) <= _MOST_WITH_ANY_BRIDGE):
        yield relevant(with_wanted_bridges(whole)) if bridging else whole, is_exact
    if not is_exact:
        yield whole, True


def relevant(query: Query) -> Query:
    """Drop operators that lack objects, can never apply, or only change states that nothing needs.

    The rest allow the same plans at the same cost.
    """
    domain, task = (query := _with_wanted_positions(query)).domain, query.task
    present = {*task.problem().objects.values(), *domain.constants.values()}
    waiting = [
        operator
        for operator in domain.operators
        if all(any(domain.is_a(own, p.type) for own in present) for p in operator.parameters)
    ]
    given, usable = {EQUALS, *(atom.predicate for atom in task.initial)}, list[Operator]()
    while ready := [o for o in waiting if given.issuperset(_words(o.preconditions))]:
        usable += ready
        given.update(_words(_effects(ready)))
        waiting = [operator for operator in waiting if operator not in ready]
    kept = _without_idle_touches(usable, task)
    if len(kept) == len(domain.operators):
        return query
    return Query(replace(domain, operators=tuple(o for o in domain.operators if o in kept)), task)


def _with_wanted_positions(query: Query) -> Query:
    """Limit the operators that give a position to the positions that the goal wants."""
    wanted = with_converses(x.atom for x in query.task.wanted if x.positive)
    for word in sorted(query.domain.fluents & POSITIONS.keys()):

        def given(operator: Operator, word: str = word) -> list[tuple[str, ...]]:
            return [atom.arguments for atom in operator.added if atom.predicate == word]

        if f"wanted-{word}" not in query.domain.predicates:
            allowed = (atom.arguments for atom in wanted if atom.predicate == word)
            query = _limited(
                query, f"wanted-{word}", 1 + POSITIONS[word].neighbours, allowed, given
            )
    return query


def with_wanted_bridges(query: Query) -> Query:
    """Limit the operators about bridges to the bridges of the scene and the goal."""
    bridges = (
        (name, *supports)
        for name, place in _places(query.task)
        if place.also_on
        for supports in (place.supports, place.supports[::-1])
    )
    return _limited(query, WANTED_BRIDGE, 3, bridges, lambda o: filter(None, [_bridge_of(o)]))


def with_plain_moves(query: Query) -> Query:
    """Limit each object to its present place, its goal, the table and the surfaces.

    This loses plans, but most tasks keep one, and the number of steps is no longer quadratic in the
    objects.
    """
    scene = query.task.scene
    pairs = [(name, place.support) for name, place in _places(query.task) if not place.also_on]
    pairs += product(scene.places, (TABLE, *scene.surfaces))

    def placings(operator: Operator) -> list[tuple[str, ...]]:
        if _bridge_of(operator):
            return []
        needs = [need.atom for need in operator.preconditions if need.positive]
        held, at = (
            [a.arguments[1] for a in needs if a.predicate == p.name] for p in (IN_HAND, ACTED_ON)
        )
        return [
            *(a.arguments for a in operator.added if a.predicate in PLACING),
            *product(held, at),
        ]

    return _limited(query, "plain-place", 2, pairs, placings)


def _places(task: Task) -> list[tuple[str, Place]]:
    optional = (Goal.of(each).places for choice in task.choices for each in choice)
    return [
        pair
        for places in (task.scene.places, task.goal_places, *optional)
        for pair in places.items()
    ]


def _limited(
    query: Query,
    word: str,
    arity: int,
    allowed: Iterable[tuple[str, ...]],
    terms_of: Callable[[Operator], Iterable[tuple[str, ...]]],
) -> Query:
    """Add a static predicate that holds of `allowed`, as a precondition on `terms_of`."""
    domain, task = query.domain, query.task
    operators = tuple(
        o.requiring(Literal(Atom(word, t)) for t in terms_of(o)) for o in domain.operators
    )
    places = tuple(Parameter(f"?x{number}", Kind.SUPPORT) for number in range(arity))
    return Query(
        replace(domain, operators=operators, predicates={**domain.predicates, word: places}),
        task.with_facts(Atom(word, names) for names in allowed),
    )


def _without_idle_touches(operators: list[Operator], task: Task) -> list[Operator]:
    def changes(operator: Operator) -> list[Literal]:
        return [e for e in operator.effects if e.atom.predicate not in HAND_PREDICATES]

    if any(changes(o) and PRESSING.name in _words(o.preconditions) for o in operators):
        return operators  # A touch may be the way to another change.
    touches = [
        o
        for o in operators
        if PRESSING.name in _words(o.effects)
        and changes(o)
        and all(e.atom.predicate not in PREDICATES for e in changes(o))
    ]
    kept = [operator for operator in operators if operator not in touches]
    while True:
        needs = (*task.goal, *(need for operator in kept for need in operator.preconditions))
        wanted = {(need.atom.predicate, need.positive) for need in needs}
        if task.scene.of_kind(Kind.CONTAINER):
            wanted |= {(word, value) for word in (OPEN, *SHUT_WORDS) for value in (True, False)}
        useful = [
            o
            for o in touches
            if o not in kept and any((e.atom.predicate, e.positive) in wanted for e in changes(o))
        ]
        if not useful:
            return kept
        kept += useful


def _bridge_of(operator: Operator) -> tuple[str, ...] | None:
    """The variables of the bridge and its piers, if it lays, lifts or lets go of one."""
    true = (x.atom for x in operator.literals if x.positive)
    spans = {atom.arguments for atom in true if atom.predicate == BRIDGING.name}
    placing = (e.atom for e in operator.effects if e.atom.predicate in (ON_TOP.name, ACTED_ON.name))
    piers = dict.fromkeys(atom.arguments[1] for atom in placing)
    return (*min(spans), *piers) if len(spans) == 1 and len(piers) == 2 else None


def _has_a_match(bridging: Operator, domain: Domain) -> bool:
    """Whether an operator does the same with one support, for no more cost or conditions."""
    second = (_bridge_of(bridging) or ("",))[-1]

    def gist(literals: Iterable[Literal]) -> set[Literal]:
        return {
            x
            for x in literals
            if x.atom.predicate != BRIDGING.name and second not in x.atom.arguments
        }

    about_second = (e for e in bridging.effects if second in e.atom.arguments)
    return all(e.atom.predicate in PREDICATES for e in about_second) and any(
        other.parameters == tuple(p for p in bridging.parameters if p.variable != second)
        and other.cost <= bridging.cost
        and gist(other.effects) == gist(bridging.effects)
        and gist(other.preconditions) <= gist(bridging.preconditions)
        for other in domain.operators
    )


def _effects(operators: Iterable[Operator]) -> Iterator[Literal]:
    return (effect for operator in operators for effect in operator.effects)


def _words(literals: Iterable[Literal]) -> set[str]:
    return {literal.atom.predicate for literal in literals if literal.positive}

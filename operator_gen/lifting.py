"""Lift one observation to an operator over typed variables, by rules that name no action."""

from dataclasses import dataclass
from itertools import combinations

from world_model.demonstration import Observation
from world_model.logic import EQUALS, Atom, Literal, Parameter
from world_model.names import numbered
from world_model.ontology import (
    GRASPABLE,
    IN_HAND,
    PREDICATES,
    SUPPORT_RELATIONS,
    TABLE,
    Activity,
    Kind,
)

_READING_ORDER = {name: rank for rank, name in enumerate([*PREDICATES, EQUALS])}


@dataclass(frozen=True, order=True)
class Schema:
    """An operator before it has a name and a cost. Observations of one kind lift to equal ones."""

    activity: Activity
    parameters: tuple[Parameter, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]


def lift(observation: Observation) -> Schema:
    before, after = observation.before, observation.after
    changed = before ^ after
    variables = _variables(observation)
    involved = {*variables, TABLE}

    # A support that stays as it is does not matter: a block can be stacked on at any height.
    true_facts = {
        atom
        for atom in before
        if involved.issuperset(atom.arguments)
        and (atom.predicate not in SUPPORT_RELATIONS or atom in changed)
    }
    # The table is always at hand, so a fact about it matters only to a step that deals with it.
    dealt_with = {*variables, *(name for atom in changed for name in atom.arguments)}
    users_facts = {fact for fact in observation.facts if dealt_with.issuperset(fact.arguments)}
    unary_facts = {
        predicate(name)
        for name in variables
        for predicate in PREDICATES.values()
        if [kind for _, kind in predicate.parameters] == [observation.kinds[name]]
    }
    coincidences = {
        Atom(EQUALS, pair)
        for pair in combinations(variables, 2)
        if observation.kinds[pair[0]] == observation.kinds[pair[1]]
    }
    preconditions = {
        Literal(atom, atom in before) for atom in true_facts | unary_facts | coincidences
    } | set(map(Literal, users_facts))
    effects = {Literal(atom, atom in after) for atom in changed}
    return Schema(
        observation.activity,
        tuple(Parameter(variable, observation.kinds[name]) for name, variable in variables.items()),
        _lifted(preconditions, variables),
        _lifted(effects, variables),
    )


def _variables(observation: Observation) -> dict[str, str]:
    """A variable for the hand, for what it holds or targets, and for what else is changed."""
    hand, before, after = observation.hand, observation.before, observation.after
    relevant = {atom for atom in before | after if hand in atom.arguments} | (before ^ after)
    names = {name for atom in relevant for name in atom.arguments} - {hand, TABLE}
    handled = {name for name in names if {IN_HAND(hand, name), GRASPABLE(hand, name)} & relevant}

    def part_played(name: str) -> list[tuple[str, int, bool]]:
        return sorted(
            (atom.predicate, atom.arguments.index(name), atom in after)
            for atom in relevant
            if name in atom.arguments
        )

    def stem(name: str) -> str:
        if name in handled:
            return "?top" if len(names) > 1 else "?block"
        return "?below" if observation.kinds[name] == Kind.BLOCK else "?surface"

    # Ordering by part played, not by name, is what makes like observations equal.
    ordered = sorted(names, key=lambda name: (name not in handled, part_played(name), name))
    return {hand: "?hand"} | dict(zip(ordered, numbered(map(stem, ordered)), strict=True))


def _lifted(literals: set[Literal], variables: dict[str, str]) -> tuple[Literal, ...]:
    return tuple(
        sorted(
            (literal.substitute(variables) for literal in literals),
            key=lambda literal: (
                not literal.positive,
                _READING_ORDER.get(literal.atom.predicate, len(_READING_ORDER)),
                literal.atom,
            ),
        )
    )

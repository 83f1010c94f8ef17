"""A goal in the terms of a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from world_model.logic import Atom, Literal
from world_model.ontology import TABLE, Entity
from world_model.predicates.support import BRIDGING, CLEAR
from world_model.predicates.vocabulary import POSITIONS, PREDICATES
from world_model.scene import PLACING, Place, Scene, places_in, whereabouts

Choice = tuple[tuple[Literal, ...], ...]
"""A disjunction of conjunctions: all literals of one alternative must hold."""


@dataclass(frozen=True)
class Goal:
    places: Mapping[str, Place]
    states: tuple[tuple[str, str, bool], ...] = ()
    """Each an object, a state word and its value."""
    positions: tuple[Atom, ...] = ()
    denials: tuple[Literal, ...] = ()
    """Where things must not be, and what must be clear."""
    choices: tuple[Choice, ...] = ()

    @staticmethod
    def of(literals: Sequence[Literal], choices: Sequence[Choice] = ()) -> "Goal":
        places = places_in(x.atom for x in literals if x.positive)
        words = (x for x in literals if x.atom.predicate not in PREDICATES)
        positions = [x for x in literals if x.positive and x.atom.predicate in POSITIONS]
        others = (
            x
            for x in literals
            if x.atom.predicate in PREDICATES and x.atom.predicate != BRIDGING.name
        )
        return Goal(
            {n: places[n] for x in literals if (n := x.atom.arguments[0]) in places},
            tuple((x.atom.arguments[0], x.atom.predicate, x.positive) for x in words),
            tuple(x.atom for x in positions),
            tuple(x for x in others if not x.positive or x.atom.predicate == CLEAR.name),
            tuple(choices),
        )

    @property
    def names(self) -> list[str]:
        placed = (n for name, place in self.places.items() for n in (name, *place.supports))
        literals = (*self.denials, *(x for choice in self.choices for each in choice for x in each))
        related = (
            n for atom in (*self.positions, *(x.atom for x in literals)) for n in atom.arguments
        )
        named = dict.fromkeys([*placed, *(name for name, *_ in self.states), *related])
        return [name for name in named if name != TABLE]

    def text(self, entities: Mapping[str, Entity]) -> str:
        """The goal in the words that a user would type."""
        stateless = {name: replace(entities[name], words=()) for name in self.names}
        states = (f"{n} is {'' if value else 'not '}{word}" for n, word, value in self.states)
        placed = str(Scene.of(stateless, self.places, self.positions))
        return ", ".join(
            filter(
                None,
                [placed, *states, *map(as_clause, self.denials), *map(as_clauses, self.choices)],
            )
        )


def as_clause(literal: Literal) -> str:
    """The literal in the words that a user would type."""
    atom, denial = literal.atom, "" if literal.positive else "not "
    if atom.predicate in PLACING:
        (place,) = places_in([atom]).values()
        return f"{atom.arguments[0]} {denial}{place}"
    told = (
        f"{denial}{whereabouts(atom)}"
        if atom.predicate in POSITIONS
        else f"is {denial}{atom.predicate}"
    )
    return f"{atom.arguments[0]} {told}"


def as_clauses(choice: Choice) -> str:
    def told(alternative: Sequence[Literal]) -> str:
        places = places_in(x.atom for x in alternative if x.positive)
        others = (x for x in alternative if not (x.positive and x.atom.predicate in PLACING))
        rest = (as_clause(x) for x in others if x.atom.predicate != BRIDGING.name)
        return " and ".join([*(f"{name} {place}" for name, place in places.items()), *rest])

    return " or ".join(map(told, choice))

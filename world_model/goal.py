"""A goal in the terms of a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from world_model.logic import Literal
from world_model.ontology import TABLE, Entity
from world_model.predicates.vocabulary import PREDICATES, places_in
from world_model.scene import Place, Scene


@dataclass(frozen=True)
class Goal:
    places: Mapping[str, Place]
    states: tuple[tuple[str, str, bool], ...] = ()
    """Each an object, a state word and its value."""

    @staticmethod
    def of(literals: Sequence[Literal]) -> "Goal":
        places = places_in(x.atom for x in literals if x.positive)
        words = (x for x in literals if x.atom.predicate not in PREDICATES)
        return Goal(
            {n: places[n] for x in literals if (n := x.atom.arguments[0]) in places},
            tuple((x.atom.arguments[0], x.atom.predicate, x.positive) for x in words),
        )

    @property
    def names(self) -> list[str]:
        placed = (n for name, place in self.places.items() for n in (name, *place.supports))
        named = dict.fromkeys([*placed, *(name for name, *_ in self.states)])
        return [name for name in named if name != TABLE]

    def text(self, entities: Mapping[str, Entity]) -> str:
        """As a user would type it."""
        stateless = {name: replace(entities[name], words=()) for name in self.names}
        states = (f"{n} is {'' if value else 'not '}{word}" for n, word, value in self.states)
        return ", ".join(filter(None, [str(Scene(stateless, self.places)), *states]))

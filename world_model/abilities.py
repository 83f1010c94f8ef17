"""What a domain lets a hand do to objects, read from its operators' effects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from world_model.english import countable, listed, one_of
from world_model.lexicon import change_in_english
from world_model.logic import Atom, Domain, Operator
from world_model.ontology import Kind
from world_model.predicates.hand import PRESSING
from world_model.predicates.support import CARRIES_TWO
from world_model.predicates.vocabulary import PREDICATES, position_given
from world_model.scene import Place, Relation, places_in, whereabouts


@dataclass(frozen=True, order=True)
class Ability:
    verb: str
    rest: str
    """The words after the verb, such as "a fruit in a dish" after "put"."""

    def in_english(self, *, third_person: bool = False) -> str:
        if not third_person:
            return f"{self.verb} {self.rest}"
        stem = re.sub(r"(?<=[cs]h)$", "e", re.sub(r"y$", "ie", self.verb))
        return f"{stem}s {self.rest}"


def moving(thing: str, supports: Sequence[str], relation: Relation, *, places: bool) -> Ability:
    """The ability to put a `thing` in a place, or to take it from there. Arguments are types."""
    away = "out of" if relation == Relation.IN else "off"
    verb, preposition = ("put", str(relation)) if places else ("take", away)
    return Ability(verb, f"{one_of(thing)} {preposition} {a_place(thing, supports)}")


def changing(thing: str, word: str, value: bool) -> Ability:
    return Ability(*change_in_english(one_of(thing), word, value).split(" ", 1))


def abilities(domain: Domain) -> list[Ability]:
    return list(dict.fromkeys(a for o in domain.operators for a in abilities_of(o, domain)))


def abilities_of(operator: Operator, domain: Domain) -> Iterator[Ability]:
    types = _types(operator, domain)
    is_push = any(atom.predicate == PRESSING.name for atom in operator.added)
    for arriving in (False, True):
        for thing, place in places_changed_by(operator, arriving=arriving).items():
            supports = [types[support] for support in place.supports]
            if is_push:
                way = f"{place.relation}to" if arriving else "from"
                yield Ability(
                    "push", f"{one_of(types[thing])} {way} {a_place(types[thing], supports)}"
                )
            else:
                yield moving(types[thing], supports, place.relation, places=arriving)
    for way in positions_given_by(operator, domain):
        yield Ability("push" if is_push else "put", f"{one_of(operator.parameters[1].type)} {way}")
    for effect in operator.effects:
        if effect.atom.predicate == CARRIES_TWO.name:
            below = one_of(types[effect.atom.arguments[0]])
            if effect.positive:
                yield Ability("put", f"a second thing on {below}")
            else:
                yield Ability("take", f"one of two things off {below}")
        if effect.atom.predicate not in PREDICATES and len(effect.atom.arguments) == 1:
            yield changing(types[effect.atom.arguments[0]], effect.atom.predicate, effect.positive)


def positions_given_by(operator: Operator, domain: Domain) -> list[str]:
    """The positions that an operator gives, in English, such as "left of a dish"."""
    types, things = _types(operator, domain), places_changed_by(operator, arriving=True)
    given = (position_given(operator.effects, thing) for thing in things)
    return [among(atom.predicate, [types[n] for n in atom.arguments[1:]]) for atom in given if atom]


def among(position: str, neighbours: Sequence[str]) -> str:
    return whereabouts(Atom(position, ("", *map(one_of, neighbours))))


def places_changed_by(operator: Operator, *, arriving: bool) -> dict[str, Place]:
    """Where it brings its parameters, or else where it takes them from."""
    return places_in(operator.added if arriving else operator.deleted)


def a_place(thing: str, supports: Sequence[str]) -> str:
    if len(supports) == 2 and supports[0] == supports[1]:
        return f"two {supports[0]}s"
    words = {Kind.SUPPORT: "the table", thing: f"another {countable(thing)}"}
    return listed([words.get(support, one_of(support)) for support in supports])


def _types(operator: Operator, domain: Domain) -> dict[str, str]:
    return {**domain.constants, **operator.types}

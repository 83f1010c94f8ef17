"""What a domain lets a hand do to objects, read from its operators' effects."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from world_model.english import listed, with_article
from world_model.facts import is_static
from world_model.logic import Atom, Domain, Operator
from world_model.ontology import TABLE, Kind
from world_model.predicates.hand import PRESSING
from world_model.predicates.vocabulary import PREDICATES, places_in
from world_model.scene import Relation


@dataclass(frozen=True, order=True)
class Ability:
    verb: str
    rest: str
    """With the verb, such as "put" and "a fruit in a dish"."""
    conditions: frozenset[Atom] = frozenset()
    """The unchanging facts that it needs, over `?top` and `?below`."""

    def covers(self, other: "Ability") -> bool:
        same_deed = (self.verb, self.rest) == (other.verb, other.rest)
        return same_deed and self.conditions <= other.conditions

    def is_among(self, others: Iterable["Ability"]) -> bool:
        """Whether one of `others` covers it."""
        return any(other.covers(self) for other in others)

    def in_english(self, *, third_person: bool = False) -> str:
        ending = ("es" if self.verb.endswith("sh") else "s") if third_person else ""
        conditions = " and ".join(map(str, sorted(self.conditions)))
        return f"{self.verb}{ending} {self.rest}{f' if {conditions}' if conditions else ''}"


def moving(thing: str, supports: Sequence[str], relation: Relation, *, places: bool) -> Ability:
    """Putting an object of one type in a place, or taking it from there. All are types."""
    away = "out of" if relation == Relation.IN else "off"
    verb, preposition = ("put", str(relation)) if places else ("take", away)
    return Ability(verb, f"{with_article(thing)} {preposition} {_a_place(thing, supports)}")


def changing(thing: str, word: str, value: bool) -> Ability:
    return Ability("make", f"{with_article(thing)} {word if value else f'no longer {word}'}")


def abilities(domain: Domain) -> list[Ability]:
    """Without those that another makes needless."""
    found = dict.fromkeys(a for o in domain.operators for a in abilities_of(o, domain))
    return [a for a in found if not any(other != a and other.covers(a) for other in found)]


def abilities_of(operator: Operator, domain: Domain) -> Iterator[Ability]:
    types = {**domain.constants, **{p.variable: p.type for p in operator.parameters}}
    unchanging = [
        literal.atom
        for literal in operator.preconditions
        if literal.positive and is_static(literal.atom, domain)
    ]
    left, taken = (
        places_in(
            (e.atom for e in operator.effects if e.positive == positive), _kinds(types, domain)
        )
        for positive in (False, True)
    )
    is_push = any(e.positive and e.atom.predicate == PRESSING.name for e in operator.effects)
    for changes, places in ((left, False), (taken, True)):
        for thing, place in changes.items():
            roles = {thing: "?top"} | ({} if place.support == TABLE else {place.support: "?below"})
            supports = [types[support] for support in place.supports]
            ability = moving(types[thing], supports, place.relation, places=places)
            conditions = frozenset(atom.substitute(roles) for atom in unchanging)
            yield Ability("push" if is_push else ability.verb, ability.rest, conditions)
    for effect in operator.effects:
        if effect.atom.predicate not in PREDICATES and len(effect.atom.arguments) == 1:
            yield changing(types[effect.atom.arguments[0]], effect.atom.predicate, effect.positive)


def _kinds(types: Mapping[str, str], domain: Domain) -> dict[str, str]:
    return {term: Kind.CONTAINER for term in types if domain.is_a(types[term], Kind.CONTAINER)}


def _a_place(thing: str, supports: Sequence[str]) -> str:
    if len(supports) == 2 and supports[0] == supports[1]:
        return f"two {supports[0]}s"
    words = {Kind.SUPPORT: "the table", thing: f"another {thing}"}
    return listed([words.get(support, with_article(support)) for support in supports])

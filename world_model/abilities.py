"""What a domain lets a hand do with blocks, read from its operators' effects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from world_model.facts import is_users
from world_model.logic import Atom, Domain, Operator
from world_model.ontology import ON_TOP, TABLE, Kind

_A_SUPPORT = {Kind.BLOCK: "another block", Kind.SURFACE: "a surface", Kind.SUPPORT: "the table"}


@dataclass(frozen=True, order=True)
class Ability:
    places: bool
    """Putting a block on a support, as opposed to taking it off."""
    support: Kind
    """`Kind.SUPPORT` is the table."""
    facts: frozenset[Atom] = frozenset()
    """The user's facts that it needs, over `?top` and `?below`."""

    def covers(self, other: "Ability") -> bool:
        same_move = (self.places, self.support) == (other.places, other.support)
        return same_move and self.facts <= other.facts

    def is_among(self, others: Iterable["Ability"]) -> bool:
        """Whether one of `others` covers it."""
        return any(other.covers(self) for other in others)

    def in_english(self, ending: str = "") -> str:
        """`ending` follows the verb: "s" makes "puts"."""
        verb, preposition = ("put", "on") if self.places else ("take", "off")
        condition = f" if {' and '.join(map(str, sorted(self.facts)))}" if self.facts else ""
        return f"{verb}{ending} a block {preposition} {_A_SUPPORT[self.support]}{condition}"


def abilities(domain: Domain) -> list[Ability]:
    """Without those that another makes needless."""
    found = dict.fromkeys(a for operator in domain.operators for a in _of(operator, domain))
    return [a for a in found if not any(other != a and other.covers(a) for other in found)]


def _of(operator: Operator, domain: Domain) -> Iterator[Ability]:
    types = {parameter.variable: parameter.type for parameter in operator.parameters}
    for effect in operator.effects:
        if effect.atom.predicate != ON_TOP.name:
            continue
        block, support = effect.atom.arguments
        roles = {block: "?top"} | ({support: "?below"} if support in types else {})
        facts = frozenset(
            literal.atom.substitute(roles)
            for literal in operator.preconditions
            if literal.positive
            and is_users(literal.atom)
            and literal.atom.predicate not in domain.fluents
        )
        kinds = [Kind.SUPPORT] if support == TABLE else []
        if support in types:
            kinds = [kind for kind in _A_SUPPORT if domain.is_a(kind, types[support])]
        yield from (Ability(effect.positive, kind, facts) for kind in kinds)

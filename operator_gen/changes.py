"""How a domain differs from what it was before a demonstration was added, mended or removed."""

from dataclasses import dataclass, replace
from itertools import product

from operator_gen.learning import LearnedDomain
from world_model.abilities import Ability, abilities, abilities_of
from world_model.facts import is_static
from world_model.logic import Domain


@dataclass(frozen=True)
class Recount:
    """An operator that is new has a count of 0 before, and one that is gone has 0 after."""

    name: str
    before: int
    after: int


@dataclass(frozen=True)
class Changes:
    recounts: tuple[Recount, ...]
    gained: tuple[str, ...]
    """Abilities, in English."""
    lost: tuple[str, ...]
    narrowed: tuple[str, ...] = ()
    """What remains of those that are lost, given some facts or for a narrower type."""


def changes(before: LearnedDomain, after: LearnedDomain) -> Changes:
    old, new = ({item.operator.name: item.count for item in d.operators} for d in (before, after))
    recounts = (Recount(name, old.get(name, 0), new.get(name, 0)) for name in new | old)
    could, can = abilities(before.domain), abilities(after.domain)
    still, already = _covered(before.domain, after.domain), _covered(after.domain, before.domain)
    lost = [ability for ability in could if not ability.is_among([*can, *still])]
    narrowed = [
        ability
        for ability in can
        if ability.is_among(lost) or (lost and ability in already and not ability.is_among(could))
    ]
    return Changes(
        tuple(recount for recount in recounts if recount.before != recount.after),
        tuple(ability.in_english() for ability in can if not ability.is_among([*could, *already])),
        tuple(ability.in_english() for ability in lost),
        tuple(ability.in_english() for ability in narrowed),
    )


def _covered(domain: Domain, other: Domain) -> list[Ability]:
    """The abilities of `domain` that `other` has by an operator for a wider type."""
    both = replace(other, supertypes={**domain.supertypes, **other.supertypes})
    return [
        ability
        for operator, wider in product(domain.operators, other.operators)
        if operator.effects == wider.effects
        and len(operator.parameters) == len(wider.parameters)
        and all(
            both.is_a(a.type, b.type)
            for a, b in zip(operator.parameters, wider.parameters, strict=True)
        )
        and {x for x in wider.preconditions if is_static(x.atom, other)}
        <= set(operator.preconditions)
        for ability in abilities_of(operator, domain)
    ]

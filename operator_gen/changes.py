"""How a domain differs from what it was before a demonstration was added, mended or removed."""

from dataclasses import dataclass, replace
from itertools import product

from operator_gen.learning import LearnedDomain
from operator_gen.rules import Rule, rules_of
from operator_gen.slips import Slip
from world_model.abilities import Ability, abilities, abilities_of
from world_model.english import listed


@dataclass(frozen=True)
class CountChange:
    """How often an operator was seen before and after. It is 0 if the operator did not exist."""

    name: str
    before: int
    after: int


@dataclass(frozen=True)
class Changes:
    recounts: tuple[CountChange, ...]
    gained: tuple[str, ...]
    """Abilities, in English."""
    lost: tuple[str, ...]
    narrowed: tuple[str, ...] = ()
    """What remains of those that are lost, for a narrower type."""
    rules_gained: tuple[Rule, ...] = ()
    rules_ended: tuple[Rule, ...] = ()
    slips: tuple[Slip, ...] = ()
    """The moves that are newly taken for slips, as a later demonstration can reveal."""
    kept_by_edits: tuple[str, ...] = ()
    """Abilities that are no longer taught, and that the user's edited domain still has."""


def changes(before: LearnedDomain, after: LearnedDomain) -> Changes:
    old, new = ({item.operator.name: item.count for item in d.operators} for d in (before, after))
    counts = (CountChange(name, old.get(name, 0), new.get(name, 0)) for name in new | old)
    could, can = abilities(before.domain), abilities(after.domain)
    still, already = _covered(before, after), _covered(after, before)
    lost = [ability for ability in could if ability not in (*can, *still)]
    fresh = [ability for ability in can if ability not in could]
    old_rules, new_rules = ({rule.key: rule for rule in rules_of(d)} for d in (before, after))
    ended = (rule for key, rule in old_rules.items() if key not in new_rules)
    return Changes(
        tuple(count for count in counts if count.before != count.after),
        tuple(ability.in_english() for ability in fresh if ability not in already),
        tuple(ability.in_english() for ability in lost),
        tuple(ability.in_english() for ability in fresh if lost and ability in already),
        tuple(rule for key, rule in new_rules.items() if key not in old_rules),
        tuple(replace(rule, evidence=_why_ended(rule, before, after)) for rule in ended),
        tuple(slip for slip in after.slips if slip not in before.slips),
    )


def _why_ended(rule: Rule, before: LearnedDomain, after: LearnedDomain) -> str:
    """Explain why a rule ended, from the change in the evidence about its type."""
    old, new = (
        {
            (occurrence, item.schema.effects, tuple(p.type for p in item.schema.parameters[:3]))
            for item in learned.operators
            if rule.key[0] in (p.type for p in item.schema.parameters[1:2])
            for occurrence in item.occurrences
        }
        for learned in (before, after)
    )
    if before.hierarchy != after.hierarchy:
        return "the types are now declared otherwise"
    added = sorted({s.demo for s, *_ in new} - {s.demo for s, *_ in old})
    if added:
        return f"{listed(added)} show{'' if added[1:] else 's'} an exception"
    if withdrawn := sorted({occurrence.demo for occurrence, *_ in old - new}):
        is_gone = after.classes.shown.keys().isdisjoint(withdrawn)
        return f"it rested on {listed(withdrawn)}{'' if is_gone else ' as that was read before'}"
    return "the demonstrations no longer bear it out"


def _covered(learned: LearnedDomain, other: LearnedDomain) -> list[Ability]:
    """The abilities of `learned` that `other` has through an operator for a wider type."""
    domain = learned.domain
    both = replace(domain, supertypes={**domain.supertypes, **other.domain.supertypes})
    return [
        ability
        for operator, wider in product(domain.operators, other.domain.operators)
        if operator.effects == wider.effects
        and all(
            both.is_a(a.type, b.type)
            for a, b in zip(operator.parameters, wider.parameters, strict=False)
        )
        for ability in abilities_of(operator, domain)
    ]

"""How a domain differs from what it was before a demonstration was added, mended or removed."""

from dataclasses import dataclass

from operator_gen.learning import LearnedDomain
from world_model.abilities import abilities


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
    """What remains of those that are lost, given some facts."""


def changes(before: LearnedDomain, after: LearnedDomain) -> Changes:
    old, new = ({item.operator.name: item.count for item in d.operators} for d in (before, after))
    recounts = (Recount(name, old.get(name, 0), new.get(name, 0)) for name in new | old)
    could, can = abilities(before.domain), abilities(after.domain)
    lost = [ability for ability in could if not ability.is_among(can)]
    return Changes(
        tuple(recount for recount in recounts if recount.before != recount.after),
        tuple(ability.in_english() for ability in can if not ability.is_among(could)),
        tuple(ability.in_english() for ability in lost),
        tuple(ability.in_english() for ability in can if ability.is_among(lost)),
    )

"""A region's cover in English, shortened if it is long, with how far it is from what was seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explainer.policy.behaviour import Behaviour
from explainer.policy.covers.clauses import Clause, Counts, Cover, holds, size_of
from explainer.policy.covers.growing import approximate_cover
from explainer.policy.policy_answer import Clauses
from world_model.english import counted, listed

NOT_PROVEN = "The description is not proven smallest."
_MOST_SAID = (6, 24)
_SHORTENED = (4, 5)
"""Clauses and all their literals; clauses and the literals in each."""
_MOST_STATES_WEIGHED = 20_000


@dataclass(frozen=True)
class Errors:
    """In decisions."""

    overstated: int
    """The clauses held, and another action was taken."""
    others: int
    understated: int
    """The action was taken, and the clauses did not hold."""
    taken: int

    @property
    def overstatement(self) -> float:
        return self.overstated / max(self.others, 1)

    @property
    def understatement(self) -> float:
        return self.understated / max(self.taken, 1)


@dataclass(frozen=True)
class Description:
    cover: Cover
    errors: Errors
    said: tuple[Clause, ...]
    said_errors: Errors

    @property
    def is_shortened(self) -> bool:
        return self.said != self.cover.clauses


def describe(behaviour: Behaviour, cover: Cover, times: Counts, visits: Counts) -> Description:
    """`times` and `visits` count, by state, the action's decisions and all that are of interest."""
    literals, others = behaviour.literals, visits - times

    def errors(clauses: Sequence[Clause]) -> Errors:
        held = holds(clauses, literals)
        return Errors(*(int(n.sum()) for n in (others[held], others, times[~held], times)))

    def ordered(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
        return tuple(sorted(clauses, key=lambda c: (-times[holds([c], literals)].sum(), c)))

    said = clauses = ordered(cover.clauses)
    if np.greater(size_of(clauses), _MOST_SAID).any():
        rows = np.random.default_rng(0).permutation(np.flatnonzero(visits))[:_MOST_STATES_WEIGHED]
        weights = np.array([times[rows], others[rows]], dtype=np.float32)
        said = ordered(approximate_cover(literals[rows], weights[0], weights[1], *_SHORTENED))
    return Description(Cover(clauses, cover.is_proven), errors(clauses), said, errors(said))


def in_english(behaviour: Behaviour, clauses: Sequence[Clause]) -> str:
    return ", or when ".join(" and ".join(said(behaviour, n) for n in c) for c in clauses)


def named(behaviour: Behaviour, clauses: Sequence[Clause]) -> Clauses:
    names = [predicate.name for predicate in behaviour.predicates]
    return tuple({names[literal // 2]: literal % 2 == 0 for literal in c} for c in clauses)


def said(behaviour: Behaviour, literal: int) -> str:
    predicate = behaviour.predicates[literal // 2]
    return predicate.when_false if literal % 2 else predicate.when_true


def caveats(description: Description) -> Iterator[str]:
    errors, cover = description.said_errors, description.cover
    if description.is_shortened and description.said:
        yield f"That is shortened from {counted(len(cover.clauses), 'clause')}."
    if errors.overstated and description.said != ((),):
        yield (
            f"It overstates: it also fits {errors.overstated} of the {errors.others} times that I "
            f"did something else ({errors.overstatement:.1%})."
        )
    if errors.understated and description.said:
        yield (
            f"It understates: it misses {errors.understated} of the {errors.taken} times that I "
            f"did this ({errors.understatement:.1%})."
        )
    if not cover.is_proven:
        yield NOT_PROVEN


def brief_caveats(description: Description) -> Iterator[str]:
    """For an answer that tells of several actions."""
    errors = description.said_errors
    shares = {"overstates": errors.overstatement, "understates": errors.understatement}
    flaws = ["is shortened"] * description.is_shortened
    flaws += [f"{flaw} by {share:.1%}" for flaw, share in shares.items() if share]
    if flaws and any(description.said):
        yield f"That {listed(flaws)}."

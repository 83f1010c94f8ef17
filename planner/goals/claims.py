"""What a text says, before it is known what its names stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from world_model.lexicon import DIRECTIONS, ON
from world_model.ontology import TABLE
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import PLACING, Place, Relation

ANYTHING = "thing"
"""The type that every object has, which `nothing` and `everything` are about."""


class Quantifier(Enum):
    ALL = auto()
    ANY = auto()


@dataclass(frozen=True)
class Term:
    word: str
    """A name, or with a quantifier a type or kind."""
    quantifier: Quantifier | None = None
    excepted: tuple[str, ...] = ()

    @property
    def dual(self) -> "Term":
        """The term under negation, where "all" becomes "any" and "any" becomes "all"."""
        other = {Quantifier.ALL: Quantifier.ANY, Quantifier.ANY: Quantifier.ALL, None: None}
        return replace(self, quantifier=other[self.quantifier])


@dataclass(frozen=True)
class Claim:
    """A predicate applied to terms. `on-top` with three terms is a bridge."""

    predicate: str
    terms: tuple[Term, ...]
    positive: bool = True
    is_commanded: bool = False
    """True for a command such as "open the drawer", which a later command may undo."""

    def negated(self) -> "Claim":
        return Claim(self.predicate, tuple(term.dual for term in self.terms), not self.positive)

    def with_term(self, old: Term, new: Term) -> "Claim":
        number = self.terms.index(old) if old in self.terms else len(self.terms)
        return replace(
            self, terms=tuple(new if n == number else t for n, t in enumerate(self.terms))
        )

    def claims(self) -> Iterator["Claim"]:
        yield self


@dataclass(frozen=True)
class Compound:
    parts: tuple["Claim | Compound", ...]
    is_choice: bool = False
    """Whether one of its parts is enough."""
    subject: Term | None = None
    """A quantified term whose members each choose for themselves: "all fruit in bowl or box"."""

    def negated(self) -> "Compound":
        parts = tuple(part.negated() for part in self.parts)
        return Compound(parts, not self.is_choice, self.subject and self.subject.dual)

    def with_term(self, old: Term, new: Term) -> "Compound":
        return Compound(tuple(part.with_term(old, new) for part in self.parts), self.is_choice)

    @property
    def has_a_choice(self) -> bool:
        inner = (part.has_a_choice for part in self.parts if isinstance(part, Compound))
        return (self.is_choice and len(self.parts) > 1) or any(inner)

    def claims(self) -> Iterator[Claim]:
        return (claim for part in self.parts for claim in part.claims())


Formula = Claim | Compound


def joined(parts: Sequence[Formula], is_choice: bool) -> Formula:
    return parts[0] if len(parts) == 1 else Compound(tuple(parts), is_choice)


def tower(blocks: Sequence[Term], direction: str) -> Formula:
    downwards = blocks if DIRECTIONS[direction] else blocks[::-1]
    return Compound(tuple(Claim(ON, pair) for pair in pairwise(downwards)))


@dataclass(frozen=True)
class Description:
    what: str
    """Such as "scene" or "goal"."""
    names: tuple[str, ...] = ()
    formula: Compound = Compound(())

    @property
    def places(self) -> list[tuple[str, Place]]:
        placing = (c for c in self.formula.claims() if c.predicate in PLACING and c.positive)
        return [
            (c.terms[0].word, place_in(c.predicate, *(t.word for t in c.terms[1:])))
            for c in placing
        ]

    @property
    def states(self) -> list[tuple[str, str, bool]]:
        own = (claim for claim in self.formula.claims() if claim.predicate not in PREDICATES)
        return [(claim.terms[0].word, claim.predicate, claim.positive) for claim in own]

    @property
    def containers(self) -> set[str]:
        inside = (c.terms[1] for c in self.formula.claims() if c.predicate == Relation.IN.predicate)
        return {term.word for term in inside if not term.quantifier} - {TABLE}

    @property
    def quantified_types(self) -> list[str]:
        terms = (term for claim in self.formula.claims() for term in claim.terms)
        return [term.word for term in terms if term.quantifier and term.word != ANYTHING]


def place_in(predicate: str, *supports: str) -> Place:
    first, *second = sorted(set(supports))
    return Place(first, Relation.IN if predicate == Relation.IN.predicate else Relation.ON, *second)

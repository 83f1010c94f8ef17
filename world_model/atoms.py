"""Atoms, literals and states. A state holds the atoms that are true; all others are false."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

EQUALS = "="


@dataclass(frozen=True, order=True, slots=True)
class Atom:
    """A predicate applied to objects, or to variables, whose names begin with `?`."""

    predicate: str
    arguments: tuple[str, ...]

    def substitute(self, binding: Mapping[str, str]) -> "Atom":
        return Atom(self.predicate, tuple(binding.get(term, term) for term in self.arguments))

    def __str__(self) -> str:
        return f"({' '.join((self.predicate, *self.arguments))})"


State = frozenset[Atom]


@dataclass(frozen=True, order=True, slots=True)
class Literal:
    """An atom or its negation."""

    atom: Atom
    positive: bool = True

    def substitute(self, binding: Mapping[str, str]) -> "Literal":
        return Literal(self.atom.substitute(binding), self.positive)

    def negated(self) -> "Literal":
        return Literal(self.atom, not self.positive)

    def holds_in(self, state: Container[Atom]) -> bool:
        if self.atom.predicate == EQUALS:
            return (len(set(self.atom.arguments)) == 1) == self.positive
        return (self.atom in state) == self.positive

    def __str__(self) -> str:
        return str(self.atom) if self.positive else f"(not {self.atom})"

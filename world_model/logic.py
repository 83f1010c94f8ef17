"""Typed STRIPS with action costs: atoms, states, operators, domains, problems and ground steps."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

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


OBJECT = "object"


@dataclass(frozen=True, order=True)
class Parameter:
    variable: str
    type: str


class StripsAction:
    """What lifted and ground actions share."""

    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]

    @property
    def literals(self) -> tuple[Literal, ...]:
        return self.preconditions + self.effects

    @property
    def added(self) -> list[Atom]:
        return [effect.atom for effect in self.effects if effect.positive]

    @property
    def deleted(self) -> list[Atom]:
        return [effect.atom for effect in self.effects if not effect.positive]


@dataclass(frozen=True)
class Step(StripsAction):
    """An operator applied to objects."""

    name: str
    arguments: tuple[str, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    cost: int
    skill: str = field(default="", compare=False)

    @property
    def call(self) -> tuple[str, ...]:
        return self.name, *self.arguments

    def apply(self, state: State) -> State:
        """The state after this step. As in PDDL, adding an atom wins over deleting it."""
        return state.difference(self.deleted).union(self.added)

    def __str__(self) -> str:
        return f"({' '.join(self.call)})"


@dataclass(frozen=True)
class Operator(StripsAction):
    name: str
    parameters: tuple[Parameter, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    cost: int = 1
    skill: str = field(default="", compare=False)
    """The activity by which a robot performs it. If there is none, its name says."""

    @property
    def types(self) -> dict[str, str]:
        """The type of each variable."""
        return {parameter.variable: parameter.type for parameter in self.parameters}

    def requiring(self, needs: Iterable[Literal]) -> "Operator":
        return replace(self, preconditions=(*self.preconditions, *needs))

    def ground(self, arguments: tuple[str, ...]) -> Step:
        binding = dict(zip((p.variable for p in self.parameters), arguments, strict=True))
        return Step(
            self.name,
            arguments,
            tuple(literal.substitute(binding) for literal in self.preconditions),
            tuple(literal.substitute(binding) for literal in self.effects),
            self.cost,
            self.skill,
        )


@dataclass(frozen=True)
class Domain:
    name: str
    supertypes: Mapping[str, str]
    constants: Mapping[str, str]
    operators: tuple[Operator, ...]
    has_costs: bool = True
    predicates: Mapping[str, tuple[Parameter, ...]] = field(default_factory=dict)
    requirements: tuple[str, ...] = ()
    other_functions: tuple[str, ...] = ()
    """Declarations besides `total-cost`, which no operator uses but problems may mention."""

    def within(self, type_name: str) -> frozenset[str]:
        """A type, or those of an `(either ...)`, and all below it."""
        if type_name.startswith("("):
            return frozenset().union(*map(self.within, type_name.strip("()").split()[1:]))
        return self._descendants.get(type_name) or frozenset({type_name})

    def is_a(self, type_name: str, ancestor: str) -> bool:
        return ancestor == OBJECT or self.within(type_name) <= self.within(ancestor)

    def admitting(self, atoms: Iterable[Atom], types: Mapping[str, str], wider: str) -> "Domain":
        """A copy in which each predicate parameter that `atoms` do not fit has the type `wider`."""
        predicates = dict(self.predicates)
        for atom in atoms:
            if atom.predicate in predicates:
                predicates[atom.predicate] = tuple(
                    place
                    if self.is_a(types.get(term, place.type), place.type)
                    else replace(place, type=wider)
                    for place, term in zip(predicates[atom.predicate], atom.arguments, strict=True)
                )
        return self if predicates == self.predicates else replace(self, predicates=predicates)

    @cached_property
    def fluents(self) -> frozenset[str]:
        """The predicates that some operator changes."""
        return frozenset(effect.atom.predicate for o in self.operators for effect in o.effects)

    @cached_property
    def _descendants(self) -> dict[str, frozenset[str]]:
        below = {OBJECT: {OBJECT, *self.supertypes}}
        for type_name in self.supertypes:
            ancestor = type_name
            while type_name not in below.setdefault(ancestor, set()):
                below[ancestor].add(type_name)
                ancestor = self.supertypes.get(ancestor, OBJECT)
        return {name: frozenset(types) for name, types in below.items()}


@dataclass(frozen=True)
class Problem:
    objects: Mapping[str, str]
    """Each object's type."""
    initial: State
    goal: tuple[Literal, ...]


def all_hold(literals: Iterable[Literal], state: Container[Atom]) -> bool:
    return all(literal.holds_in(state) for literal in literals)


def unequal(one: str, other: str) -> Literal:
    return Literal(Atom(EQUALS, (one, other)), positive=False)


def net_effects(effects: Collection[Literal]) -> list[Literal]:
    """The effects without deletions of atoms that are also added, since adding wins in PDDL."""
    return [effect for effect in effects if effect.positive or effect.negated() not in effects]

"""The preconditions that take more than having held every time: sizes, order and classes.

Each function is given the groups of like instances, and says what it adds to each, by its number.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from operator_gen.lifting import Instance
from operator_gen.state_classes import StateClasses
from world_model.logic import Atom, Literal, Parameter
from world_model.names import numbered
from world_model.ontology import Hierarchy, Kind
from world_model.predicates.containment import INSIDE
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES

FEWEST_FOR_A_RULE = 3
"""A rule that could be chance needs this many observations."""


class Occurrence(NamedTuple):
    demo: str
    start_s: float


@dataclass(frozen=True)
class Group:
    """Instances with the same activity and effects, about the same types."""

    types: tuple[str, ...]
    members: Mapping[Instance, Sequence[Occurrence]]

    @cached_property
    def first(self) -> Instance:
        return next(iter(self.members))

    @cached_property
    def occurrences(self) -> tuple[Occurrence, ...]:
        return tuple(sorted(chain(*self.members.values())))

    def index_of(self, variable: str) -> int:
        return [parameter.variable for parameter in self.first.parameters].index(variable)

    def occurrences_with(self, literal: Literal) -> tuple[Occurrence, ...]:
        own = (seen for m, seen in self.members.items() if literal in (*m.held, *m.sizes))
        return tuple(sorted(chain(*own)))


def size_rules(groups: Sequence[Group]) -> Iterator[tuple[int, Atom, tuple[Occurrence, ...]]]:
    """Each size rule, with the placements that support it.

    Placements of one type count together, whatever it is put on. An exception ends the rule only
    for its own two types.
    """
    unbroken = [
        (number, (group.types[group.index_of(group.first.placings[0].arguments[0])], atom), seen)
        for number, group in enumerate(groups)
        for atom in sorted({literal.atom for member in group.members for literal in member.sizes})
        if (seen := group.occurrences_with(Literal(atom)))
        and not group.occurrences_with(Literal(atom, positive=False))
    ]
    counts = Counter[object]()
    for _, rule, seen in unbroken:
        counts[rule] += len(seen)
    for number, rule, seen in unbroken:
        if counts[rule] >= FEWEST_FOR_A_RULE:
            yield number, rule[1], seen


def order_rules(group: Group, hierarchy: Hierarchy) -> list[tuple[Parameter, Atom]]:
    """For each other type that the target already held every time, a parameter and its place."""
    if len(group.occurrences) < FEWEST_FOR_A_RULE or not group.first.contents:
        return []
    thing, target = group.first.placings[0].arguments
    held = (set(chain(*map(hierarchy.lineage, member.contents))) for member in group.members)
    always = set.intersection(*held) - set(hierarchy.lineage(group.types[group.index_of(thing)]))
    types = sorted(always - {hierarchy.parents.get(name) for name in always})
    taken = [parameter.variable for parameter in group.first.parameters]
    variables = numbered((f"?{name}" for name in types), taken)
    is_container = group.first.parameters[group.index_of(target)].type == Kind.CONTAINER
    return [
        (Parameter(variable, name), (INSIDE if is_container else ON_TOP)(variable, target))
        for variable, name in zip(variables, types, strict=True)
    ]


@dataclass(frozen=True, order=True)
class ClassRule:
    """A state that is required only of the class that its word defines."""

    literal: Literal
    occurrences: tuple[Occurrence, ...]
    has_outsiders: bool
    """Whether things outside the class were shown in that part too. They need an operator."""
    is_borrowed: bool
    """Whether its evidence is all from other things that go in or out of containers."""


def class_rules(groups: Sequence[Group], classes: StateClasses) -> Iterator[tuple[int, ClassRule]]:
    """The state preconditions that bind only the objects which can have that state.

    Only a state that a hand can bring about makes such a rule, or a new object might have no plan.
    Any other state is required only if it held every time.
    """
    attainable = {(OPEN, True), *((word, False) for word in SHUT_WORDS)}
    attainable |= {_signed(e) for group in groups for e in _states(group.first.effects)}

    def outsiders(group: Group, atom: Atom) -> list[Instance]:
        index = group.index_of(atom.arguments[0])
        return [
            member
            for member in group.members
            if all(literal.atom != atom for literal in member.held)
            and not classes.has_type(member.types[index], atom.predicate)
        ]

    own: list[tuple[int, Literal, tuple[Occurrence, ...]]] = []
    for number, group in enumerate(groups):
        changed = {effect.atom for effect in group.first.effects}
        for literal in sorted({x for member in group.members for x in _states(member.held)}):
            kept = sum(literal in member.held for member in group.members)
            is_unbroken = kept + len(outsiders(group, literal.atom)) == len(group.members)
            if is_unbroken and _signed(literal) in attainable and literal.atom not in changed:
                own.append((number, literal, group.occurrences_with(literal)))

    passages = {n: passage for n, group in enumerate(groups) if (passage := _passage(group.first))}
    lent: dict[tuple[bool, str, bool], list[Occurrence]] = {}
    for number, literal, seen in own:
        group, atom = groups[number], literal.atom
        has_outsiders = bool(outsiders(group, atom))
        if number in passages and atom.arguments == (passages[number][1],):
            lent.setdefault((passages[number][0], *_signed(literal)), []).extend(seen)
            has_outsiders |= any(
                outsiders(groups[n], Atom(atom.predicate, (container,)))
                for n, (_, container) in passages.items()
                if groups[n].types[groups[n].index_of(container)]
                == group.types[group.index_of(atom.arguments[0])]
            )
        yield number, ClassRule(literal, seen, has_outsiders, is_borrowed=False)
    for number, (is_inward, container) in passages.items():
        for (direction, word, value), occurrences in sorted(lent.items()):
            atom, group = Atom(word, (container,)), groups[number]
            is_undecided = len(outsiders(group, atom)) == len(group.members)
            if direction == is_inward and is_undecided and (direction, word, not value) not in lent:
                yield (
                    number,
                    ClassRule(Literal(atom, value), tuple(sorted(occurrences)), True, True),
                )


def _passage(instance: Instance) -> tuple[bool, str] | None:
    """If something goes into a container or out of one: whether in, and the container."""
    effects = (e for e in instance.effects if e.atom.predicate == INSIDE.name)
    return next(((e.positive, e.atom.arguments[1]) for e in effects), None)


def _states(literals: Iterable[Literal]) -> Iterator[Literal]:
    return (literal for literal in literals if literal.atom.predicate not in PREDICATES)


def _signed(literal: Literal) -> tuple[str, bool]:
    return literal.atom.predicate, literal.positive

"""Gather like instances into one operator, whose preconditions held before all of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, combinations
from typing import NamedTuple

from operator_gen.lifting import Instance
from world_model.logic import EQUALS, Atom, Literal, Parameter
from world_model.ontology import Hierarchy
from world_model.predicates.containment import INSIDE
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES

FEWEST_FOR_A_SIZE_RULE = 3
_READING_ORDER = {name: rank for rank, name in enumerate([*PREDICATES, EQUALS])}


class Sighting(NamedTuple):
    demo: str
    start_s: float


Evidence = Mapping[Instance, Sequence[Sighting]]


@dataclass(frozen=True, order=True)
class Schema:
    """An operator before it has a name and a cost."""

    activity: str
    parameters: tuple[Parameter, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    facts: tuple[Atom, ...]
    """The preconditions that are the user's facts."""
    sightings: tuple[Sighting, ...]
    not_always: tuple[Atom, ...]
    """What was true before some of its instances only, and so is not required."""
    seen_types: tuple[tuple[str, ...], ...]
    """For each parameter, the types that it was seen with."""
    size_placements: int
    """How many like placements bear out its size rule, if it has one."""


def cluster(evidence: Evidence, hierarchy: Hierarchy, *, use_sizes: bool = True) -> list[Schema]:
    """The order of `evidence` does not matter."""
    alike = defaultdict(list)
    for instance in sorted(evidence):
        alike[instance.activity, instance.parameters, instance.effects].append(instance)
    groups = [
        group for instances in alike.values() for group in _by_type(instances, hierarchy).items()
    ]
    rules = _size_rules([members for _, members in groups], evidence) if use_sizes else {}
    return [
        _schema(types, members, evidence, rules.get(number, {}), hierarchy)
        for number, (types, members) in enumerate(groups)
    ]


def _by_type(
    instances: Iterable[Instance], hierarchy: Hierarchy
) -> dict[tuple[str, ...], list[Instance]]:
    """Two are one operator only if each parameter has a common type that the user declared."""
    groups = defaultdict(list)
    for instance in instances:
        groups[tuple([t, *hierarchy.lineage(t)][-1] for t in instance.types)].append(instance)

    def common(types: Iterable[str]) -> str:
        return reduce(lambda one, other: hierarchy.common_type(one, other) or one, types)

    return {
        tuple(map(common, zip(*(member.types for member in members), strict=True))): members
        for members in groups.values()
    }


def _size_rules(groups: Sequence[list[Instance]], evidence: Evidence) -> dict[int, dict[Atom, int]]:
    """For each group, by its number, the comparisons that it requires and the count for each.

    Like placements are counted across types. One that goes against a comparison rules it out for
    its own operator and for all that its demonstration shows, but not for an unrelated task.
    """
    rules: dict[int, dict[Atom, int]] = defaultdict(dict)
    alike = defaultdict(list)
    for number, members in enumerate(groups):
        placing = tuple(
            e
            for e in members[0].effects
            if e.atom.predicate in (ON_TOP.name, INSIDE.name) and e.positive
        )
        for atom in {literal.atom for member in members for literal in member.sizes}:
            alike[members[0].activity, placing, atom].append(number)
    for (_, _, atom), numbers in alike.items():
        for_it, against = (
            {
                n: [
                    s
                    for member in groups[n]
                    if Literal(atom, value) in member.sizes
                    for s in evidence[member]
                ]
                for n in numbers
            }
            for value in (True, False)
        )
        contrary_demos = {sighting.demo for sighting in chain(*against.values())}
        counts = {
            n: sum(sighting.demo not in contrary_demos for sighting in for_it[n])
            for n in numbers
            if not against[n]
        }
        if (total := sum(counts.values())) >= FEWEST_FOR_A_SIZE_RULE:
            for number in filter(counts.get, counts):
                rules[number][atom] = total
    return rules


def _schema(
    types: tuple[str, ...],
    members: Sequence[Instance],
    evidence: Evidence,
    size_rules: Mapping[Atom, int],
    hierarchy: Hierarchy,
) -> Schema:
    first = members[0]
    true = [
        {literal.atom for literal in m.held if literal.positive} | set(m.facts) for m in members
    ]
    always, ever = set.intersection(*true), set.union(*true)
    never = {literal.atom for member in members for literal in member.held} - ever
    typed = list(zip(first.parameters, types, strict=True))
    # Two parameters of related types could stand for one object, which was never seen.
    never |= {
        Atom(EQUALS, (one.variable, other.variable))
        for (one, one_type), (other, other_type) in combinations(typed, 2)
        if one.type == other.type
        and (one.type in (one_type, other_type) or hierarchy.common_type(one_type, other_type))
    }
    preconditions = [*map(Literal, always | set(size_rules)), *(Literal(a, False) for a in never)]
    return Schema(
        first.activity,
        tuple(Parameter(parameter.variable, own_type) for parameter, own_type in typed),
        _in_reading_order(preconditions),
        _in_reading_order(first.effects),
        tuple(fact for fact in first.facts if fact in always),
        tuple(sorted(sighting for member in members for sighting in evidence[member])),
        tuple(sorted(ever - always)),
        tuple(tuple(sorted(set(seen))) for seen in zip(*(m.types for m in members), strict=True)),
        min(size_rules.values(), default=0),
    )


def _in_reading_order(literals: Iterable[Literal]) -> tuple[Literal, ...]:
    def position(literal: Literal) -> tuple[bool, int, Atom]:
        rank = _READING_ORDER.get(literal.atom.predicate, len(PREDICATES) * 2)
        return not literal.positive, rank, literal.atom

    return tuple(sorted(literals, key=position))

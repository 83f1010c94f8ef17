"""Gather like instances into one operator, whose preconditions held before all of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import combinations

from operator_gen.conditions import (
    ClassRule,
    Group,
    Occurrence,
    class_rules,
    order_rules,
    size_rules,
)
from operator_gen.lifting import Instance
from operator_gen.state_classes import StateClasses
from world_model.logic import EQUALS, Atom, Literal, Parameter, StripsAction, unequal
from world_model.names import numbered
from world_model.ontology import TABLE, Hierarchy, Kind
from world_model.predicates.containment import CONTAINED
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES, converse_of

_READING_ORDER = {name: rank for rank, name in enumerate([*PREDICATES, EQUALS])}

Evidence = Mapping[Instance, Sequence[Occurrence]]


@dataclass(frozen=True, order=True)
class Schema(StripsAction):
    """An operator before it has a name and a cost."""

    activity: str
    parameters: tuple[Parameter, ...]
    preconditions: tuple[Literal, ...]
    effects: tuple[Literal, ...]
    facts: tuple[Atom, ...]
    """The preconditions that are the user's facts."""
    occurrences: tuple[Occurrence, ...]
    not_always: tuple[Atom, ...]
    """What was true before some of its instances only, and so is not required."""
    seen_types: tuple[tuple[str, ...], ...]
    """For each parameter that it handles or changes, the types that it was seen with."""
    sized: tuple[Occurrence, ...]
    """The placements that bear out its size rule, if it has one."""
    class_rules: tuple[ClassRule, ...]
    position: Atom | None = field(default=None, compare=False)
    """The position that it gives, if it is a variant of a plain schema."""
    plain_count: int = 0
    """How often that plain schema was seen."""


def cluster(evidence: Evidence, classes: StateClasses) -> list[Schema]:
    """Merge like instances into schemas. The order of `evidence` does not matter."""
    groups = list(_groups(evidence, classes.hierarchy))
    sizes = {n: (atom, seen) for n, atom, seen in size_rules(groups)}
    by_class = defaultdict(list)
    for number, rule in class_rules(groups, classes):
        by_class[number].append(rule)
    return [
        schema
        for number, group in enumerate(groups)
        for plain in [_schema(group, sizes.get(number), by_class[number], classes.hierarchy)]
        for schema in (plain, *_with_positions(plain, group, classes.hierarchy))
    ]


def _groups(evidence: Evidence, hierarchy: Hierarchy) -> Iterator[Group]:
    """Group instances by activity and effects. Each parameter must have a declared common type."""
    alike = defaultdict(list)
    for instance in sorted(evidence):
        roots = tuple(map(hierarchy.root, instance.types))
        alike[instance.activity, instance.parameters, instance.effects, roots].append(instance)

    for members in alike.values():
        types = _common((member.types for member in members), hierarchy)
        yield Group(types, {member: evidence[member] for member in members})


def _common(seen: Iterable[Sequence[str]], hierarchy: Hierarchy) -> tuple[str, ...]:
    return tuple(
        reduce(lambda one, other: hierarchy.common_type(one, other) or one, types)
        for types in zip(*seen, strict=True)
    )


def _with_positions(plain: Schema, group: Group, hierarchy: Hierarchy) -> Iterator[Schema]:
    """A placement beside something teaches the plain placement, and a variant with neighbours."""
    alike = defaultdict(list)
    for member in group.members:
        for own in member.positionings:
            roots = tuple(map(hierarchy.root, own.types))
            alike[replace(own, types=roots)].append((own.types, group.members[member]))
    thing = plain.parameters[1] if alike else plain.parameters[0]
    for own, seen in alike.items():
        taken = [parameter.variable for parameter in plain.parameters]
        *variables, spare = numbered([*["?neighbour"] * len(own.kinds), "?ground"], taken)
        neighbours = list(map(Parameter, variables, _common((t for t, _ in seen), hierarchy)))
        # A push along one support has no part for that.
        stays = not group.first.placings
        ground = (
            (TABLE if own.ground == TABLE else spare)
            if stays
            else group.first.placings[0].arguments[1]
        )
        standing = [
            n.variable
            for n, kind in zip(neighbours, own.kinds, strict=True)
            if kind != Kind.SURFACE
        ]
        needs = [Literal(ON_TOP(name, ground)) for name in standing + [thing.variable] * stays]
        needs += (
            unequal(one.variable, other.variable)
            for one, other in combinations([thing, *neighbours], 2)
            if hierarchy.common_type(one.type, other.type)
        )
        position = Atom(own.predicate, (thing.variable, *variables))
        effects = (position, converse_of(position), ON_TOP(thing.variable, ground))
        yield replace(
            plain,
            parameters=(
                *plain.parameters,
                *neighbours,
                *[Parameter(spare, own.ground)] * (ground == spare),
            ),
            preconditions=in_reading_order({*plain.preconditions, *needs}),
            effects=in_reading_order({*plain.effects, *map(Literal, effects)}),
            occurrences=tuple(sorted(each for _, shown in seen for each in shown)),
            position=position,
            plain_count=len(plain.occurrences),
        )


def _schema(
    group: Group,
    size_rule: tuple[Atom, tuple[Occurrence, ...]] | None,
    by_class: Sequence[ClassRule],
    hierarchy: Hierarchy,
) -> Schema:
    first, members = group.first, list(group.members)
    true = [
        {literal.atom for literal in m.held if literal.positive} | set(m.facts) for m in members
    ]
    always, ever = set.intersection(*true), set.union(*true)
    at_times = ever - always
    never = {literal.atom for member in members for literal in member.held} - ever
    # What can be done to a thing in a container can be done to it in the open.
    changed = {effect.atom for effect in first.effects}
    always = {a for a in always if a.predicate != CONTAINED.name or a in changed}
    typed = list(zip(first.parameters, group.types, strict=True))
    # Two parameters of related types could stand for one object, which was never seen.
    never |= {
        Atom(EQUALS, (one.variable, other.variable))
        for (one, one_type), (other, other_type) in combinations(typed, 2)
        if one.type == other.type and hierarchy.common_type(one_type, other_type)
    }
    earlier = order_rules(group, hierarchy)
    always |= {atom for _, atom in earlier} | set(size_rule[:1] if size_rule else ())
    preconditions = {*map(Literal, always), *(Literal(atom, False) for atom in never)}
    preconditions |= {rule.literal for rule in by_class}
    return Schema(
        first.activity,
        (*(Parameter(p.variable, own) for p, own in typed), *(p for p, _ in earlier)),
        in_reading_order(preconditions),
        in_reading_order(first.effects),
        tuple(fact for fact in first.facts if fact in always),
        group.occurrences,
        tuple(sorted(atom for atom in at_times if Literal(atom) not in preconditions)),
        tuple(tuple(sorted(set(seen))) for seen in zip(*(m.types for m in members), strict=True)),
        size_rule[1] if size_rule else (),
        tuple(by_class),
    )


def in_reading_order(literals: Iterable[Literal]) -> tuple[Literal, ...]:
    def position(literal: Literal) -> tuple[bool, int, Atom]:
        rank = _READING_ORDER.get(literal.atom.predicate, len(PREDICATES) * 2)
        return not literal.positive, rank, literal.atom

    return tuple(sorted(literals, key=position))

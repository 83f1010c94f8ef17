"""The rules that a learned domain keeps to, in English, each with its evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from operator_gen.clustering import Schema
from operator_gen.conditions import Occurrence
from operator_gen.learning import LearnedDomain, LearnedOperator
from world_model.abilities import a_place, abilities_of, places_changed_by, positions_given_by
from world_model.english import briefly_listed, counted, listed, one_of, with_article
from world_model.logic import EQUALS, Domain, Literal
from world_model.ontology import ANY_OF, TABLE, Activity, Kind
from world_model.predicates.size import NARROWER
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import PLACING


@dataclass(frozen=True)
class Rule:
    text: str
    evidence: str
    """Of a rule that has ended, why it has."""
    key: tuple[str, ...] = field(default=(), compare=False)
    """The type that is handled, and then what stays the same when only the wording changes."""
    lists_places: bool = False
    """Whether it says where a type goes, and so gives way to any new move that is shown."""

    def __str__(self) -> str:
        return f"{self.text}: {self.evidence}."


def rules_of(learned: LearnedDomain) -> list[Rule]:
    """Grouped by the type that is handled."""
    items = {item.schema: item for item in learned.operators if item.schema.parameters[1:]}
    domain = learned.domain
    by_type, positions = (defaultdict[str, list[LearnedOperator]](list) for _ in range(2))
    for schema, item in items.items():
        (positions if schema.position else by_type)[schema.parameters[1].type].append(item)

    def inherited(thing: str) -> Iterator[LearnedOperator]:
        for parent in learned.hierarchy.lineage(thing):
            yield from by_type.get(parent, ()) if parent != thing else ()

    rules = [
        rule
        for thing, own in sorted(by_type.items())
        for rule in (
            *_destinations(thing, [*own, *inherited(thing)], domain),
            *_positions(thing, positions[thing], domain),
            *_sizes(thing, own, domain),
            *(rule for item in own for rule in _conditions(thing, item, domain)),
        )
    ]
    return list({rule.key: rule for rule in rules}.values())


def _destinations(thing: str, items: Sequence[LearnedOperator], domain: Domain) -> Iterator[Rule]:
    ways, occurrences = dict[str, None](), list[Occurrence]()
    for item in items:
        for place in places_changed_by(item.operator, arriving=True).values():
            types = [_types(item.schema)[support] for support in place.supports]
            pushed = " (by a push)" * (item.activity == Activity.PUSH)
            ways[f"{place.relation}to {a_place(thing, types)}{pushed}"] = None
            occurrences += item.occurrences
    if ways:
        text = f"{_a_thing(thing, domain)} goes only {listed(sorted(ways), 'or')}"
        yield Rule(text, _evidence(occurrences, "placement"), (thing, *sorted(ways)), True)


def _positions(thing: str, items: Sequence[LearnedOperator], domain: Domain) -> Iterator[Rule]:
    ways = {way for item in items for way in positions_given_by(item.operator, domain)}
    if ways:
        text = f"{_a_thing(thing, domain)} can be set {listed(sorted(ways), 'or')}"
        occurrences = [occurrence for item in items for occurrence in item.occurrences]
        yield Rule(
            text,
            _evidence(occurrences, "placement").removesuffix(", no exception"),
            (thing, *sorted(ways)),
            True,
        )


def _sizes(thing: str, items: Sequence[LearnedOperator], domain: Domain) -> Iterator[Rule]:
    for position, (does, does_not) in enumerate([("wider", "narrower"), ("narrower", "wider")]):
        ruled = {
            _types(item.schema)[need.atom.arguments[1 - position]]: item.schema.sized
            for item in items
            for need in item.schema.preconditions
            if item.schema.sized
            and need.atom.predicate == NARROWER.name
            and need.atom.arguments[position] == item.schema.parameters[1].variable
        }
        if ruled:
            yield Rule(
                f"{_a_thing(thing, domain)} goes on {with_article(listed(sorted(ruled), 'or'))} "
                f"only if that is {does}, and never on a {does_not} one",
                _evidence([seen for own in ruled.values() for seen in own], "placement"),
                (thing, does),
            )


def _conditions(thing: str, item: LearnedOperator, domain: Domain) -> Iterator[Rule]:
    """The states, facts and places that an operator needs, apart from what it merely undoes."""
    schema, abilities = item.schema, list(abilities_of(item.operator, domain))
    action, nouns = listed([ability.in_english() for ability in abilities]), _nouns(schema)
    words = [e for e in schema.effects if e.atom.predicate not in PREDICATES]
    by_class = {rule.literal: rule for rule in schema.class_rules}
    noun = "placement" if places_changed_by(item.operator, arriving=True) else "time"
    for need in schema.preconditions if abilities else ():
        is_used_up = need.positive and any(e.atom.arguments != need.atom.arguments for e in words)
        if need.negated() in schema.effects and not (is_used_up and need.negated() in words):
            continue
        if (condition := _condition(need, schema, nouns)) is None:
            continue
        rule = by_class.get(need)
        scope = ", if it can be" * bool(rule and rule.has_outsiders and need.positive)
        evidence = _evidence(rule.occurrences if rule else schema.occurrences, noun)
        yield Rule(f"To {action}, {condition}{scope}", evidence, (thing, action, condition))


def _condition(need: Literal, schema: Schema, nouns: Mapping[str, str]) -> str | None:
    word, names = need.atom.predicate, [nouns[term] for term in need.atom.arguments]
    if need.atom in schema.facts:
        return f'"{word}" must hold of {listed(names)}'
    if word in PLACING:
        return f"{names[0]} must already be {'on' if word == ON_TOP.name else 'in'} {names[1]}"
    if word in (*PREDICATES, EQUALS):
        return None
    return f"{names[0]} must {'' if need.positive else 'not '}be {word}"


def _nouns(schema: Schema) -> dict[str, str]:
    """Of two things of one type, the first is the one that is handled."""
    nouns = {TABLE: "the table"}
    for number, parameter in enumerate(schema.parameters):
        noun = f"the {parameter.type}"
        if number >= len(schema.seen_types):
            noun = one_of(parameter.type)
        elif noun in nouns.values():
            noun = f"the other {parameter.type}"
        nouns[parameter.variable] = noun
    return nouns


def _types(schema: Schema) -> dict[str, str]:
    return {TABLE: Kind.SUPPORT} | {p.variable: p.type for p in schema.parameters}


def _a_thing(thing: str, domain: Domain) -> str:
    has_typed_kin = any(thing == k and own in domain.supertypes for k, own in ANY_OF.items())
    return one_of(thing).capitalize() + " of no type" * has_typed_kin


def _evidence(occurrences: Iterable[Occurrence], noun: str) -> str:
    demos = [occurrence.demo for occurrence in occurrences]
    names = sorted(set(demos))
    where = briefly_listed(names)
    return f"{counted(len(demos), noun)} in {where}{', no exception' * (len(demos) > 1)}"

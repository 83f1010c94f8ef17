"""Merge the lifted demonstrations into one typed and costed domain."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from operator_gen.clustering import Schema, cluster, in_reading_order
from operator_gen.conditions import Occurrence
from operator_gen.costs import frequency_costs
from operator_gen.lifted_demo import LiftedDemo, ShownMove, Vocabulary
from operator_gen.lifting import Instance
from operator_gen.naming import name_of
from operator_gen.slips import Slip, find_slips
from operator_gen.state_classes import StateClasses
from operator_gen.vocabulary import joint_vocabulary
from world_model.logic import Domain, Literal, Operator, Parameter
from world_model.names import numbered
from world_model.ontology import ANY_OF, SUPERTYPES, TABLE, Activity, Hierarchy, Kind
from world_model.physics.obstacles import Obstacle
from world_model.predicates.containment import CONTAINED
from world_model.predicates.hand import ACTED_ON, IN_HAND
from world_model.predicates.states import class_atom, is_class_word, state_word
from world_model.predicates.support import BRIDGING, CARRIES_TWO, sparing_bridges, sparing_pairs
from world_model.predicates.vocabulary import CORE_PREDICATES, PREDICATES

_REQUIREMENTS = (":strips", ":typing", ":negative-preconditions", ":equality", ":action-costs")
_NO_TYPES = Hierarchy()


@dataclass(frozen=True)
class LearnedOperator:
    operator: Operator
    schema: Schema

    @property
    def activity(self) -> str:
        return self.schema.activity

    @property
    def occurrences(self) -> tuple[Occurrence, ...]:
        return self.schema.occurrences

    @property
    def count(self) -> int:
        return len(self.occurrences)

    @property
    def demos(self) -> list[str]:
        return sorted({occurrence.demo for occurrence in self.occurrences})


@dataclass(frozen=True, order=True)
class SetAside:
    """A segment that teaches nothing."""

    occurrence: Occurrence
    activity: str
    reason: str


@dataclass(frozen=True)
class LearnedDomain:
    operators: tuple[LearnedOperator, ...]
    set_aside: tuple[SetAside, ...]
    vocabulary: Vocabulary
    classes: StateClasses
    slips: tuple[Slip, ...]
    precedents: tuple[Obstacle, ...]
    moves: Mapping[str, tuple[ShownMove, ...]]
    """The moves of each demonstration, by its name."""

    @property
    def hierarchy(self) -> Hierarchy:
        return self.classes.hierarchy

    @cached_property
    def domain(self) -> Domain:
        """Beyond the core, it declares only the predicates and kinds that it uses."""
        operators = tuple(learned.operator for learned in self.operators)
        used = {x.atom.predicate for o in operators for x in o.literals}
        built_in = (p for n, p in PREDICATES.items() if n in CORE_PREDICATES or n in used)
        words = [*self.vocabulary.states, *sorted(filter(is_class_word, used))]
        states = map(state_word, words)
        predicates = {predicate.name: predicate.parameters for predicate in (*built_in, *states)}
        for name, arity in sorted(self.vocabulary.arities.items()):
            predicates[name] = tuple(Parameter(f"?x{n + 1}", Kind.SUPPORT) for n in range(arity))
        supertypes = self._supertypes(operators, predicates.values())
        domain = Domain(
            "demonstrated",
            supertypes,
            {TABLE: Kind.SUPPORT},
            operators,
            predicates=predicates,
            requirements=_REQUIREMENTS,
        )
        for operator in operators:
            atoms = (x.atom for x in operator.literals)
            domain = domain.admitting(atoms, operator.types, Kind.SUPPORT)
        return domain

    def _supertypes(
        self, operators: Iterable[Operator], predicates: Iterable[tuple[Parameter, ...]]
    ) -> dict[str, str]:
        """The type hierarchy. A type with operators of its own becomes a sibling of its kind."""
        used = {parameter.type for operator in operators for parameter in operator.parameters}
        own = self.hierarchy.supertypes(self.vocabulary.kinds)
        for root in set(map(self.hierarchy.root, used)) & own.keys():
            if own[root] in used:
                own[root] = ANY_OF[Kind(own[root])]
        split = {kind: parent for kind, parent in ANY_OF.items() if parent in own.values()}
        named = {*used, *own.values(), *(p.type for places in predicates for p in places)}
        kinds = {k: v for k, v in SUPERTYPES.items() if k != Kind.CONTAINER or k in named}
        return kinds | dict.fromkeys(split.values(), Kind.SUPPORT) | split | own


def learn(
    lifted_demos: Mapping[str, LiftedDemo], hierarchy: Hierarchy = _NO_TYPES
) -> LearnedDomain:
    """`lifted_demos` is keyed by the demonstrations' names. Their order does not matter."""
    evidence: dict[Instance, list[Occurrence]] = defaultdict(list)
    set_aside, slips = [], tuple(find_slips(lifted_demos))
    slipped = {Occurrence(slip.demo, start_s) for slip in slips for start_s in slip.starts_s}
    for demo, lifted in lifted_demos.items():
        for instance, starts_s in lifted.starts_s.items():
            if kept := [Occurrence(demo, s) for s in starts_s if (demo, s) not in slipped]:
                evidence[instance] += kept
        set_aside += [
            SetAside(Occurrence(demo, o.start_s), o.activity, o.reason) for o in lifted.omissions
        ]
    vocabulary = joint_vocabulary(lifted_demos, hierarchy)
    shown = dict(sorted(lifted_demos.items()))
    classes = StateClasses({demo: lifted.entities for demo, lifted in shown.items()}, hierarchy)
    schemas = cluster(evidence, classes)
    return LearnedDomain(
        _operators(_without_needless_guards(schemas, evidence)),
        tuple(sorted(set_aside)),
        vocabulary,
        classes,
        slips,
        tuple(dict.fromkeys(found for lifted in shown.values() for found in lifted.precedents)),
        {demo: lifted.moves for demo, lifted in shown.items()},
    )


def _without_needless_guards(
    schemas: Iterable[Schema], instances: Iterable[Instance]
) -> list[Schema]:
    """Drop `(not (contained ...))` if nothing was ever in a container. A task can add it back."""
    literals = (x for instance in instances for x in (*instance.held, *instance.effects))
    if any(x.positive and x.atom.predicate == CONTAINED.name for x in literals):
        return list(schemas)
    return [
        replace(
            s,
            preconditions=tuple(
                x for x in s.preconditions if x.positive or x.atom.predicate != CONTAINED.name
            ),
        )
        for s in schemas
    ]


def _operators(schemas: Sequence[Schema]) -> tuple[LearnedOperator, ...]:
    counts = defaultdict(list)
    for schema in (schema for schema in schemas if not schema.position):
        counts[schema.activity].append(len(schema.occurrences))
    costs = {activity: frequency_costs(own) for activity, own in counts.items()}
    variants = [(s, *variant) for s in sorted(schemas) for variant in _variants(s)]
    names = numbered("-".join([name_of(s), *ending]) for s, ending, _ in variants)
    operators = [
        LearnedOperator(
            Operator(
                name,
                s.parameters,
                preconditions,
                s.effects,
                # A position costs one more, so that it is given only where it is wanted.
                costs[s.activity][s.plain_count or len(s.occurrences)] + bool(s.position),
                str(s.activity),
            ),
            s,
        )
        for name, (s, _, preconditions) in zip(names, variants, strict=True)
    ]
    used = {x.atom.predicate for s in schemas for x in s.literals}
    for predicate, sparing in (
        (BRIDGING, sparing_bridges),
        (BRIDGING, _letting_go_of_no_bridge),
        (CARRIES_TWO, sparing_pairs),
    ):
        if predicate.name in used:
            operators = [replace(item, operator=sparing(item.operator)) for item in operators]
    # In the order of a hand's work, which ends with its return to rest.
    order = [*Activity][1:]
    return tuple(
        sorted(
            operators,
            key=lambda o: (
                o.activity == Activity.IDLE_MOTION,
                [*order, o.activity].index(o.activity),
                o.operator.name,
            ),
        )
    )


def _letting_go_of_no_bridge(operator: Operator) -> Operator:
    """Letting go on one support would leave the hand acting on a bridge's other pier."""
    ended = operator.deleted
    supports = [atom.arguments[1] for atom in ended if atom.predicate == ACTED_ON.name]
    if len(supports) != 1 or supports == [TABLE]:
        return operator
    held = (atom.arguments[1] for atom in ended if atom.predicate == IN_HAND.name)
    guards = (Literal(BRIDGING(name), positive=False) for name in held)
    return replace(operator, preconditions=tuple(dict.fromkeys([*operator.preconditions, *guards])))


def _variants(schema: Schema) -> list[tuple[list[str], tuple[Literal, ...]]]:
    """The ending of each one's name, and its preconditions.

    STRIPS has no "or", so the things outside a rule's class get an operator of their own.
    """
    variants = [(list[str](), schema.preconditions)]
    for rule in (r for r in schema.class_rules if r.has_outsiders and r.literal.positive):
        word, outside = rule.literal.atom.predicate, Literal(class_atom(rule.literal.atom), False)
        within, without = ([f"if-{word}"], []) if rule.is_borrowed else ([], [f"without-{word}"])
        variants = [
            variant
            for ending, needs in variants
            for variant in (
                (ending + within, needs),
                (ending + without, in_reading_order({*needs, outside} - {rule.literal})),
            )
        ]
    return variants

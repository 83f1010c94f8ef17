"""Merge the demonstrations' lessons into one typed and costed domain."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from operator_gen.clustering import Schema, Sighting, cluster
from operator_gen.costs import frequency_costs
from operator_gen.lessons import Lesson, Vocabulary
from operator_gen.lifting import Instance
from operator_gen.naming import name_schemas
from operator_gen.vocabulary import joint_vocabulary
from world_model.logic import Domain, Operator, Parameter
from world_model.ontology import SUPERTYPES, TABLE, Activity, Hierarchy, Kind
from world_model.predicates.containment import CONTAINED
from world_model.predicates.size import NARROWER
from world_model.predicates.states import state_word
from world_model.predicates.support import BRIDGING, sparing_bridges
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
    def sightings(self) -> tuple[Sighting, ...]:
        return self.schema.sightings

    @property
    def count(self) -> int:
        return len(self.sightings)

    @property
    def demos(self) -> list[str]:
        return sorted({sighting.demo for sighting in self.sightings})


@dataclass(frozen=True, order=True)
class SetAside:
    """A segment that teaches nothing."""

    sighting: Sighting
    activity: str
    reason: str


@dataclass(frozen=True)
class LearnedDomain:
    operators: tuple[LearnedOperator, ...]
    set_aside: tuple[SetAside, ...]
    vocabulary: Vocabulary
    hierarchy: Hierarchy

    @cached_property
    def domain(self) -> Domain:
        """Beyond the core, it declares only the predicates and kinds that it uses."""
        operators = tuple(learned.operator for learned in self.operators)
        used = {x.atom.predicate for o in operators for x in (*o.preconditions, *o.effects)}
        built_in = (p for n, p in PREDICATES.items() if n in CORE_PREDICATES or n in used)
        states = map(state_word, self.vocabulary.states)
        predicates = {predicate.name: predicate.parameters for predicate in (*built_in, *states)}
        for name, arity in sorted(self.vocabulary.arities.items()):
            predicates[name] = tuple(Parameter(f"?x{n + 1}", Kind.SUPPORT) for n in range(arity))
        own_types = self.hierarchy.supertypes(self.vocabulary.kinds)
        kinds = {*own_types.values(), *(p.type for o in operators for p in o.parameters)}
        kinds |= {parameter.type for places in predicates.values() for parameter in places}
        supertypes = {k: v for k, v in SUPERTYPES.items() if k != Kind.CONTAINER or k in kinds}
        domain = Domain(
            "demonstrated",
            supertypes | own_types,
            {TABLE: Kind.SUPPORT},
            operators,
            predicates=predicates,
            requirements=_REQUIREMENTS,
        )
        for operator in operators:
            types = {parameter.variable: parameter.type for parameter in operator.parameters}
            atoms = (x.atom for x in (*operator.preconditions, *operator.effects))
            domain = domain.admitting(atoms, types, Kind.SUPPORT)
        return domain


def learn(lessons: Mapping[str, Lesson], hierarchy: Hierarchy = _NO_TYPES) -> LearnedDomain:
    """`lessons` has each demonstration's, by its name. Their order does not matter."""
    evidence: dict[Instance, list[Sighting]] = defaultdict(list)
    set_aside = []
    for demo, lesson in lessons.items():
        for instance, starts_s in lesson.starts_s.items():
            evidence[instance] += (Sighting(demo, start_s) for start_s in starts_s)
        set_aside += [
            SetAside(Sighting(demo, o.start_s), o.activity, o.reason) for o in lesson.omissions
        ]
    vocabulary = joint_vocabulary(lessons, hierarchy)
    schemas = cluster(evidence, hierarchy, use_sizes=NARROWER.name not in vocabulary.arities)
    schemas = _without_needless_guards(schemas, evidence)
    return LearnedDomain(
        _operators(schemas, vocabulary), tuple(sorted(set_aside)), vocabulary, hierarchy
    )


def _without_needless_guards(
    schemas: Iterable[Schema], instances: Iterable[Instance]
) -> list[Schema]:
    """With nothing ever in a container, `contained` only clutters. A task can add it back."""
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


def _operators(schemas: Sequence[Schema], vocabulary: Vocabulary) -> tuple[LearnedOperator, ...]:
    counts = defaultdict(list)
    for schema in schemas:
        counts[schema.activity].append(len(schema.sightings))
    costs = {activity: frequency_costs(own) for activity, own in counts.items()}
    operators = [
        LearnedOperator(
            Operator(
                name,
                s.parameters,
                s.preconditions,
                s.effects,
                costs[s.activity][len(s.sightings)],
                str(s.activity),
            ),
            s,
        )
        for s, name in name_schemas(schemas).items()
    ]
    used = {x.atom.predicate for s in schemas for x in (*s.preconditions, *s.effects)}
    if BRIDGING.name in used - vocabulary.arities.keys():
        operators = [replace(item, operator=sparing_bridges(item.operator)) for item in operators]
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

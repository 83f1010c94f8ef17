"""Merge the demonstrations' lessons into counted operators, and cost them by frequency."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from operator_gen.lessons import Lesson, draw_lesson
from operator_gen.lifting import Schema
from operator_gen.naming import name_schemas
from world_model.demonstration import Observation
from world_model.errors import InputError
from world_model.logic import Domain, Operator, Parameter
from world_model.ontology import MOVE_CYCLE, PREDICATES, SUPERTYPES, TABLE, Activity, Kind

_REQUIREMENTS = (":strips", ":typing", ":negative-preconditions", ":equality", ":action-costs")


class Sighting(NamedTuple):
    demo: str
    start_s: float


@dataclass(frozen=True)
class LearnedOperator:
    operator: Operator
    activity: Activity
    sightings: tuple[Sighting, ...]

    @property
    def count(self) -> int:
        return len(self.sightings)

    @property
    def demos(self) -> list[str]:
        return sorted({sighting.demo for sighting in self.sightings})


@dataclass(frozen=True, order=True)
class SetAside:
    """An observation that teaches nothing, because its move broke an invariant."""

    sighting: Sighting
    activity: Activity
    reason: str


@dataclass(frozen=True)
class LearnedDomain:
    operators: tuple[LearnedOperator, ...]
    set_aside: tuple[SetAside, ...]
    arities: Mapping[str, int]
    """Of the user's facts."""

    @property
    def domain(self) -> Domain:
        predicates = {
            name: tuple(Parameter(*parameter) for parameter in predicate.parameters)
            for name, predicate in PREDICATES.items()
        }
        for name, arity in sorted(self.arities.items()):
            predicates[name] = tuple(Parameter(f"?x{n + 1}", Kind.SUPPORT) for n in range(arity))
        return Domain(
            "demonstrated",
            SUPERTYPES,
            {TABLE: Kind.SUPPORT},
            tuple(learned.operator for learned in self.operators),
            predicates=predicates,
            requirements=_REQUIREMENTS,
        )


def learn(observations: Iterable[Observation]) -> LearnedDomain:
    """The operators that `observations` show. The order of the observations does not matter."""
    by_demo = defaultdict(list)
    for observation in observations:
        by_demo[observation.demo].append(observation)
    return merge({demo: draw_lesson(seen) for demo, seen in by_demo.items()})


def merge(lessons: Mapping[str, Lesson]) -> LearnedDomain:
    """`lessons` has each demonstration's, by its name."""
    sightings: dict[Schema, list[Sighting]] = defaultdict(list)
    set_aside = []
    arities: dict[str, tuple[int, str]] = {}
    for demo, lesson in lessons.items():
        for schema, starts_s in lesson.starts_s.items():
            sightings[schema] += (Sighting(demo, start_s) for start_s in starts_s)
        set_aside += [SetAside(Sighting(demo, s), act, why) for s, act, why in lesson.set_aside]
        for name, arity in lesson.arities.items():
            if arities.setdefault(name, (arity, demo))[0] != arity:
                raise InputError(
                    f"{arities[name][1]} and {demo} say {name} of different numbers of objects. "
                    "Remove one, and add it again with another word."
                )
    return LearnedDomain(
        _operators(sightings),
        tuple(sorted(set_aside)),
        {name: arity for name, (arity, _) in arities.items()},
    )


def frequency_costs(counts: Iterable[int]) -> dict[int, int]:
    """Diehl's cost for each count of one activity's variants: 1 if it is the only one, up to 100.

    Past a hundred sightings rounding makes ties, and then the rarer costs one more.
    """
    descending = sorted(counts, reverse=True)
    costs: dict[int, int] = {}
    for count in dict.fromkeys(descending):
        by_formula = 1 + round(99 * (1 - count / sum(descending)))
        costs[count] = max(by_formula, max(costs.values(), default=0) + 1)
    return costs


def _operators(sightings: dict[Schema, list[Sighting]]) -> tuple[LearnedOperator, ...]:
    costs = {
        activity: frequency_costs(len(v) for s, v in sightings.items() if s.activity == activity)
        for activity in Activity
    }
    operators = [
        LearnedOperator(
            Operator(
                name,
                schema.parameters,
                schema.preconditions,
                schema.effects,
                costs[schema.activity][len(sightings[schema])],
            ),
            schema.activity,
            tuple(sorted(sightings[schema])),
        )
        for schema, name in name_schemas(sightings).items()
    ]
    return tuple(sorted(operators, key=lambda o: (MOVE_CYCLE.index(o.activity), o.operator.name)))

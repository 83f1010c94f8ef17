"""Merge lifted observations into counted operators, and cost them by frequency."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from operator_gen.lifting import Schema, lift
from operator_gen.naming import name_schemas
from world_model.demonstration import Observation
from world_model.invariants import violations
from world_model.operators import Domain, Operator
from world_model.vocabulary import SUPERTYPES, TABLE, Activity, Kind


@dataclass(frozen=True, order=True)
class Sighting:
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

    @property
    def domain(self) -> Domain:
        operators = tuple(learned.operator for learned in self.operators)
        return Domain("demonstrated", SUPERTYPES, {TABLE: Kind.SUPPORT}, operators)


def learn(observations: Iterable[Observation]) -> LearnedDomain:
    """The operators that `observations` show. The order of the observations does not matter."""
    moves: dict[tuple[str, int], list[Observation]] = defaultdict(list)
    for observation in observations:
        moves[observation.demo, observation.move].append(observation)

    sightings: dict[Schema, list[Sighting]] = defaultdict(list)
    set_aside = []
    for move in moves.values():
        # One impossible state puts the whole move in doubt.
        reason = _impossibility(move)
        for observation in move:
            sighting = Sighting(observation.demo, observation.start_s)
            if reason is None:
                sightings[lift(observation)].append(sighting)
            else:
                set_aside.append(SetAside(sighting, observation.activity, reason))
    return LearnedDomain(_operators(sightings), tuple(sorted(set_aside)))


def frequency_cost(count: int, activity_count: int) -> int:
    """Diehl's cost: 1 for an activity's only variant, rising to 100 as a variant grows rare."""
    return 1 + round(99 * (1 - count / activity_count))


def _impossibility(move: list[Observation]) -> str | None:
    reasons = (
        reason
        for observation in move
        for state in (observation.before, observation.after)
        for reason in violations(state, observation.kinds)
    )
    return min(reasons, default=None)


def _operators(sightings: dict[Schema, list[Sighting]]) -> tuple[LearnedOperator, ...]:
    totals: Counter[Activity] = Counter()
    for schema, seen in sightings.items():
        totals[schema.activity] += len(seen)
    operators = [
        LearnedOperator(
            Operator(
                name,
                schema.parameters,
                schema.preconditions,
                schema.effects,
                frequency_cost(len(sightings[schema]), totals[schema.activity]),
            ),
            schema.activity,
            tuple(sorted(sightings[schema])),
        )
        for schema, name in name_schemas(sightings).items()
    ]
    # A move reads from its reach to its release.
    order = [*list(Activity)[1:], Activity.IDLE_MOTION]
    return tuple(sorted(operators, key=lambda o: (order.index(o.activity), o.operator.name)))

"""What one demonstration teaches: its observations, lifted or set aside."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from operator_gen.lifting import Schema, lift
from world_model.demonstration import Observation
from world_model.invariants import violations
from world_model.ontology import Activity


@dataclass(frozen=True)
class Lesson:
    starts_s: Mapping[Schema, tuple[float, ...]]
    """When each schema was seen."""
    set_aside: tuple[tuple[float, Activity, str], ...]
    """When each observation that teaches nothing began, and the invariant that its move broke."""
    arities: Mapping[str, int]
    """Of the user's facts."""


def draw_lesson(observations: Iterable[Observation]) -> Lesson:
    moves = defaultdict(list)
    arities: dict[str, int] = {}
    for observation in sorted(observations, key=lambda seen: seen.start_s):
        moves[observation.move].append(observation)
        arities |= {fact.predicate: len(fact.arguments) for fact in observation.facts}

    starts_s = defaultdict(list)
    set_aside = []
    for move in moves.values():
        # One impossible state puts the whole move in doubt.
        reason = _impossibility(move)
        for observation in move:
            if reason is None:
                starts_s[lift(observation)].append(observation.start_s)
            else:
                set_aside.append((observation.start_s, observation.activity, reason))
    return Lesson({s: tuple(times) for s, times in starts_s.items()}, tuple(set_aside), arities)


def _impossibility(move: list[Observation]) -> str | None:
    """What is wrong elsewhere on the table does not count, since lifting leaves it out."""
    concerned = {name for o in move for atom in o.before ^ o.after for name in atom.arguments}
    reasons = (
        reason
        for observation in move
        for state in (observation.before, observation.after)
        for culprits, reason in violations(state, observation.kinds)
        if not concerned.isdisjoint(culprits)
    )
    return min(reasons, default=None)

"""Relaxed reachability: what could ever hold if no step undid another. All else is out of reach."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import product

from world_model.logic import EQUALS, Domain, Literal, Operator, Problem, State, Step, net_effects

_MOST_STEPS = 50_000


@dataclass(frozen=True)
class Relaxation:
    initial: State
    reached: Set[Literal]
    achievers: Mapping[Literal, Sequence[Step]]
    """Every step that has a literal as an effect, whether or not it can be taken."""

    def can_hold(self, literal: Literal) -> bool:
        return literal.holds_in(self.initial) or literal in self.reached


def groundings(domain: Domain, objects: Mapping[str, str]) -> Iterator[Step]:
    """Every operator with all objects of its types, the cheapest operators first."""
    for operator in sorted(domain.operators, key=lambda o: (o.cost, o.name)):
        yield from map(operator.ground, product(*_candidates(operator, domain, objects)))


def relax(domain: Domain, problem: Problem) -> Relaxation | None:
    """None if the task is too large to ground here."""
    sizes = (math.prod(map(len, _candidates(o, domain, problem.objects))) for o in domain.operators)
    if sum(sizes) > _MOST_STEPS:
        return None
    achievers, waiting = defaultdict(list), defaultdict(list)
    steps, unmet_counts, ready = list[Step](), list[int](), list[Step]()
    for step in groundings(domain, problem.objects):
        unmet = {need for need in step.preconditions if not need.holds_in(problem.initial)}
        if any(need.atom.predicate == EQUALS for need in unmet):
            continue
        for effect in net_effects(step.effects):
            achievers[effect].append(step)
        for need in unmet:
            waiting[need].append(len(steps))
        ready += [] if unmet else [step]
        steps.append(step)
        unmet_counts.append(len(unmet))
    reached: set[Literal] = set()
    while ready:
        for effect in set(net_effects(ready.pop().effects)) - reached:
            reached.add(effect)
            for number in waiting[effect]:
                unmet_counts[number] -= 1
                ready += [] if unmet_counts[number] else [steps[number]]
    return Relaxation(problem.initial, reached, dict(achievers))


def _candidates(operator: Operator, domain: Domain, objects: Mapping[str, str]) -> list[list[str]]:
    types = {**objects, **domain.constants}
    return [[n for n in types if domain.is_a(types[n], p.type)] for p in operator.parameters]

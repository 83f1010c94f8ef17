"""Ground operators, and compute reachability in the delete relaxation."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import product

from planner.engines.process import Deadline
from world_model.logic import (
    EQUALS,
    Domain,
    Literal,
    Operator,
    Problem,
    State,
    Step,
    all_hold,
    net_effects,
)

_MOST_STEPS = 40_000

_Binding = Mapping[str, str]


@dataclass(frozen=True)
class Relaxation:
    """Relaxed reachability. Whatever it does not reach, no plan does."""

    initial: State
    reached: Set[Literal]
    steps: Sequence[Step]
    """Those whose preconditions are all reached."""

    def can_hold(self, literal: Literal) -> bool:
        return literal.holds_in(self.initial) or literal in self.reached


def relax(domain: Domain, problem: Problem, deadline: Deadline) -> Relaxation | None:
    """Ground the task and compute its relaxed reachability. None if it is too large for that."""
    count = sum(
        math.prod(map(len, choices))
        for operator in domain.operators
        for choices in _choices(operator, domain, problem, _joined(operator, domain, problem))
    )
    if count > _MOST_STEPS:
        return None
    steps = []
    for step in groundings(domain, problem):
        deadline.check()
        steps.append(step)
    return relaxed(steps, problem.initial)


def relaxed(steps: Iterable[Step], initial: State) -> Relaxation:
    listed, unmet_counts, waiting = list[Step](), list[int](), defaultdict(list)
    for number, step in enumerate(steps):
        unmet = {need for need in step.preconditions if not need.holds_in(initial)}
        for need in unmet:
            waiting[need].append(number)
        listed.append(step)
        unmet_counts.append(len(unmet))
    reached, ready = set[Literal](), [n for n, count in enumerate(unmet_counts) if not count]
    for number in ready:
        for effect in set(net_effects(listed[number].effects)) - reached:
            reached.add(effect)
            for other in waiting[effect]:
                unmet_counts[other] -= 1
                ready += [] if unmet_counts[other] else [other]
    return Relaxation(initial, reached, [listed[number] for number in sorted(ready)])


def groundings(domain: Domain, problem: Problem) -> Iterator[Step]:
    """The steps whose unchanging preconditions hold, those of the cheapest operators first."""
    for operator in sorted(domain.operators, key=lambda o: (o.cost, o.name)):
        fixed = [
            n
            for n, x in enumerate(operator.preconditions)
            if x.atom.predicate not in domain.fluents
        ]
        for step in _steps(operator, domain, problem, _joined(operator, domain, problem)):
            if all(step.preconditions[n].holds_in(problem.initial) for n in fixed):
                yield step


def achievers(literal: Literal, domain: Domain, problem: Problem) -> Iterator[Step]:
    """Every step that has it as an effect, whether or not the step could ever be taken."""
    for operator in domain.operators:
        for step in _steps(operator, domain, problem, bindings_giving(literal, operator)):
            equalities = (x for x in step.preconditions if x.atom.predicate == EQUALS)
            if all_hold(equalities, ()) and literal in net_effects(step.effects):
                yield step


def bindings_giving(literal: Literal, operator: Operator) -> list[_Binding]:
    like = (
        effect.atom.arguments
        for effect in operator.effects
        if (effect.atom.predicate, effect.positive) == (literal.atom.predicate, literal.positive)
    )
    return [b for terms in like if (b := _unified(terms, literal.atom.arguments, {})) is not None]


def _joined(operator: Operator, domain: Domain, problem: Problem) -> list[_Binding]:
    """The bindings that satisfy an operator's static preconditions, found by joining the facts."""
    bindings: list[_Binding] = [{}]
    for atom in (need.atom for need in operator.preconditions if need.positive):
        if atom.predicate not in (*domain.fluents, EQUALS):
            facts = sorted(f.arguments for f in problem.initial if f.predicate == atom.predicate)
            unified = (_unified(atom.arguments, fact, b) for b, fact in product(bindings, facts))
            bindings = [binding for binding in unified if binding is not None]
    return bindings


def _unified(terms: Sequence[str], names: Sequence[str], binding: _Binding) -> _Binding | None:
    extended = dict(binding)
    for term, name in zip(terms, names, strict=False):
        if (extended.setdefault(term, name) if term.startswith("?") else term) != name:
            return None
    return extended


def _choices(
    operator: Operator, domain: Domain, problem: Problem, bindings: Sequence[_Binding]
) -> Iterator[list[list[str]]]:
    """For each binding, the objects that each parameter may be."""
    types = {**problem.objects, **domain.constants} if bindings else {}
    fitting = {
        p.variable: dict.fromkeys(n for n in types if domain.is_a(types[n], p.type))
        for p in operator.parameters
    }
    for bound in bindings:
        yield [
            [bound[v]] * (bound[v] in names) if v in bound else list(names)
            for v, names in fitting.items()
        ]


def _steps(
    operator: Operator, domain: Domain, problem: Problem, bindings: Sequence[_Binding]
) -> Iterator[Step]:
    for choices in _choices(operator, domain, problem, bindings):
        yield from map(operator.ground, product(*choices))

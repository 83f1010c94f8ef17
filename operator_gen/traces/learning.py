"""Signature and traces in, domain out: noise, then effects, then preconditions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from operator_gen.traces.beliefs import Beliefs, Model
from operator_gen.traces.delete_effects import with_unseen_deletes
from operator_gen.traces.effects import fit_effects
from operator_gen.traces.invariants import Prover
from operator_gen.traces.noise import Noise, estimate_noise
from operator_gen.traces.pruning import pruned
from operator_gen.traces.timelines import Candidate, Effects, Evidence, arrange
from operator_gen.traces.trace_file import Ground, Trace
from operator_gen.traces.truth_before import truth_before
from world_model.logic import Domain, Literal, Operator, unequal
from world_model.progress import Progress, no_progress

_MOST_REFITS = 3


@dataclass(frozen=True)
class TracedDomain:
    domain: Domain
    noise: float
    """The estimated share of atoms that the traces misreport."""
    counts: Mapping[str, int]
    """How often each action was taken."""

    @property
    def unobserved(self) -> list[str]:
        return [name for name, count in self.counts.items() if not count]


def learn_from_traces(
    signature: Domain, traces: Sequence[Trace], progress: Progress = no_progress
) -> TracedDomain:
    """An action that no trace takes gets no effect, and so is in no plan."""
    progress("Learning", 0)
    evidence = arrange(signature, traces)
    progress("Learning", 0.25)
    effects, noise = _effects_and_noise(evidence)
    progress("Learning", 0.75)
    negatives = _allows(signature, ":negative-preconditions")
    always = dict(_always_before(evidence, effects, noise))
    model = Model(noise, effects, {c: value for c, value in always.items() if value or negatives})
    steps = defaultdict(list)
    for step in (step for trace in traces for step in trace.steps):
        steps[step[0]].append(step)

    operators = []
    for operator in signature.operators:
        preconditions = _literals(operator, model.preconditions)
        if steps[operator.name] and negatives and _allows(signature, ":equality"):
            preconditions += _never_equal(signature, operator, steps[operator.name])
        operators.append(
            replace(operator, preconditions=preconditions, effects=_literals(operator, effects))
        )
    domain = replace(signature, operators=tuple(operators))
    prover = Prover(domain, Beliefs(evidence, model))
    if not negatives:  # Otherwise the preconditions rule out what was never seen.
        domain = with_unseen_deletes(
            domain, [c for c, value in always.items() if not value], prover
        )
    domain = pruned(domain, prover)
    return TracedDomain(domain, noise.rate, {o.name: len(steps[o.name]) for o in operators})


def _allows(signature: Domain, requirement: str) -> bool:
    return requirement in signature.requirements or ":adl" in signature.requirements


def _literals(operator: Operator, values: Mapping[Candidate, bool]) -> tuple[Literal, ...]:
    own = (Literal(c.atom, value) for c, value in values.items() if c.action == operator.name)
    return tuple(sorted(own, key=lambda literal: (not literal.positive, literal.atom)))


def _effects_and_noise(evidence: Evidence) -> tuple[Effects, Noise]:
    """Knowing the effects lengthens the runs that noise is measured on, so the two alternate."""
    noise = estimate_noise(evidence)
    for _ in range(_MOST_REFITS):
        effects = fit_effects(evidence.candidates, noise)
        assumed, noise = noise, estimate_noise(evidence, effects)
        if abs(noise.missed - assumed.missed) <= 0.3 * assumed.missed:
            break
    return effects, noise


def _always_before(
    evidence: Evidence, effects: Effects, noise: Noise
) -> Iterator[tuple[Candidate, bool]]:
    for candidate in evidence.candidates:
        before = truth_before(candidate, effects, noise)
        if before.always(True):
            yield candidate, True
        elif before.always(False):
            yield candidate, False


def _never_equal(
    signature: Domain, operator: Operator, steps: Sequence[Ground]
) -> tuple[Literal, ...]:
    return tuple(
        unequal(one.variable, other.variable)
        for (i, one), (j, other) in combinations(enumerate(operator.parameters, start=1), 2)
        if signature.within(one.type) & signature.within(other.type)
        and all(step[i] != step[j] for step in steps)
    )

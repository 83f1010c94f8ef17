"""Estimate the true states behind the noise, and find the literals that never hold together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from operator_gen.traces.noise import Noise
from operator_gen.traces.timelines import Candidate, Effects, Evidence, Timeline
from operator_gen.traces.trace_file import Ground, Trace


class Pattern(NamedTuple):
    """A literal over numbered variables."""

    positive: bool
    predicate: str
    variables: tuple[int, ...]


class Exclusion(NamedTuple):
    """Two literals that never hold together, where different variables are different objects.

    The first is positive. If the second is negative, it has no variable of its own, and the
    exclusion is an implication. They are equal if one atom is never true at all.
    """

    first: Pattern
    second: Pattern
    types: tuple[frozenset[str], ...]


@dataclass(frozen=True)
class _Standard:
    """The log odds at which an atom is believed, and the share of violations that is forgiven."""

    true_above: float
    false_below: float
    exceptions: float


def _standards(noise: Noise, state_count: int) -> tuple[_Standard, ...]:
    """Many fairly sure violations refute an exclusion, and so does one that is beyond doubt."""
    if not noise.rate:
        return (_Standard(0, 0, 0),)
    # Most atoms are false, so it takes more to believe one true. But a standard that no run of a
    # usual trace can meet would find no violation, and so let every exclusion pass.
    true_above = min(10, 0.99 * noise.log_odds(state_count, state_count))
    false_below = max(-6, 0.99 * noise.log_odds(0, state_count))
    return _Standard(true_above, false_below, 0.01), _Standard(20, -15, 0)


@dataclass(frozen=True)
class Model:
    """All that is learned before pruning."""

    noise: Noise
    effects: Effects
    preconditions: Mapping[Candidate, bool]


class Beliefs:
    def __init__(self, evidence: Evidence, model: Model) -> None:
        pairs = list(zip(evidence.traces, evidence.timelines, strict=True))
        usual_length = median_low([trace.state_count for trace in evidence.traces] or [1])
        self._traces = {
            standard: [_BelievedTrace(*pair, model, standard) for pair in pairs]
            for standard in _standards(model.noise, usual_length)
        }

    def respect(self, exclusion: Exclusion) -> bool:
        for standard, traces in self._traces.items():
            cases = sum(len(trace.true_atoms(exclusion.first.predicate)) for trace in traces)
            violations = (
                violation for trace in traces for violation in trace.violations(exclusion)
            )
            if any(islice(violations, int(standard.exceptions * cases), None)):
                return False
        return True


class _BelievedTrace:
    def __init__(
        self, trace: Trace, timelines: Mapping[Ground, Timeline], model: Model, standard: _Standard
    ) -> None:
        self._trace, self._timelines = trace, timelines
        self._model, self._standard = model, standard
        self._atoms = defaultdict(list)
        for atom in {**trace.readings, **timelines}:
            self._atoms[atom[0]].append(atom)
        self.true_atoms = cache(self._true_atoms)

    def violations(self, exclusion: Exclusion) -> Iterator[int]:
        """For each pair of atoms that break `exclusion`, the states in which they do."""
        first, second, _ = exclusion
        shared = [variable for variable in second.variables if variable in first.variables]
        partners = defaultdict(list)
        if second.positive:
            for binding, states in self._matches(second, exclusion):
                partners[tuple(binding[v] for v in shared)].append((binding, states))
        for binding, states in self._matches(first, exclusion):
            objects = tuple(binding[variable] for variable in shared)
            if not second.positive:
                both = states & self._states((second.predicate, *objects), False)
                yield from [both] if both else []
            for other, other_states in partners.get(objects, ()):
                if states & other_states and _all_differ(binding | other):
                    yield states & other_states

    def _matches(
        self, pattern: Pattern, exclusion: Exclusion
    ) -> Iterator[tuple[dict[int, str], int]]:
        possible = self._trace.possible_types
        for (_, *objects), states in self.true_atoms(pattern.predicate):
            binding = dict(zip(pattern.variables, objects, strict=True))
            if (
                [binding[variable] for variable in pattern.variables] == objects
                and _all_differ(binding)
                and all(possible[name] & exclusion.types[v] for v, name in binding.items())
            ):
                yield binding, states

    def _true_atoms(self, predicate: str) -> list[tuple[Ground, int]]:
        believed = ((atom, self._states(atom, True)) for atom in self._atoms[predicate])
        return [(atom, states) for atom, states in believed if states]

    def _states(self, atom: Ground, value: bool) -> int:
        """A bit for each state in which `atom` surely has `value`."""
        timeline = self._timelines.get(atom) or Timeline(
            self._trace.readings.get(atom, 0), self._trace.state_count
        )
        states, required = 0, 0
        for step, candidates in timeline.touches.items():
            required |= any(self._model.preconditions.get(c) == value for c in candidates) << step
        for first, length, given in timeline.runs(self._model.effects):
            run = ((1 << length) - 1) << first
            odds = self._model.noise.log_odds(timeline.true_readings(first, length), length)
            plain = odds > self._standard.true_above if value else odds < self._standard.false_below
            if given == value or (given is None and (plain or run & required)):
                states |= run
        return states


def _all_differ(binding: Mapping[int, str]) -> bool:
    return len(set(binding.values())) == len(binding)

"""The atoms that an action may test or change, and the history of each ground one in a trace."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from operator_gen.traces.trace_file import Ground, Trace
from world_model.errors import InputError
from world_model.logic import Atom, Domain, Operator

MAX_CANDIDATES = 20_000


@dataclass(eq=False)
class Candidate:
    """A well-typed atom over an action's parameters and the constants."""

    action: str
    atom: Atom
    uses: list[tuple["Timeline", int]] = field(default_factory=list)
    """What it stood for each time that the action was taken, and at which step."""


Effects = Mapping[Candidate, bool]
"""The candidates that are added (true) or deleted (false)."""

Run = tuple[int, int, bool | None]
"""States in which an atom cannot change: the first, how many, and the value an effect gave it."""


@dataclass(eq=False)
class Timeline:
    readings: int
    """A bit for each state, as in `Trace`."""
    state_count: int
    touches: dict[int, list[Candidate]] = field(default_factory=dict)
    """For each step, the candidates that stand for this atom: several, if parameters coincide."""

    def runs(self, effects: Effects) -> list[Run]:
        runs: list[Run] = []
        first, value = 0, None
        for step, candidates in self.touches.items():
            outcomes = [effects[candidate] for candidate in candidates if candidate in effects]
            # As in PDDL, adding wins over deleting.
            if outcomes and any(outcomes) != value:
                runs.append((first, step + 1 - first, value))
                first, value = step + 1, any(outcomes)
        runs.append((first, self.state_count - first, value))
        return runs

    def true_readings(self, first: int, length: int) -> int:
        return (self.readings >> first & (1 << length) - 1).bit_count()


@dataclass(frozen=True)
class Evidence:
    """The traces, arranged by candidate and by ground atom."""

    traces: Sequence[Trace]
    candidates: Sequence[Candidate]
    """Those of the actions that were seen."""
    timelines: Sequence[Mapping[Ground, Timeline]]
    """For each trace, the atoms that some step could have touched."""


def arrange(signature: Domain, traces: Sequence[Trace]) -> Evidence:
    seen = {step[0] for trace in traces for step in trace.steps}
    operators = {o.name: o for o in signature.operators if o.name in seen}
    candidates = {name: list(_candidates(signature, o)) for name, o in operators.items()}
    all_timelines = []
    for trace in traces:
        timelines: dict[Ground, Timeline] = {}
        for step, (action, *objects) in enumerate(trace.steps):
            variables = (parameter.variable for parameter in operators[action].parameters)
            binding = dict(zip(variables, objects, strict=True))
            for candidate in candidates[action]:
                terms = candidate.atom.arguments
                atom = (candidate.atom.predicate, *map(binding.get, terms, terms))
                if atom not in timelines:
                    timelines[atom] = Timeline(trace.readings.get(atom, 0), trace.state_count)
                timelines[atom].touches.setdefault(step, []).append(candidate)
                candidate.uses.append((timelines[atom], step))
        all_timelines.append(timelines)
    return Evidence(traces, [c for group in candidates.values() for c in group], all_timelines)


def _candidates(signature: Domain, operator: Operator) -> Iterator[Candidate]:
    terms = operator.types | dict(signature.constants)
    fillers = {
        predicate: [
            [term for term, kind in terms.items() if signature.is_a(kind, place.type)]
            for place in places
        ]
        for predicate, places in signature.predicates.items()
    }
    if sum(prod(map(len, choices)) for choices in fillers.values()) > MAX_CANDIDATES:
        raise InputError(
            f"Over {MAX_CANDIDATES:,} atoms can be made from the constants and the parameters "
            f"of {operator.name}, which is the limit. Give them narrower types in the signature."
        )
    for predicate, choices in fillers.items():
        for arguments in product(*choices):
            yield Candidate(operator.name, Atom(predicate, arguments))

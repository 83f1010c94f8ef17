"""Read trajectories as AMLGym, OffLAM, FAMA and SAM write them, checked against a signature.

A trace may have millions of atoms, so states are scanned as text, and each spelling is read once.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path

from world_model.logic import OBJECT, Domain, Parameter
from world_model.names import suggestions
from world_model.pddl.findings import Findings, LineError
from world_model.pddl.sexpr import parse, plain_text, typed_names

Ground = tuple[str, ...]
"""A predicate or action, then its objects. There are too many of them to be `Atom`s."""

# Long trajectories are cut into traces of this length, which keeps the learner's time linear.
_MOST_STEPS = 64

_BRACKETED = r"\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)"
_ITEM = re.compile(_BRACKETED)
_OPENING = re.compile(r"\s*\(\s*(?::?(trajectory|observation)\b|(?=\(\s*:init\b))")
_OBJECTS = re.compile(r"\s*\(\s*:objects\b([^()]*)\)")
_PART = re.compile(rf"\s*(\()\s*(:state|:init|:action|operator\s*:)\s*((?:{_BRACKETED}\s*)*+)")
_STATES = (":state", ":init")
_PARTLY_OBSERVED = re.compile(r"\s*\(\s*:?(?:solution|observations)\b")
_CLOSING = re.compile(r"\s*\)")
_SPACE = re.compile(r"\s*")
_NO_FACT = re.compile(r"\(\s*(not|=)\s*\(")
_NEGATED = re.compile(r"\(\s*not\s*\(([^()]*)")


@dataclass(frozen=True)
class Trace:
    steps: Sequence[Ground]
    readings: Mapping[Ground, int]
    """Bit `t` is set if the atom is listed in state `t`, which is the one before step `t`."""
    possible_types: Mapping[str, frozenset[str]]
    """A trace gives no types, so an object may be of any that its uses allow."""
    atom_count: int
    """How many well-typed atoms there are, listed or not."""

    @property
    def state_count(self) -> int:
        return len(self.steps) + 1


def read_traces(path: Path, signature: Domain) -> list[Trace]:
    text, position = plain_text(path), 0
    traces: list[Trace] = []
    with Findings().of(path):
        if "," in text:
            raise LineError.at(text, text.index(","), "put only spaces between names, no commas.")
        while not (traces and _SPACE.fullmatch(text, position)):
            trajectory = _Trajectory(signature, text)
            position = trajectory.read_from(position)
            traces += trajectory.traces()
    return traces


class _Trajectory:
    def __init__(self, signature: Domain, text: str) -> None:
        self._signature, self._text = signature, text
        self._actions = {operator.name: operator.parameters for operator in signature.operators}
        self._possible = {name: signature.within(t) for name, t in signature.constants.items()}
        self._narrowed_by = {c: f"a constant of type {t}" for c, t in signature.constants.items()}
        self._atoms: dict[str, Ground | None] = {}
        self._steps: list[Ground] = []
        self._state_count = 0
        self._observed: dict[Ground, bool] = {}
        self._pieces: list[dict[str, int]] = [{}]

    def read_from(self, position: int) -> int:
        """Returns where the trajectory ends."""
        opening = _OPENING.match(self._text, position)
        if _PARTLY_OBSERVED.match(self._text, position):
            cause = "this holds observations, which may leave atoms out. Give whole trajectories."
            raise self._fault(position, cause)
        if opening is None:
            raise self._unexpected(position, "`(:trajectory`")
        position = opening.end()
        if objects := _OBJECTS.match(self._text, position):
            self._read_objects(objects)
            position = objects.end()
        while part := _PART.match(self._text, position):
            wanted = "state" if self._state_count == len(self._steps) else "action"
            if (part[2] in _STATES) != (wanted == "state"):
                raise self._unexpected(position, f"`(:{wanted}`, as states and actions alternate")
            closing = _CLOSING.match(self._text, part.end())
            if closing is None:
                raise self._unexpected(part.end(), f"`(name object ...)` or the {wanted}'s `)`")
            (self._read_state if wanted == "state" else self._read_action)(part)
            if wanted == "state" and opening[1] == "observation":
                self._check_is_whole(part)
            position = closing.end()
        if self._state_count == len(self._steps):
            raise self._unexpected(position, "`(:state`, as a trace begins and ends with one")
        closing = _CLOSING.match(self._text, position)
        if closing is None:
            raise self._unexpected(position, "`(:action` or the trajectory's `)`")
        return closing.end()

    def traces(self) -> Iterator[Trace]:
        members = Counter(self._possible.values())
        atom_count = sum(
            prod(
                sum(n for types, n in members.items() if types <= self._signature.within(p.type))
                for p in parameters
            )
            for parameters in self._signature.predicates.values()
        )
        for number, piece in enumerate(self._pieces):
            readings: dict[Ground, int] = {}
            for spelling, states in piece.items():
                if atom := self._atoms[spelling]:
                    readings[atom] = readings.get(atom, 0) | states
            steps = self._steps[number * _MOST_STEPS : (number + 1) * _MOST_STEPS]
            yield Trace(steps, readings, self._possible, atom_count)

    def _read_objects(self, objects: re.Match[str]) -> None:
        for name, (kind, *_) in typed_names(parse(objects[1])):
            if kind not in (OBJECT, *self._signature.supertypes):
                raise self._fault(objects.start(1), f"the signature has no type `{kind[:40]}`.")
            self._possible.setdefault(str(name), self._signature.within(kind))
            self._narrowed_by.setdefault(str(name), f"declared to be of type {kind}")

    def _read_state(self, part: re.Match[str]) -> None:
        spellings = _ITEM.findall(part[3])
        if not self._atoms.keys() >= set(spellings):
            for item in _ITEM.finditer(self._text, *part.span(3)):
                if item[0] not in self._atoms:
                    self._atoms[item[0]] = (
                        None
                        if _NO_FACT.match(item[0])
                        else self._checked(item, "predicate", self._signature.predicates)
                    )
        index = self._state_count - (len(self._pieces) - 1) * _MOST_STEPS
        piece, bit = self._pieces[-1], 1 << index
        for spelling in spellings:
            piece[spelling] = piece.get(spelling, 0) | bit
        if index == _MOST_STEPS:
            self._pieces.append(dict.fromkeys(spellings, 1))
        self._state_count += 1

    def _check_is_whole(self, state: re.Match[str]) -> None:
        """Where false atoms are listed too, one that is not listed is unknown, and not false."""
        now = {tuple(atom.split()): False for atom in _NEGATED.findall(state[3])}
        now |= dict.fromkeys(filter(None, map(self._atoms.get, _ITEM.findall(state[3]))), True)
        before, self._observed = self._observed, now
        lost = [atom for atom in before.keys() ^ now.keys() if before.get(atom) or now.get(atom)]
        if lost and self._steps and not all([*before.values(), *now.values()]):
            cause = f"({' '.join(min(lost))}) is observed in only one of this state and the last."
            raise self._fault(state.start(1), f"{cause} Give whole states, not partial ones.")

    def _read_action(self, part: re.Match[str]) -> None:
        items = list(_ITEM.finditer(self._text, *part.span(3)))
        if len(items) != 1:
            raise self._fault(part.start(1), "a step is one action: `(:action (name object ...))`.")
        self._steps.append(self._checked(items[0], "action", self._actions))

    def _checked(
        self, item: re.Match[str], what: str, declared: Mapping[str, Sequence[Parameter]]
    ) -> Ground:
        name, *objects = item[0][1:-1].split() or [""]
        if "(" in item[0][1:]:
            raise self._fault(item.start(), f"`({name}` holds a bracket. Is a `)` missing?")
        if name not in declared:
            known = ", ".join(suggestions(name, declared))
            cause = f"the signature has no {what} `{name[:40]}`. It has {known or 'none'}."
            raise self._fault(item.start(), cause)
        ground = (name, *objects)
        if len(objects) != len(declared[name]):
            form = " ".join([name, *(parameter.variable for parameter in declared[name])])
            raise self._fault(item.start(), f"({' '.join(ground)[:200]}) does not fit ({form}).")
        for thing, parameter in zip(objects, declared[name], strict=True):
            allowed = self._signature.within(parameter.type)
            before = self._possible.get(thing)
            if before is not None and before.isdisjoint(allowed):
                raise self._fault(
                    item.start(),
                    f"({' '.join(ground)}) needs {thing} to be of type {parameter.type}, "
                    f"but it is {self._narrowed_by[thing]}.",
                )
            if before is None or not before <= allowed:
                self._possible[thing] = allowed & (before or allowed)
                self._narrowed_by[thing] = f"of type {parameter.type} in ({' '.join(ground)})"
        return ground

    def _unexpected(self, position: int, expected: str) -> LineError:
        rest = self._text[position:].lstrip()
        if not rest:
            return self._fault(position, f"the file ends too soon. Expected {expected}.")
        found = rest[:30].splitlines()[0]
        return self._fault(len(self._text) - len(rest), f"found `{found}`. Expected {expected}.")

    def _fault(self, position: int, cause: str) -> LineError:
        return LineError.at(self._text, position, cause)

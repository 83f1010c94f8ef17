"""Turn what a user asks to be mended into corrections."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from demo2plan.workspace.mends.history import Correction, StoredDemo
from demo2plan.workspace.mends.moves import ConfirmMove, Drop, Insert, Redirect
from demo2plan.workspace.mends.objects import (
    AddSurface,
    Forget,
    MakeContainer,
    Rename,
    SetKind,
    SetStart,
    SetType,
)
from demo2plan.workspace.mends.words import DropChange, InsertChange, SetFacts
from planner.goals.meaning import scene_of
from planner.goals.reading import describe
from planner.goals.words import Words
from world_model.demonstration import Demonstration
from world_model.english import counted, listed
from world_model.errors import InputError, Remedy
from world_model.lexicon import PREPOSITIONS, Lexicon
from world_model.logic import Atom
from world_model.ontology import Entity, Kind
from world_model.predicates.states import OPEN
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import Relation

T = TypeVar("T")


@dataclass(frozen=True)
class TransitionMend:
    """A mend of one move or change of state. Numbers are those from before the request."""

    move: int | None = None
    event: int | None = None
    insert: str | None = None
    """An object, or a state such as "drawer is open"."""
    onto: str | None = None
    on_top: bool = False
    drop: bool = False
    meant: bool = False
    at_s: float | None = None

    @staticmethod
    def of(given: Mapping[str, Any]) -> "TransitionMend":
        if not given.keys() <= (known := vars(TransitionMend())).keys():
            raise InputError(f"A mend of another move may have only {listed(list(known))}.")
        return TransitionMend(**given)


@dataclass(frozen=True)
class MendRequest:
    """All mends of one request. An object that it renames may go by either name."""

    transitions: Sequence[TransitionMend] = ()
    start: str | None = None
    renames: Sequence[tuple[str, str]] = ()
    surfaces: Sequence[str] = ()
    containers: Sequence[str] = ()
    types: Sequence[tuple[str, str | None]] = ()
    kinds: Sequence[tuple[str, str]] = ()
    forgotten: Sequence[str] = ()
    facts: Sequence[Atom] | None = None

    def corrections(self, demo: StoredDemo) -> list[Correction]:
        shown, names = demo.demonstration, {_word(old): _word(new) for old, new in self.renames}
        subjects = [f"the name of {_word(old)}" for old, _ in self.renames]
        subjects += [f"the kind of {_word(name)}" for name, _ in self.kinds]
        subjects += [f"the kind of {name}" for name in self.containers]
        subjects += [f"move {mend.move}" for mend in self.transitions if mend.move]
        subjects += [f"event {mend.event}" for mend in self.transitions if mend.event]
        for subject in (subject for subject, count in Counter(subjects).items() if count > 1):
            raise InputError(f"This mends {subject} twice. Give it one correction.")
        present = {item.name for item in shown.objects}
        olds = _Names({new: old for old, new in names.items() if new not in present})
        found: list[Correction] = [AddSurface(_word(name)) for name in self.surfaces]
        found += [MakeContainer(olds[name]) for name in self.containers]
        found += [SetType(olds[name], own) for name, own in self.types]
        found += [_of_kind(olds[name], _word(kind)) for name, kind in self.kinds]
        transitions = [c for mend in self.transitions for c in _of_transition(mend, shown, olds)]
        # A move may have to go before its object can become a surface.
        found = [*(c for c in transitions if isinstance(c, Drop)), *found]
        found += [] if self.start is None else [self._restart(self.start, demo, olds)]
        found += [correction for correction in transitions if not isinstance(correction, Drop)]
        found += [Forget(olds[name]) for name in self.forgotten]
        found += [Rename(names)] if names else []
        if self.facts is not None:
            news = {old: new for old, new in names.items() if old not in names.values()}
            found.append(SetFacts(tuple(fact.substitute(news) for fact in self.facts)))
        if not found:
            raise InputError("Give one correction, or several.", Remedy.GIVE_ONE_CORRECTION)
        return found

    def _restart(self, text: str, demo: StoredDemo, olds: "_Names") -> SetStart:
        said = describe(text, "scene", _lexicon(demo.demonstration))
        first = demo.demonstration.first_scene
        kinds = first.kinds | {_word(name): Kind.SURFACE for name in self.surfaces}
        kinds |= {olds[name]: Kind.CONTAINER for name in self.containers}
        kinds |= {olds[name]: Kind(_word(kind)) for name, kind in self.kinds}
        entities = {name: Entity(name, kinds.get(olds[name], Kind.BLOCK)) for name in said.names}
        if (scene := scene_of(said, entities)).positions:
            raise InputError(
                "A start says what is on or in what. Positions are learned from moves."
            )
        # To say that something is open is not to say where it is.
        unplaced = {name for name, *_ in said.states} - {name for name, _ in said.places}
        places = {olds[n]: p.renamed(olds.of) for n, p in scene.places.items() if n not in unplaced}
        # What only an earlier start had said of an object goes, unless it is said again.
        restarts = (c for c in demo.corrections if isinstance(c, SetStart))
        told = {word for restart in restarts for _, word, value in restart.states if value}
        states = {
            (name, word): False
            for name in map(olds.__getitem__, said.names)
            for word in sorted(told.intersection(first.entities.get(name, Entity(name)).words))
        }
        states |= {(olds[name], word): value for name, word, value in said.states}
        return SetStart(
            {name: place.support for name, place in places.items()},
            tuple(name for name, place in places.items() if place.relation == Relation.IN),
            {name: place.also_on for name, place in places.items() if place.also_on},
            tuple((name, word, value) for (name, word), value in states.items()),
        )


@dataclass(frozen=True)
class _Names:
    """What each typed name was before the request."""

    of: Mapping[str, str]

    def __getitem__(self, typed: str) -> str:
        return self.of.get(_word(typed), _word(typed))


def _of_transition(
    mend: TransitionMend, shown: Demonstration, olds: _Names
) -> Iterator[Correction]:
    words = Words(mend.onto or "", Lexicon())
    found = words.phrase_at(0, PREPOSITIONS)
    position = found and words[found[1]] and PREPOSITIONS[found[0]]
    if position and not (position.predicates[0] in POSITIONS and len(position.predicates) == 1):
        position = None
    named = words.text(found[1]).removeprefix("the ") if found and position else mend.onto or ""
    supports = sorted({olds[name] for name in re.split(r"(?i)\s+and\s+", named, maxsplit=1)})
    if position and len(supports) != position.objects:
        raise InputError(f"{mend.onto!r} must name {counted(position.objects, 'object')}.")
    place = (
        supports[0],
        supports[1] if supports[1:] else None,
        mend.on_top,
        position.predicates[0] if position else None,
    )
    if mend.on_top and mend.onto is None:
        raise InputError("Say what it went on top of.", Remedy.GIVE_ONE_CORRECTION)
    match mend.move, mend.event, mend.insert, mend.onto, mend.drop, mend.at_s:
        case int(number), None, None, onto, False, None if onto is not None or mend.meant:
            move = _numbered(shown.moves, number, "move", shown.name)
            yield from [Redirect(move.block, move.release_s, *place)] * (onto is not None)
            yield from [ConfirmMove(move.block, move.release_s)] * mend.meant
        case int(number), None, None, None, True, None if not mend.meant:
            move = _numbered(shown.moves, number, "move", shown.name)
            yield Drop(move.block, move.release_s)
        case None, int(number), None, None, True, None if not mend.meant:
            event = _numbered(shown.events, number, "event", shown.name)
            yield DropChange(event.block, event.word, event.time_s)
        case None, None, str(block), str(), False, (float() | int()) as at_s if not mend.meant:
            yield Insert(olds[block], at_s, *place)
        case None, None, str(text), None, False, (float() | int()) as at_s if not mend.meant:
            said = describe(text, "change of state", _lexicon(shown))
            if said.places or not said.states:
                raise InputError(
                    f'{text[:80]!r} is not only a state, like "drawer is open". For a move, '
                    "give its object, and where it went.",
                    Remedy.GIVE_ONE_CORRECTION,
                )
            yield from (InsertChange(olds[n], word, value, at_s) for n, word, value in said.states)
        case _:
            raise InputError(
                "Give one correction for each move or event: where it went, that it never "
                "happened, or that it was meant. One that was missed needs its time.",
                Remedy.GIVE_ONE_CORRECTION,
            )


def _of_kind(name: str, kind: str) -> Correction:
    match kind:
        case Kind.CONTAINER:
            return MakeContainer(name)
        case Kind.BLOCK:
            return SetKind(name, Kind.BLOCK)
        case Kind.SURFACE:
            return SetKind(name, Kind.SURFACE)
    raise InputError(
        f"Cannot make {name} a {kind[:40]!r}. Write it like tray=surface, with block, surface "
        "or container."
    )


def _numbered(items: Sequence[T], number: int, noun: str, demo: str) -> T:
    if not 1 <= number <= len(items):
        raise InputError(
            f"There is no {noun} {number}: {demo} has {counted(len(items), noun)}, numbered from 1."
        )
    return items[number - 1]


def _word(typed: str) -> str:
    return typed.strip().lower()


def _lexicon(shown: Demonstration) -> Lexicon:
    """In a demonstration that has `open`, "shut" is its opposite. Any other word is a new one."""
    words = {*(w for item in shown.objects for w in item.words), *(e.word for e in shown.events)}
    return Lexicon(states=sorted(words) if OPEN in words else None)

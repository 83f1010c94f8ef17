"""Corrections in the user's own words: changes of state, and facts."""

from dataclasses import dataclass, replace
from typing import Literal

from demo2plan.workspace.mends.moves import check_time, nearest_hand, settled, with_a_hand
from demo2plan.workspace.mends.objects import check_known
from world_model.errors import InputError
from world_model.logic import Atom
from world_model.predicates.vocabulary import as_typed
from world_model.recording import Recording, Touch
from world_model.tracks import StateChange

_SAME_CHANGE_S = 1.0
_TOUCH_S = 0.4
"""How long the hand is taken to be at the object, before the change and after it."""


@dataclass(frozen=True)
class InsertChange:
    block: str
    word: str
    value: bool
    time_s: float
    kind: Literal["insert-change"] = "insert-change"

    def apply(self, recording: Recording) -> Recording:
        check_known(self.block, [item.name for item in recording.objects])
        check_time(recording, self.time_s)
        event = StateChange(self.block, self.word, self.value, self.time_s)
        if not event.alters(recording.scene_at(self.time_s)):
            state = f"{'' if self.value else 'not '}{self.word}"
            raise InputError(f"{self.block} is already {state} at {self.time_s:g} s")
        busy_s = [(move.grasp_s, move.release_s) for move in recording.moves]
        busy_s += [(touch.start_s, touch.end_s) for touch in recording.touches]
        touches = list(recording.touches)
        if not any(start_s <= self.time_s <= end_s + _TOUCH_S for start_s, end_s in busy_s):
            own = next(item for item in recording.objects if item.name == self.block)
            recording = with_a_hand(recording)
            hand = nearest_hand(recording, own.position, self.time_s)
            start_s = max([self.time_s - _TOUCH_S, 0, *(e for _, e in busy_s if e < self.time_s)])
            end_s = min([self.time_s + _TOUCH_S, *(s for s, _ in busy_s if s > self.time_s)])
            touches.append(Touch(self.block, hand, start_s, end_s))
        return replace(
            settled(recording, self.block, self.time_s),
            events=tuple(sorted([*recording.events, event], key=lambda e: e.time_s)),
            touches=tuple(sorted(touches, key=lambda touch: touch.start_s)),
        )

    def __str__(self) -> str:
        return f"At {self.time_s:.1f} s, {StateChange(self.block, self.word, self.value, 0)}"


@dataclass(frozen=True)
class DropChange:
    block: str
    word: str
    time_s: float
    kind: Literal["drop-change"] = "drop-change"

    def apply(self, recording: Recording) -> Recording:
        own = (e for e in recording.events if (e.block, e.word) == (self.block, self.word))
        wrong = min(own, key=lambda event: abs(event.time_s - self.time_s), default=None)
        if wrong is None or abs(wrong.time_s - self.time_s) > _SAME_CHANGE_S:
            raise InputError(f"{self.block} has no such change near {self.time_s:.1f} s")
        return replace(recording, events=tuple(e for e in recording.events if e is not wrong))

    def __str__(self) -> str:
        return f"At {self.time_s:.1f} s, the state {self.word} of {self.block} did not change"


@dataclass(frozen=True)
class SetFacts:
    facts: tuple[Atom, ...]
    kind: Literal["facts"] = "facts"

    def apply(self, recording: Recording) -> Recording:
        return replace(recording, facts=tuple(sorted(set(self.facts))))

    def __str__(self) -> str:
        return f"Its facts are: {', '.join(map(as_typed, self.facts)) or 'none'}"

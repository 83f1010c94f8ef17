"""A demonstration is a reading of its source, and then each mend in turn."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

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
from demo_capture.known_object import KnownObject
from demo_capture.perceiver import PerceiverName
from demo_capture.track_log.options import LogOptions
from world_model.demonstration import Demonstration
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.ontology import TABLE
from world_model.recording import Recording
from world_model.scene import Place

Correction = Annotated[
    Redirect
    | Drop
    | ConfirmMove
    | Insert
    | InsertChange
    | DropChange
    | SetFacts
    | SetStart
    | Rename
    | AddSurface
    | MakeContainer
    | SetType
    | SetKind
    | Forget,
    Field(discriminator="kind"),
]


@dataclass(frozen=True)
class Reading:
    """A source and how it was read. Adding the same again changes nothing."""

    sha256: str
    objects: tuple[KnownObject, ...] | None = None
    block_size_m: float | None = None
    containers: tuple[str, ...] = ()
    types: tuple[tuple[str, str | None], ...] = ()
    perceiver: PerceiverName | None = None
    """Of a video."""
    log: LogOptions = LogOptions()


@dataclass(frozen=True)
class Perception:
    reading: Reading
    tracks: str
    """The file in the demonstration's folder that has what was read."""
    carried: tuple[Correction, ...] = ()
    """What the user had already said when it was read."""


@dataclass(frozen=True)
class Mend:
    """One command, or one press of a button."""

    corrections: tuple[Correction, ...] = ()
    perception: Perception | None = None
    """Set if the source was read again. All earlier mends then count only as it carries them."""
    boxed: tuple[str, ...] = ()
    """The objects that were new to that reading."""

    def __str__(self) -> str:
        again = "It was read again" + f", with {', '.join(self.boxed)}" * bool(self.boxed)
        return ". ".join([*[again] * bool(self.perception), *map(str, self.corrections)])


@dataclass(frozen=True)
class StoredDemo:
    source: str
    """The name of the source's copy, in the demonstration's folder."""
    first: Perception
    demonstration: Demonstration
    """Derived from the rest, and from the tree."""
    mends: tuple[Mend, ...] = ()
    undone: tuple[Mend, ...] = ()
    """The one that would be redone comes last."""

    @property
    def name(self) -> str:
        return self.demonstration.name

    @property
    def perception(self) -> Perception:
        return next((m.perception for m in reversed(self.mends) if m.perception), self.first)

    @property
    def corrections(self) -> tuple[Correction, ...]:
        """Those in force on `perception`."""
        found = self.first.carried
        for mend in self.mends:
            found = (*(mend.perception.carried if mend.perception else found), *mend.corrections)
        return found

    @property
    def track_files(self) -> set[str]:
        later = (m.perception.tracks for m in (*self.mends, *self.undone) if m.perception)
        return {self.first.tracks, *later}

    def named(self, name: str) -> "StoredDemo":
        return replace(self, demonstration=replace(self.demonstration, name=name))

    def with_mend(self, mend: Mend) -> "StoredDemo":
        return replace(self, mends=(*self.mends, mend), undone=())

    def undoing(self) -> "StoredDemo":
        if not self.mends:
            raise InputError(f"{self.name} has no correction to undo.")
        return replace(self, mends=self.mends[:-1], undone=(*self.undone, self.mends[-1]))

    def redoing(self) -> "StoredDemo":
        if not self.undone:
            raise InputError(f"{self.name} has no correction to redo.")
        return replace(self, mends=(*self.mends, self.undone[-1]), undone=self.undone[:-1])


def corrected(recording: Recording, corrections: Iterable[Correction]) -> Recording:
    """A correction that no longer fits, as the video was read anew, becomes a doubt."""
    for correction in corrections:
        try:
            recording = correction.apply(recording)
        except InputError as error:
            doubt = Doubt(Concern.MISFIT, details=(str(error),))
            recording = replace(recording, doubts=(*recording.doubts, doubt))
    return _consistent(recording)


def _consistent(recording: Recording) -> Recording:
    """It is made so only after all corrections, so that none loses what a later one needs."""
    on = {item.name: item.on for item in recording.objects}
    moves, falls = [], sorted(recording.falls, key=lambda fall: -fall.time_s)
    for move in recording.moves:
        while falls and falls[-1].time_s < move.land_s:
            fall = falls.pop()
            on[fall.block] = (fall.place or Place()).support
        moves.append(replace(move, source=on[move.block]))
        on[move.block] = move.onto
    return replace(
        recording,
        moves=tuple(moves),
        events=tuple(e for e in recording.events if e.alters(recording.scene_at(e.time_s))),
        facts=tuple(fact for fact in recording.facts if {*fact.arguments} <= {*on, TABLE}),
    )


def later_names(corrections: Iterable[Correction], names: Iterable[str]) -> dict[str, str]:
    """What each is called after the corrections."""
    called = {name: name for name in names}
    for rename in (c for c in corrections if isinstance(c, Rename)):
        called = {name: rename.names.get(now, now) for name, now in called.items()}
    return called

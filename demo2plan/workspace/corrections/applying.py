"""Corrections are kept in order, and applied to whatever perception has read."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from demo2plan.workspace.corrections.moves import Drop, Insert, Intend, Redirect
from demo2plan.workspace.corrections.objects import (
    AddSurface,
    Forget,
    MakeContainer,
    Rekind,
    Rename,
    Restart,
    Retype,
)
from world_model.errors import InputError
from world_model.logic import Atom
from world_model.recording import Doubt, Recording
from world_model.scene import Place

Correction = (
    Redirect
    | Drop
    | Intend
    | Insert
    | Restart
    | Rename
    | AddSurface
    | MakeContainer
    | Retype
    | Rekind
    | Forget
)


def corrected(recording: Recording, corrections: Iterable[Correction]) -> Recording:
    """A correction that no longer fits, as the video was read anew, becomes a warning."""
    for correction in corrections:
        try:
            recording = correction.apply(recording)
        except InputError as error:
            doubt = Doubt(f"An earlier correction does not fit this reading: {error}.")
            recording = replace(recording, doubts=(*recording.doubts, doubt))
    on = {item.name: item.on for item in recording.objects}
    moves, falls = [], sorted(recording.falls, key=lambda fall: -fall.time_s)
    for move in recording.moves:
        while falls and falls[-1].time_s < move.land_s:
            fall = falls.pop()
            on[fall.block] = (fall.place or Place()).support
        moves.append(replace(move, source=on[move.block]))
        on[move.block] = move.onto
    return replace(recording, moves=tuple(moves))


def renamed_facts(
    facts: Sequence[Atom], corrections: Iterable[Correction], except_for: Collection[str] = ()
) -> list[Atom]:
    names = {name: name for fact in facts for name in fact.arguments if name not in except_for}
    for correction in corrections:
        if isinstance(correction, Rename):
            names |= {name: correction.new for name, now in names.items() if now == correction.old}
    return [fact.substitute(names) for fact in facts]

"""Turn what a user asks to be mended into corrections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from demo2plan.workspace.corrections.applying import Correction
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
from planner.goals import describe, scene_of
from world_model.demonstration import Demonstration
from world_model.english import counted
from world_model.errors import Cure, InputError
from world_model.ontology import Entity, Kind
from world_model.recording import ObservedMove
from world_model.scene import Relation


@dataclass(frozen=True)
class Request:
    move: int | None = None
    onto: str | None = None
    on_top: bool = False
    drop: bool = False
    insert: str | None = None
    at_s: float | None = None
    start: str | None = None
    rename: tuple[str, str] | None = None
    surface: str | None = None
    containers: Sequence[str] = ()
    types: Sequence[tuple[str, str | None]] = ()
    kinds: Sequence[tuple[str, str]] = ()
    forget: str | None = None
    meant: bool = False

    def corrections(self, shown: Demonstration) -> list[Correction]:
        declared: list[Correction] = [AddSurface(_word(self.surface))] if self.surface else []
        declared += [*map(MakeContainer, self.containers), *(Retype(*pair) for pair in self.types)]
        declared += [_of_kind(_word(name), _word(kind)) for name, kind in self.kinds]
        declared += [Forget(_word(self.forget))] if self.forget else []
        if self.meant and self.move is None:
            raise InputError("Say which move was meant.", Cure.GIVE_ONE_CORRECTION)
        if self.meant and self.move is not None:
            move = _numbered(shown, self.move)
            declared.append(Intend(move.block, move.release_s))
        match self.move, self.onto, self.drop, self.insert, self.at_s, self.start, self.rename:
            case int(number), str(onto), False, None, None, None, None:
                wrong = _numbered(shown, number)
                return [
                    *declared,
                    Redirect(wrong.block, wrong.release_s, *_supports(onto), self.on_top),
                ]
            case int(number), None, True, None, None, None, None:
                wrong = _numbered(shown, number)
                return [*declared, Drop(wrong.block, wrong.release_s)]
            case None, str(onto), False, str(block), (float() | int()) as at_s, None, None:
                return [*declared, Insert(_word(block), at_s, *_supports(onto), self.on_top)]
            case None, None, False, None, None, str(start), None:
                return [*declared, self._restart(start, shown)]
            case None, None, False, None, None, None, (str(old), str(new)):
                return [*declared, Rename(_word(old), _word(new))]
            case _, None, False, None, None, None, None if self.meant or (
                declared and not self.move
            ):
                return declared
        raise InputError(
            "Give one correction: a move and what it went onto, a move to drop, a move to insert "
            "with its object, place and time, the start, a new name, or the last one to undo.",
            Cure.GIVE_ONE_CORRECTION,
        )

    def _restart(self, text: str, shown: Demonstration) -> Restart:
        said = describe(text, "scene")
        entities = dict(shown.first_scene.entities)
        if self.surface:
            entities[_word(self.surface)] = Entity(_word(self.surface), Kind.SURFACE)
        entities |= {name: Entity(name, Kind.CONTAINER) for name in self.containers}
        scene = scene_of(said, {name: entities.get(name, Entity(name)) for name in said.names})
        # To say that something is open is not to say where it is.
        unplaced = {name for name, *_ in said.states} - {name for name, _ in said.places}
        places = {name: place for name, place in scene.places.items() if name not in unplaced}
        return Restart(
            {name: place.support for name, place in places.items()},
            tuple(name for name, place in places.items() if place.relation == Relation.IN),
            {name: place.also_on for name, place in places.items() if place.also_on},
            said.states,
        )


def _of_kind(name: str, kind: str) -> Correction:
    match kind:
        case Kind.CONTAINER:
            return MakeContainer(name)
        case Kind.BLOCK:
            return Rekind(name, Kind.BLOCK)
        case Kind.SURFACE:
            return Rekind(name, Kind.SURFACE)
    raise InputError(
        f"Cannot make {name} a {kind[:40]!r}. Write it like tray=surface, with block, surface "
        "or container."
    )


def _supports(text: str) -> tuple[str, str | None]:
    first, *rest = sorted(set(map(_word, re.split(r"\s+and\s+", text.lower(), maxsplit=1))))
    return first, rest[0] if rest else None


def _numbered(shown: Demonstration, number: int) -> ObservedMove:
    if not 1 <= number <= len(shown.moves):
        moves = counted(len(shown.moves), "move")
        raise InputError(f"There is no move {number}: {shown.name} has {moves}, numbered from 1.")
    return shown.moves[number - 1]


def _word(typed: str) -> str:
    return typed.strip().lower()

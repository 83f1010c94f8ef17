"""What dragging and choosing do to a draft. Each edit rewrites the text, which stays the truth."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Literal

from pydantic import BaseModel

from demo2plan.requests.question import is_file
from demo2plan.studio.boards.draft import Board, Draft, Reading
from demo2plan.studio.scene_text import scene_text
from demo2plan.studio.work.protocol import Text
from world_model.errors import InputError
from world_model.goal import Goal
from world_model.logic import Atom
from world_model.names import object_name, type_name
from world_model.ontology import TABLE, Entity, Kind
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import Place, Relation, Scene


class Put(BaseModel):
    """With no place, it is taken off the board."""

    edit: Literal["put"]
    board: Board
    name: Text
    kind: Kind
    place: Place | None
    position: tuple[Text, Text] | None = None
    """Such as `left-of`, and the neighbour."""

    def apply(self, now: Reading) -> Draft:
        name, scene, goal = object_name(self.name.strip()), now.scene, now.goal
        is_new = name not in scene.entities
        if is_new and self.place:
            entity = replace(now.shown.get(name, Entity(name)), kind=self.kind, words=())
            scene = replace(scene, entities={**scene.entities, name: entity})
            scene = scene if self.kind == Kind.SURFACE else scene.with_place(name, Place())
        if self.position and (
            self.position[0] not in POSITIONS or self.position[1] not in scene.entities
        ):
            raise InputError(f"There is no place {' '.join(self.position)}.")
        among = [Atom(self.position[0], (name, self.position[1]))] if self.position else []
        if self.place is None:
            goal = replace(
                _ignoring(goal, name), places=_without(goal.places, name, is_whole=False)
            )
            goal = replace(goal, states=tuple(state for state in goal.states if state[0] != name))
            if self.board == "scene":
                entities = {n: entity for n, entity in scene.entities.items() if n != name}
                scene = Scene.of(
                    entities, _without(scene.places, name, is_whole=False), scene.positions
                )
        elif scene.kinds[name] != Kind.SURFACE and self.board == "scene":
            places = {**_without(scene.places, name, is_whole=True), name: self.place}
            scene = Scene.of(
                scene.entities, places, [*scene.with_place(name, None).positions, *among]
            )
        elif scene.kinds[name] != Kind.SURFACE:
            places, goal = _without(goal.places, name, is_whole=True), _ignoring(goal, name)
            # Beside another, it is wherever that one ends.
            goal = replace(
                goal,
                places=places | ({} if among else {name: self.place}),
                positions=(*goal.positions, *among),
            )
        return _written(now, scene, goal, {name: self.kind} if is_new else {})


class SetWord(BaseModel):
    """With no value, the goal does not mind."""

    edit: Literal["word"]
    board: Board
    name: Text
    word: Text
    value: bool | None

    def apply(self, now: Reading) -> Draft:
        if self.name not in now.scene.entities:
            raise InputError(f"{self.name} is no longer in the scene.")
        if self.board == "scene":
            return _written(
                now, now.scene.with_word(self.name, self.word, bool(self.value)), now.goal
            )
        states = [state for state in now.goal.states if state[:2] != (self.name, self.word)]
        states += [] if self.value is None else [(self.name, self.word, self.value)]
        return _written(now, now.scene, replace(now.goal, states=tuple(states)))


class Declare(BaseModel):
    """Say what some names are. One that only the goal has joins the scene."""

    edit: Literal["declare"]
    names: list[Text]
    kind: Kind | None = None
    type: Text | None = None

    def apply(self, now: Reading) -> Draft:
        draft = now.draft.model_copy(deep=True)
        for name in map(object_name, self.names):
            if self.kind:
                draft.kinds[name] = self.kind
            if self.type is not None:
                draft.types[name] = type_name(self.type) if self.type.strip() else ""
        missing = [u.name for u in now.unknown if u.is_missing and u.name in self.names]
        if missing:
            _check_editable(draft)
            draft.scene = ", ".join(filter(None, [scene_text(now.scene), *missing]))
        return draft


class ReplaceName(BaseModel):
    edit: Literal["respell"]
    old: Text
    new: Text

    def apply(self, now: Reading) -> Draft:
        word = re.compile(rf"(?<![\w@-]){re.escape(self.old)}(?![\w-])", re.IGNORECASE)
        texts = now.draft.model_dump(include={"goal", "scene", "facts"})
        return now.draft.model_copy(
            update={k: word.sub(lambda _: self.new, t) for k, t in texts.items()}
        )


Edit = Put | SetWord | Declare | ReplaceName


def edited(now: Reading, edit: Edit) -> Reading:
    """Raises `InputError` if a drag would make of a sound draft one that cannot be."""
    is_on_picture = isinstance(edit, Put | SetWord)
    if is_on_picture and now.errors:
        raise InputError("First mend or clear the text that cannot be read.")
    after = Reading(edit.apply(now), now.contents)
    if is_on_picture and after.errors:
        raise next(iter(after.errors.values()))
    return after


def _ignoring(goal: Goal, name: str) -> Goal:
    """Without the positions, denials and choices that an object has a part in."""
    return replace(
        goal,
        positions=tuple(atom for atom in goal.positions if name not in atom.arguments),
        denials=tuple(x for x in goal.denials if name not in x.atom.arguments),
        choices=tuple(
            c for c in goal.choices if all(name not in x.atom.arguments for x in chain(*c))
        ),
    )


def _without(places: Mapping[str, Place], name: str, *, is_whole: bool) -> dict[str, Place]:
    """What stood on it comes down. If it stays `is_whole`, its contents go with it."""
    left = {}
    for other, place in places.items():
        if name in place.supports and not (is_whole and place.relation == Relation.IN):
            piers = [support for support in place.supports if support != name]
            place = Place(piers[0]) if piers else places.get(name, Place())
        left[other] = place
    left.pop(name, None)
    return left


def _written(now: Reading, scene: Scene, goal: Goal, kinds: Mapping[str, Kind] = {}) -> Draft:
    """A text that has not changed in meaning stays as it was typed."""
    draft = now.draft.model_copy(deep=True)
    # A bowl is known to be a container only for as long as something is said to be in it.
    draft.kinds |= {n: kind for n, kind in scene.kinds.items() if kind != Kind.BLOCK} | {**kinds}
    is_new_goal = goal != now.goal
    if is_new_goal:
        draft.goal = goal.text(scene.entities)
    is_plain = not scene.positions and all(p.support == TABLE for p in scene.places.values())
    is_implied = is_plain and scene.entities.keys() == {*goal.names} and not _has_words(scene)
    if not draft.scene.strip() and is_implied and not draft.goal.strip().startswith("@"):
        return draft
    if scene != now.scene or not draft.scene.strip():
        _check_editable(draft)
        draft.scene = scene_text(scene)
        in_force = {str(fact)[1:-1] for fact in now.resolved.facts} if now.resolved else set()
        # A demonstration brings its facts along, and a text does not.
        shown = (str(f)[1:-1] for demo in now.contents.demos.values() for f in demo.facts)
        inherited = [fact for fact in shown if fact in in_force and fact not in draft.facts]
        draft.facts = ", ".join(filter(None, [draft.facts, *dict.fromkeys(inherited)]))
    return draft


def _has_words(scene: Scene) -> bool:
    return any(entity.words for entity in scene.entities.values())


def _check_editable(draft: Draft) -> None:
    if is_file(draft.scene):
        raise InputError(
            "This scene comes from a file, whose sizes a text would lose. Edit the file, or "
            "clear the scene."
        )

"""What a user has put on the boards, and the task that it stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from demo2plan.requests.question import Question, is_file, is_photo
from demo2plan.requests.resolving import Resolved
from demo2plan.results.plans import Plan
from demo2plan.studio.work.planning import TaskForm
from demo2plan.studio.work.protocol import Text
from demo2plan.views.pages.contents import Contents
from world_model.colours import NAMED_COLOURS
from world_model.english import listed
from world_model.errors import InputError
from world_model.facts import parse_facts
from world_model.goal import Goal
from world_model.ontology import TABLE, Entity, Kind
from world_model.scene import Scene

Board = Literal["scene", "goal"]
SPARE_FURNITURE = {"tray": Kind.SURFACE, "bowl": Kind.CONTAINER}
"""The palette always offers these, so their names need no question."""
_WORD = re.compile(r"[\w-]+")


class Photo(BaseModel):
    name: Text
    warnings: list[Text] = []


class Draft(BaseModel):
    goal: Text = ""
    scene: Text = ""
    facts: Text = ""
    on_table: bool = True
    kinds: dict[Text, Kind] = {}
    types: dict[Text, Text] = {}
    """These two remember what was said of a name, also while no text has it."""
    photos: dict[Board, Photo] = {}

    @staticmethod
    def of(record: Plan) -> "Draft":
        form, entities = TaskForm.of(record.question), record.scene.entities.values()
        typed = {text.partition("=")[0].strip().lower() for text in record.question.types}
        return Draft(
            **form.model_dump(include={"goal", "scene", "facts", "on_table"}),
            kinds={entity.name: entity.kind for entity in entities},
            types={e.name: e.type for e in entities if e.type and e.name in typed},
        )


@dataclass(frozen=True)
class Unknown:
    """A name that the user must be asked about."""

    name: str
    is_missing: bool
    """From the scene. Otherwise it is there, as a block for want of better knowledge."""
    alike: list[str]


class Reading:
    """A draft as the planner reads it. What cannot be read has an error, and the rest is kept."""

    def __init__(self, draft: Draft, contents: Contents) -> None:
        self.draft, self.contents = draft, contents
        self.shown = contents.entities
        self.errors: dict[Board, InputError] = {}
        self.warnings: list[str] = []
        self.form = self._bare_form()
        self.resolved = self._posed("goal", self.form.question())
        start = self.resolved or self._posed(
            "scene", replace(self.form.question(), goal="", goal_photo=None)
        )
        if "scene" in self.errors:
            del self.errors["goal"]
        self.scene = start.task.scene if start else Scene.of({}, {})
        task = self.resolved and self.resolved.task
        self.goal = Goal.of(task.goal, task.choices) if task else Goal({})
        self.form.facts = ", ".join(self._usable_facts()) if self.resolved else draft.facts

    def _usable_facts(self) -> list[str]:
        """One that is left from another task, or half typed, is no reason to draw nothing."""
        kept: list[str] = []
        for text in filter(None, map(str.strip, self.draft.facts.split(","))):
            try:
                (fact,) = parse_facts([text])
                if absent := sorted(set(fact.arguments) - {*self.scene.entities, TABLE}):
                    raise InputError(f"The scene has no {listed(absent, 'or')}.")
                kept.append(text)
            except InputError as error:
                self.warnings.append(f'the fact "{text[:80]}" is left out. {error}')
        if kept:
            self._posed("goal", replace(self.form.question(), facts=kept))
        return kept

    def _bare_form(self) -> TaskForm:
        """With no facts, and only the kinds and types that are about its objects and are news."""
        draft, present = self.draft, self._mentioned()
        types = {name: own for name, own in draft.types.items() if name in present}
        spare = {n: kind for n, kind in SPARE_FURNITURE.items() if n not in {*self.shown, *types}}
        kinds = {
            name: kind
            for name, kind in (spare | draft.kinds).items()
            if name in present and kind != self.shown.get(name, Entity(name)).kind
        }
        blocks = {name: Kind.BLOCK.value for name, kind in kinds.items() if kind == Kind.BLOCK}
        return TaskForm(
            **draft.model_dump(include={"goal", "scene", "on_table"}),
            goal_photo=draft.photos["goal"].name if "goal" in draft.photos else None,
            surfaces=", ".join(name for name in kinds if kinds[name] == Kind.SURFACE),
            containers=", ".join(name for name in kinds if kinds[name] == Kind.CONTAINER),
            types=", ".join(f"{name}={own}" for name, own in (blocks | types).items()),
        )

    @cached_property
    def unknown(self) -> list[Unknown]:
        known = [*self.scene.entities, *self.shown, *NAMED_COLOURS, TABLE]

        def asked(name: str, is_missing: bool) -> Unknown:
            others = dict.fromkeys(n for n in known if n != name and (n == TABLE or self.knows(n)))
            return Unknown(name, is_missing, get_close_matches(name, others, 2, cutoff=0.75))

        missing = self.errors["goal"].facts.get("name") if "goal" in self.errors else None
        is_missing = isinstance(missing, str) and not self.draft.goal.strip().startswith("@")
        return [
            *([asked(str(missing), True)] if is_missing else []),
            *(asked(name, False) for name in self.scene.entities if not self.knows(name)),
        ]

    def knows(self, name: str) -> bool:
        """Whether its kind is more than a guess. A colour is the name of a cube."""
        return (
            name in self.shown.keys() | self.draft.kinds.keys() | self.draft.types.keys()
            or re.sub(r"[-_]?\d+$", "", name) in NAMED_COLOURS
            or self.scene.kinds.get(name, Kind.BLOCK) != Kind.BLOCK
            or is_file(self.draft.scene)
        )

    @property
    def is_planned(self) -> bool:
        """Whether the latest plan answers it, however it was worded then."""
        record, asked = self.contents.plan, self.form.question()
        if record is None:
            return False
        earlier = TaskForm.of(record.question).question()
        is_alike = (record.scene, Goal.of(record.goal), earlier.facts) == (
            self.scene,
            self.goal,
            asked.facts,
        )
        return earlier == asked or (self.resolved is not None and is_alike)

    @property
    def names_a_photo(self) -> bool:
        """Reading that takes seconds, so it is left to the planner."""
        return is_photo(self.draft.scene) or is_photo(self.draft.goal)

    def _posed(self, board: Board, question: Question) -> Resolved | None:
        try:
            resolved = self.contents.resolver.resolve(question, needs_goal=False)
        except InputError as error:
            self.errors[board] = error
            return None
        self.warnings = list(dict.fromkeys([*self.warnings, *map(str, resolved.doubts)]))
        return resolved

    def _mentioned(self) -> set[str]:
        if is_file(self.draft.scene):
            return {*self.draft.kinds, *self.draft.types}
        return {name for text in (self.draft.scene, self.draft.goal) for name in self._names(text)}

    def _names(self, text: str) -> Iterator[str]:
        if not text.strip().startswith("@"):
            yield from _WORD.findall(text.lower())
            return
        wanted = text.strip()[1:].partition(":")[0].strip().casefold()
        for name, shown in self.contents.demos.items():
            yield from (item.name for item in shown.objects if name.casefold() == wanted)

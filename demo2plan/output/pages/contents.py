"""A workspace as pages show it. What cannot be read is told, and the rest is still shown."""

from functools import cached_property
from pathlib import Path
from typing import TypeVar

from demo2plan.output import text as as_text
from demo2plan.output.pages.operator_cards import Card, card_of
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.plan_record import PlanRecord
from demo2plan.workspace.records import RunRecord, record_paths
from demo2plan.workspace.relearning import LastChange
from demo2plan.workspace.storage import load
from demo2plan.workspace.store import Workspace
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain, learn
from segmentation.segments import shipped_segmenter
from segmentation.tree import Tree
from world_model.demonstration import Demonstration
from world_model.errors import InputError

T = TypeVar("T")


class Contents:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.troubles: dict[str, None] = {}

    @cached_property
    def demos(self) -> dict[str, Demonstration]:
        found = {}
        for name in self.workspace.names():
            try:
                found[name] = self.workspace.demo(name).demonstration
            except InputError as error:
                self.troubles[str(error)] = None
        return found

    @cached_property
    def learned(self) -> LearnedDomain:
        try:
            return LessonCache(self.workspace).learned()
        except InputError as error:
            self.troubles[str(error)] = None
            return learn({})

    @cached_property
    def cards(self) -> list[Card]:
        return [card_of(item, self.learned.domain, self.demos) for item in self.learned.operators]

    @cached_property
    def set_aside(self) -> list[str]:
        return list(as_text.set_aside(self.learned))

    @cached_property
    def edited_domain(self) -> str | None:
        return self.workspace.edited_domain()

    @cached_property
    def domain_text(self) -> str:
        return self.edited_domain or domain_text(self.learned)

    @cached_property
    def last_change(self) -> LastChange | None:
        return self._optional(self.workspace.last_change_path, LastChange)

    @cached_property
    def change_sentences(self) -> list[str]:
        return list(as_text.changes(self.last_change.changes)) if self.last_change else []

    @cached_property
    def tree(self) -> Tree:
        try:
            return self.workspace.segmenter().tree
        except InputError as error:
            self.troubles[str(error)] = None
            return shipped_segmenter().tree

    @cached_property
    def plan(self) -> PlanRecord | None:
        return self._optional(self.workspace.last_plan_path, PlanRecord)

    @cached_property
    def run(self) -> RunRecord | None:
        paths = record_paths(self.workspace)
        return self._optional(paths[-1], RunRecord) if paths else None

    @cached_property
    def blocks(self) -> list[str]:
        return list(dict.fromkeys(b for demo in self.demos.values() for b in demo.first_scene.on))

    @cached_property
    def surfaces(self) -> list[str]:
        return sorted({s for demo in self.demos.values() for s in demo.first_scene.surfaces})

    def _optional(self, path: Path, kind: type[T]) -> T | None:
        try:
            return load(path, kind) if path.exists() else None
        except InputError as error:
            self.troubles[str(error)] = None
            return None

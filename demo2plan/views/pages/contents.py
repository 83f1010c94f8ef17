"""A workspace as pages show it. What cannot be read is told, and the rest is still shown."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NoReturn, TypeVar

from demo2plan.requests.resolving import Resolver
from demo2plan.results import text as as_text
from demo2plan.results.experience import Experience
from demo2plan.results.plans import Plan
from demo2plan.results.runs import Run
from demo2plan.services.records import animation_path, load_run, record_paths, stored_run
from demo2plan.views.pages.demo_page import DemoPage, page_of
from demo2plan.views.pages.media import Media
from demo2plan.views.pages.operator_cards import Card, card_of
from demo2plan.views.pages.run_view import poses
from demo2plan.views.pages.thumbnails import Crop, demo_crops, latest_crops
from demo2plan.workspace.domain_in_use import DomainInUse, domain_in_use
from demo2plan.workspace.experience import experience_paths
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.provenance import domain_digest, plan_basis, teaching_digest
from demo2plan.workspace.relearning import LastChange
from demo2plan.workspace.sources import Source, is_track_log
from demo2plan.workspace.storage import load
from demo2plan.workspace.store import Workspace
from demo_capture.annotations import objects_in
from demo_capture.track_log.options import LOG_SUFFIXES
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain, learn
from operator_gen.rules import Rule, rules_of
from planner.compact.domain import compact
from segmentation.segments import shipped_segmenter
from segmentation.tree import Tree
from world_model.abilities import abilities
from world_model.animation import Animation
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.experience.record import Record
from world_model.ontology import Entity
from world_model.progress import Progress, no_progress

T = TypeVar("T")
_COMPACT_HEADING = "The operators of domain.pddl, composed, and without what the rest implies."


class Contents:
    LOG_SUFFIXES = LOG_SUFFIXES

    def __init__(self, workspace: Workspace, progress: Progress = no_progress) -> None:
        self._workspace, self.root = workspace, workspace.root
        self.names, self.find, self.file = workspace.names, workspace.find, workspace.file
        self.demo_digest = workspace.demo_digest
        self.media = Media(workspace, progress)
        self.troubles: dict[str, None] = {}

    @property
    def teaching_digest(self) -> str:
        return teaching_digest(self._workspace)

    @property
    def domain_digest(self) -> str:
        return domain_digest(self._workspace)

    @property
    def run_paths(self) -> list[Path]:
        return record_paths(self._workspace)

    def page_of(self, demo: str) -> DemoPage:
        return page_of(self._workspace, self._workspace.demo(self.find(demo)))

    def check_boxes(self, demo: str, objects: Sequence[Mapping[str, object]]) -> None:
        """Raise at once what `Project.box` would refuse."""
        Source(self.media.source(demo), objects_in(objects)).check()

    def poses_of(self, run: int) -> dict[str, object]:
        return poses(stored_run(self._workspace, run)[1])

    @cached_property
    def resolver(self) -> Resolver:
        """Raises `InputError` if the user's edit has a fault."""
        return Resolver(self._workspace, self.in_use, _no_photos)

    @cached_property
    def demos(self) -> dict[str, Demonstration]:
        return {
            name: demo.demonstration
            for name in self._workspace.names()
            if (demo := self._attempt(partial(self._workspace.demo, name)))
        }

    @cached_property
    def _lifting_cache(self) -> LiftingCache:
        return LiftingCache(self._workspace)

    @cached_property
    def learned(self) -> LearnedDomain:
        return self._attempt(self._lifting_cache.learned) or learn({})

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return self._attempt(self._lifting_cache.entities) or {}

    @cached_property
    def cards(self) -> list[Card]:
        return [card_of(item, self.learned.domain, self.demos) for item in self.learned.operators]

    @cached_property
    def set_aside(self) -> list[str]:
        return list(as_text.set_aside(self.learned))

    @cached_property
    def edited_domain(self) -> str | None:
        return self._workspace.edited_domain()

    @cached_property
    def domain_text(self) -> str:
        return self.edited_domain or domain_text(self.learned)

    @cached_property
    def last_change(self) -> LastChange | None:
        return self._optional(self._workspace.last_change_path, LastChange)

    @cached_property
    def rules(self) -> list[Rule]:
        return rules_of(self.learned)

    @cached_property
    def abilities(self) -> list[str]:
        """With the user's edits, unless those have a fault."""
        in_use = self._attempt(lambda: self.in_use) or self.learned
        return sorted(ability.in_english() for ability in abilities(in_use.domain))

    @cached_property
    def change_sentences(self) -> list[str]:
        return as_text.changed_abilities(self.last_change.changes) if self.last_change else []

    @cached_property
    def count_change_sentences(self) -> list[str]:
        return as_text.count_changes(self.last_change.changes) if self.last_change else []

    @cached_property
    def tree(self) -> Tree:
        return (self._attempt(self._workspace.segmenter) or shipped_segmenter()).tree

    @cached_property
    def plan(self) -> Plan | None:
        return self._optional(self._workspace.last_plan_path, Plan)

    @cached_property
    def is_plan_current(self) -> bool:
        plan = self.plan
        return plan is not None and plan.basis == plan_basis(self._workspace, *plan.files)

    @cached_property
    def run_path(self) -> Path | None:
        return next(reversed(self.run_paths), None)

    @cached_property
    def run(self) -> Run | None:
        path = self.run_path
        return self._attempt(partial(load_run, self._workspace, path)) if path else None

    @cached_property
    def why_run_is_old(self) -> str | None:
        if self.run is None or self.plan is None:
            return None
        if not self.is_plan_current:
            return "What was taught has changed since."
        return (
            None
            if self.plan.folder == self.run.plan.folder
            else "It is not a run of the latest plan."
        )

    @cached_property
    def experiences(self) -> list[Experience]:
        paths = experience_paths(self._workspace)
        return [Experience(own) for path in paths if (own := self._optional(path, Record))]

    @cached_property
    def poses_path(self) -> Path | None:
        path = self.run_path and animation_path(self.run_path)
        return path if path and path.is_file() else None

    @cached_property
    def poses(self) -> dict[str, object] | None:
        animation = self.poses_path and self._optional(self.poses_path, Animation)
        return poses(animation) if animation else None

    @cached_property
    def crops(self) -> dict[str, Crop]:
        return latest_crops(self._workspace, self.demos)

    def crops_of(self, demo: str) -> dict[str, Crop]:
        is_log = is_track_log(Path(self._workspace.demo(demo).source))
        return {} if is_log else demo_crops(self.demos[demo])

    @cached_property
    def in_use(self) -> DomainInUse:
        """Raises `InputError` if the user's edit has a fault."""
        return _in_use(self._workspace, teaching_digest(self._workspace))

    @cached_property
    def compact_text(self) -> str | None:
        """None if the user's edit has a fault."""
        return self._attempt(lambda: compact(self.in_use.domain).pddl(_COMPACT_HEADING))

    @cached_property
    def type_parents(self) -> dict[str, str]:
        hierarchy = self.learned.hierarchy
        return {**hierarchy.parents, **hierarchy.supertypes(self.learned.vocabulary.kinds)}

    def _optional(self, path: Path, kind: type[T]) -> T | None:
        return self._attempt(partial(load, path, kind, self.root)) if path.exists() else None

    def _attempt(self, read: Callable[[], T]) -> T | None:
        """None if what is read has a fault, which then joins the troubles."""
        try:
            return read()
        except InputError as error:
            self.troubles[str(error)] = None
            return None


@lru_cache(maxsize=1)
def _in_use(workspace: Workspace, _digest: str) -> DomainInUse:
    """Checking an edited domain takes a second, and the boards ask at each key."""
    return domain_in_use(workspace, LiftingCache(workspace))


def _no_photos() -> NoReturn:
    raise InputError("A photo that is named here is read when you plan. To see it, choose Photo.")

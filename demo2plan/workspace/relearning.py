"""Keep `domain.pddl` in step with the demonstrations."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from demo2plan.workspace.compact_file import keep_compact
from demo2plan.workspace.domain_file import KeptEdits
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.migration import migrate
from demo2plan.workspace.storage import save
from demo2plan.workspace.store import Workspace
from operator_gen.changes import Changes, changes
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain
from operator_gen.slips import Slip
from world_model.demonstration import Demonstration
from world_model.errors import InputError


@dataclass(frozen=True)
class Relearned:
    learned: LearnedDomain
    changes: Changes
    edits: KeptEdits | None


@dataclass(frozen=True)
class Taught:
    demonstration: Demonstration
    relearned: Relearned
    known_before: bool = False

    @property
    def slips(self) -> list[Slip]:
        """Its own, and those that it has brought to light in others."""
        name, new = self.demonstration.name, self.relearned.changes.slips
        return [slip for slip in self.relearned.learned.slips if slip.demo == name or slip in new]


@dataclass(frozen=True)
class LastChange:
    changes: Changes
    domain_before: str
    cause: str = ""
    """Such as "stack was added"."""


def opened(root: Path) -> Workspace:
    """An older format is migrated. If a change was cut short, the domain catches up."""
    workspace = Workspace(root)
    if workspace.was_cut_short() or workspace.format == 1:
        with suppress(OSError), workspace.changing():  # A full or read-only disk can still be read.
            migrate(workspace)
            workspace.drop_drafts()
            if workspace.names() or workspace.domain_path.exists():
                _caught_up(workspace)
    return workspace


def up_to_date(workspace: Workspace) -> LearnedDomain:
    """What the demonstrations teach. The files then say the same, with any edits of the user's."""
    try:
        with workspace.locked():
            return _caught_up(workspace)
    except OSError:  # A full or read-only disk can still be read.
        return LessonCache(workspace).learned()


def _caught_up(workspace: Workspace) -> LearnedDomain:
    lessons = LessonCache(workspace)
    learned = lessons.learned()
    if workspace.kept_domain.is_behind(domain_text(learned)):
        relearn(workspace, lessons, None)
    else:
        _derive_compact(workspace, learned)
    return learned


def relearn(
    workspace: Workspace, lessons: LessonCache, before: LearnedDomain | None, cause: str = ""
) -> Relearned:
    learned = lessons.learned()
    lessons.save()
    text, edits = domain_text(learned), None
    if workspace.kept_domain.is_behind(text):
        edits = workspace.kept_domain.update(text, domain_text(before) if before else None)
    _derive_compact(workspace, learned)
    changed = changes(before or learned, learned)
    if before and (changed.recounts or changed.rules_gained or changed.rules_ended):
        save(
            workspace.last_change_path, LastChange, LastChange(changed, domain_text(before), cause)
        )
    return Relearned(learned, changed, edits)


def _derive_compact(workspace: Workspace, learned: LearnedDomain) -> None:
    if (edited := workspace.kept_domain.edited_text()) is None:
        keep_compact(workspace, learned.domain, domain_text(learned))
        return
    from planner.lint.edited_domain import read_edited

    try:
        keep_compact(workspace, read_edited(workspace.domain_path, edited), edited)
    except InputError:  # Whatever uses the edited domain will say what is wrong with it.
        workspace.compact_path.unlink(missing_ok=True)

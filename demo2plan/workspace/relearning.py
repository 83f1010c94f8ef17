"""Keep `domain.pddl` in step with the demonstrations."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.migration import migrate
from demo2plan.workspace.storage import save
from demo2plan.workspace.store import Workspace
from operator_gen.changes import Changes, changes
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain
from world_model.demonstration import Demonstration


@dataclass(frozen=True)
class Relearned:
    learned: LearnedDomain
    changes: Changes
    edits_kept_in: Path | None


@dataclass(frozen=True)
class Taught:
    demonstration: Demonstration
    relearned: Relearned
    known_before: bool = False


@dataclass(frozen=True)
class LastChange:
    changes: Changes
    domain_before: str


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
    """What the demonstrations teach. Unless the user has edited it, the file then says the same."""
    with workspace.locked():
        return _caught_up(workspace)


def _caught_up(workspace: Workspace) -> LearnedDomain:
    lessons = LessonCache(workspace)
    learned = lessons.learned()
    if workspace.kept_domain.is_behind(domain_text(learned)):
        relearn(workspace, lessons, None)
    return learned


def relearn(workspace: Workspace, lessons: LessonCache, before: LearnedDomain | None) -> Relearned:
    learned = lessons.learned()
    lessons.save()
    text, kept_in = domain_text(learned), None
    # The user's edits stay in use for as long as there is nothing new to write.
    if not before or domain_text(before) != text or workspace.kept_domain.is_behind(text):
        kept_in = workspace.kept_domain.replace(text)
    changed = changes(before or learned, learned)
    if before and changed.recounts:
        save(workspace.last_change_path, LastChange, LastChange(changed, domain_text(before)))
    return Relearned(learned, changed, kept_in)

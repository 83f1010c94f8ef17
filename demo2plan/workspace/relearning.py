"""Keep `domain.pddl` in step with the demonstrations."""

from dataclasses import dataclass, replace

from demo2plan.workspace.compact_file import keep_compact
from demo2plan.workspace.domain_file import KeptEdits
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.mends.history import Correction, Mend
from demo2plan.workspace.storage import save
from demo2plan.workspace.store import Workspace
from operator_gen.changes import Changes, changes
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain
from operator_gen.slips import Slip
from world_model.abilities import abilities
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.logic import Domain


@dataclass(frozen=True)
class Relearned:
    learned: LearnedDomain
    changes: Changes
    edits: KeptEdits | None


@dataclass(frozen=True)
class Mended:
    verb: str
    """Mended, Undone or Redone."""
    mend: Mend
    lost: tuple[Correction, ...] = ()
    """Earlier corrections that do not fit a new reading."""
    facts_gone: int = 0
    """With the objects that they named."""


@dataclass(frozen=True)
class Taught:
    demonstration: Demonstration
    relearned: Relearned
    known_before: bool = False
    mended: Mended | None = None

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


def up_to_date(workspace: Workspace) -> LearnedDomain:
    """What the demonstrations teach. The files then say the same, with any edits of the user's."""
    try:
        with workspace.locked():
            return caught_up(workspace)
    except OSError:  # A full or read-only disk can still be read.
        return LiftingCache(workspace).learned()


def caught_up(workspace: Workspace) -> LearnedDomain:
    cache = LiftingCache(workspace)
    learned = cache.learned()
    if workspace.kept_domain.is_behind(domain_text(learned)):
        relearn(workspace, cache, None)
    else:
        _derive_compact(workspace, learned)
    return learned


def relearn(
    workspace: Workspace, cache: LiftingCache, before: LearnedDomain | None, cause: str = ""
) -> Relearned:
    learned = cache.learned()
    cache.save()
    text, edits = domain_text(learned), None
    if workspace.kept_domain.is_behind(text):
        edits = workspace.kept_domain.update(text, domain_text(before) if before else None)
    changed = changes(before or learned, learned)
    if edited := _derive_compact(workspace, learned):
        kept = {ability.in_english() for ability in abilities(edited)} & set(changed.lost)
        lost = tuple(ability for ability in changed.lost if ability not in kept)
        changed = replace(changed, lost=lost, kept_by_edits=tuple(sorted(kept)))
    if before and (changed.recounts or changed.rules_gained or changed.rules_ended):
        save(
            workspace.last_change_path, LastChange, LastChange(changed, domain_text(before), cause)
        )
    return Relearned(learned, changed, edits)


def _derive_compact(workspace: Workspace, learned: LearnedDomain) -> Domain | None:
    """Returns the user's edited domain, if there is a sound one."""
    if (text := workspace.kept_domain.edited_text()) is None:
        keep_compact(workspace, learned.domain, domain_text(learned))
        return None
    from planner.edited_domain import read_edited

    try:
        keep_compact(workspace, edited := read_edited(workspace.domain_path, text), text)
    except InputError:  # Whatever uses the edited domain will say what is wrong with it.
        workspace.compact_path.unlink(missing_ok=True)
        return None
    return edited

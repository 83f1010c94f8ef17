"""The domain that plans are made in, which may be the user's edit."""

from collections.abc import Mapping
from dataclasses import dataclass

from demo2plan.workspace.compact_file import keep_compact
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.store import Workspace
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain
from planner.experience.competence import Competence
from world_model.logic import Domain
from world_model.ontology import Entity


@dataclass(frozen=True)
class DomainInUse:
    domain: Domain
    text: str
    is_edited: bool
    learned: LearnedDomain
    shown: Mapping[str, Entity]
    """The objects of the demonstrations, which a plan then need not read."""
    competence: Competence | None = None
    """Of the robot that a plan was made for."""


def domain_in_use(workspace: Workspace, cache: LiftingCache | None = None) -> DomainInUse:
    """The user's file if it is edited, and otherwise what the demonstrations teach."""
    cache = cache or LiftingCache(workspace)
    edited, learned = workspace.edited_domain(), cache.learned()
    cache.save_if_stale()
    text = domain_text(learned)
    if workspace.domain_path.exists() and workspace.kept_domain.is_behind(text):
        from demo2plan.workspace.relearning import up_to_date

        # An earlier release learned otherwise, or the edits could not be merged at the time.
        up_to_date(workspace)
        edited = workspace.edited_domain()
    if edited is None:
        return DomainInUse(learned.domain, text, False, learned, cache.entities())
    from planner.edited_domain import read_edited

    domain = read_edited(workspace.domain_path, edited)
    keep_compact(workspace, domain, edited)
    return DomainInUse(domain, edited, True, learned, cache.entities())

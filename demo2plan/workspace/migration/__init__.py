"""Rewrite the files of earlier releases in today's format. Only this package knows the old ones.

Every file has its own format number and is replaced whole, and `workspace.json` comes last. So a
migration that is killed goes on from there.
"""

import json
import re
import warnings
from contextlib import suppress

from demo2plan.files import write_whole
from demo2plan.workspace.migration import format_1, format_2
from demo2plan.workspace.storage import DAMAGE, FORMAT, format_of, save
from demo2plan.workspace.store import Workspace
from world_model.errors import Demo2PlanWarning, InputError
from world_model.facts import fact_word
from world_model.predicates.vocabulary import PREDICATES

_FILES = (
    "demos/*/tracks*.json",
    "demos/*/demo.json",
    "models/*/model.json",
    "runs/*.json",
    "runs/animations/*.json",
    "plans/last.json",
    "last-change.json",
    "tree.json",
    "types.json",
    "workspace.json",
)
_OLD_DRAFT = re.compile(r"\.(.+\.(json|pddl|txt|bif|png|html)\.[0-9a-f]{8}|[0-9a-f]{32}|.+\.mp4)")


def migrate(workspace: Workspace) -> None:
    """Call it with the lock held. A damaged file is left as it is, and a newer one is refused."""
    root = workspace.root
    paths = [path for pattern in _FILES for path in sorted(root.glob(pattern))]
    for path in [path for path in paths if (format_of(path) or FORMAT) < FORMAT]:
        with suppress(InputError, *DAMAGE):
            content = json.loads(path.read_bytes())
            if content["format"] == 1:
                content = format_1.upgraded(path, content)
            if path == workspace.state_path:
                content["base"] = _with_facts_renamed(workspace, content.get("base"))
            content = format_2.upgraded(path, content) | {"format": FORMAT}
            is_for_people = (
                not path.name.startswith(("tracks", "model")) and "bodies" not in content
            )
            save(path, dict, content, indent=1 if is_for_people else None)
    (root / "lessons.json").unlink(missing_ok=True)
    for path in root.rglob(".*"):
        if _OLD_DRAFT.fullmatch(path.name) and path.is_file():
            path.unlink()


def _with_facts_renamed(workspace: Workspace, base: str | None) -> str | None:
    """In the user's edited domain, and in the text that it is an edit of."""
    stated = {fact.predicate for demo in workspace.demos() for fact in demo.demonstration.facts}
    words = [word for word in PREDICATES if fact_word(word) in stated]
    for word in words:
        told = f"Your fact {word} is now called {fact_word(word)}, since {word} is also measured."
        warnings.warn(told, Demo2PlanWarning, stacklevel=1)
    if not (words and workspace.kept_domain.is_edited()):
        return base
    atom = re.compile(rf"(?i)(\(\s*(?:{'|'.join(words)}))(?![\w-])".encode())
    write_whole(workspace.domain_path, atom.sub(rb"\1-fact", workspace.domain_path.read_bytes()))
    return base and atom.sub(rb"\1-fact", base.encode()).decode()

"""Rewrite a workspace of format 1 as format 2.

Every file has its own format number, is replaced whole, and is read in either format. So a kill
leaves a workspace that opens, and the migration goes on from there. `workspace.json` comes last.
"""

from demo2plan.workspace.storage import FORMAT, format_of, load, save
from demo2plan.workspace.store import Workspace

_FILES = (
    "demos/*/tracks*.json",
    "demos/*/demo.json",
    "models/*/model.json",
    "runs/*.json",
    "plans/last.json",
    "last-change.json",
    "tree.json",
    "workspace.json",
)


def migrate(workspace: Workspace) -> None:
    """Call it with the lock held. A damaged file is left as it is, and a newer one is refused."""
    if format_of(workspace.state_path) == FORMAT:
        return
    paths = [path for pattern in _FILES for path in sorted(workspace.root.glob(pattern))]
    for path in [path for path in paths if format_of(path) == 1]:
        is_for_people = not path.name.startswith(("tracks", "model"))
        save(path, dict, load(path, dict) | {"format": FORMAT}, indent=1 if is_for_people else None)

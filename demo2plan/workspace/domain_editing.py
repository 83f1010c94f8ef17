"""Replace the domain by a user's text, once that is known to be sound."""

from demo2plan.files import write_whole
from demo2plan.workspace.relearning import up_to_date
from demo2plan.workspace.store import Workspace
from operator_gen.domain_file import domain_text
from planner.edited_domain import read_edited


def checked_text(workspace: Workspace, text: str, *, is_compact: bool) -> str:
    """The full domain that `text` amounts to. An error's `line` is one of `text`."""
    text = text.replace("\r\n", "\n")
    if is_compact:
        from demo2plan.workspace.compact_edits import with_compact_edits

        full_text = workspace.edited_domain() or domain_text(up_to_date(workspace))
        text = with_compact_edits(workspace, full_text, text)
    read_edited(workspace.domain_path, text)
    return text


def replace_domain(workspace: Workspace, text: str | None) -> None:
    """With no text, it is as learned again. The file that is replaced is kept beside it."""
    learned = domain_text(up_to_date(workspace))
    with workspace.locked():
        if workspace.kept_domain.is_edited():
            kept = workspace.domain_path.with_name("domain-before-edit.pddl")
            write_whole(kept, workspace.domain_path.read_bytes())
        if text is None:
            workspace.domain_path.unlink()
            workspace.kept_domain.update(learned, None)
        else:
            write_whole(workspace.domain_path, text.encode())
    up_to_date(workspace)

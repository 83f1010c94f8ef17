"""Files and folders that take their name only once they are complete."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DRAFTS = ".draft-*"


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A hidden, unused path beside `path`. Whatever is left there afterwards is deleted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    drop_abandoned(path.parent.glob(DRAFTS))
    draft = path.with_name(f".draft-{os.getpid()}-{uuid.uuid4().hex[:8]}")
    try:
        yield draft
    finally:
        _delete(draft)


def drop_abandoned(drafts: Iterable[Path]) -> None:
    """Delete the drafts whose process is no longer running."""
    for draft in drafts:
        import psutil  # There is seldom a draft, and a quick command should not wait for this.

        owner = draft.name.split("-")[1]
        if not (owner.isdecimal() and psutil.pid_exists(int(owner))):
            _delete(draft)


def _delete(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()

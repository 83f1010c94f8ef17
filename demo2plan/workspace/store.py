"""A folder of demonstrations, and the domain that is derived from them.

The history of mends is imported where it is used, since a plan finds all it needs in the cache.
"""

from __future__ import annotations

import errno
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.files import blamed_on, check_name, digest, name_like, replacing, unused
from demo2plan.workspace.domain_file import DomainRecord, KeptDomain
from demo2plan.workspace.storage import FORMAT, format_of, load, save
from world_model.drafts import DRAFTS, draft_beside, drop_abandoned
from world_model.errors import (
    Demo2PlanError,
    Demo2PlanWarning,
    InputError,
    NewerFormatError,
    Remedy,
)
from world_model.ontology import Hierarchy
from world_model.recording import Recording

if TYPE_CHECKING:
    from demo2plan.workspace.mends.history import Correction, Perception, Reading, StoredDemo
    from segmentation.segments import Segmenter


class Workspace:
    def __init__(self, root: Path, copy_of: Path | None = None) -> None:
        """A copy stands in for a workspace that could not be migrated, and refuses all changes."""
        self.root, self.copy_of = root.expanduser().resolve(), copy_of
        if self.root.exists() and not self.root.is_dir():
            raise InputError(
                f"The workspace {self.root} is a file. Give a folder.", Remedy.CHOOSE_A_WORKSPACE
            )
        self.domain_path = self.root / "domain.pddl"
        self.compact_path = self.root / "domain-compact.pddl"
        self.tree_path = self.root / "tree.json"
        self.types_path = self.root / "types.json"
        self.last_change_path = self.root / "last-change.json"
        self.last_plan_path = self.root / "plans" / "last.json"
        self.state_path = self.root / "workspace.json"
        self.kept_domain = KeptDomain(self.domain_path, self.state_path)
        self._mark_path = self.root / ".changing"
        format_of(self.state_path)  # A later release's is refused before anything is touched.

    @property
    def nothing_learned(self) -> str:
        return (
            f"Nothing has been learned in {self.root} yet. "
            "Add a demonstration, or name another workspace."
        )

    def has_older_files(self) -> bool:
        """Also demonstrations that were copied in from elsewhere."""
        paths = (self.state_path, *(self.folder(name) / "demo.json" for name in self.names()))
        for path in paths:
            with suppress(NewerFormatError):  # Removing that demonstration must stay possible.
                if (format_of(path) or FORMAT) < FORMAT:
                    return True
        return False

    def check_is_no_copy(self) -> None:
        if self.copy_of:
            raise OSError(errno.EROFS, "it is read-only, or its disk is full", str(self.copy_of))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps two commands from changing the workspace at once."""
        from filelock import FileLock  # Importing it is a twentieth of a plan, which takes no lock.

        self.check_is_no_copy()
        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / ".lock"):
            if not self.state_path.exists():  # It has the format number of the whole workspace.
                save(self.state_path, DomainRecord, DomainRecord())
            yield

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Locked, with a mark that stays until the domain has followed the demonstrations."""
        with self.locked():
            self.drop_drafts(depth=3)
            was_marked = self.was_cut_short()
            self.mark_changing()
            try:
                yield
            except Demo2PlanError:  # A refusal comes before any change.
                if not was_marked:
                    self._mark_path.unlink()
                raise
            self._mark_path.unlink()

    def mark_changing(self) -> None:
        """Call it with the lock held. The next opening brings the domain in step."""
        self._mark_path.touch()

    def was_cut_short(self) -> bool:
        """Or is being changed just now."""
        return self._mark_path.exists()

    def drop_drafts(self, depth: int) -> None:
        """Those of commands that were killed."""
        for level in range(depth):
            drop_abandoned(self.root.glob("*/" * level + DRAFTS))

    def folder(self, name: str) -> Path:
        return self.root / "demos" / name

    def file(self, relative: str) -> Path | None:
        """None unless it exists and, with links followed, lies inside the workspace."""
        path = Path(os.path.realpath(self.root / relative.replace("\0", "?")))
        is_inside = any(map(path.is_relative_to, filter(None, (self.root, self.copy_of))))
        return path if is_inside and os.path.isfile(path) else None  # noqa: PTH113

    def names(self) -> list[str]:
        folders = next(os.walk(self.root / "demos"), ("", [], []))[1]
        return sorted(name for name in folders if not name.startswith("."))

    def find(self, typed: str) -> str:
        """The name of the demonstration that a user means."""
        names = self.names()
        for name in names:
            if name.casefold() == typed.strip().casefold():
                return name
        listed = ", ".join(get_close_matches(typed, names) or names[:20]) or "none yet"
        raise InputError(
            f"{self.root} has no demonstration called {typed!r}. It has {listed}.", name=typed
        )

    def free_name(self, wanted: str, *, exactly: bool) -> str:
        """A name for a new demonstration: `wanted`, or unless `exactly` something like it."""
        if not exactly:
            return name_like(wanted, self.names())
        check_name(wanted, "a demonstration")
        if wanted.casefold() in map(str.casefold, self.names()):
            raise InputError(f"There already is a {wanted!r}. Remove it, or use another name.")
        return wanted

    def demo(self, name: str) -> StoredDemo:
        """Its folder's name counts, so that folders can be renamed, or copied from elsewhere."""
        from demo2plan.workspace.mends.history import StoredDemo

        return load(self.folder(name) / "demo.json", StoredDemo).named(name)

    def demo_digest(self, name: str) -> str:
        """Empty if the demonstration cannot be read, which `demo` explains."""
        path = f"{self.root}/demos/{name}/demo.json"
        try:
            found = os.stat(path)  # noqa: PTH116
            return _remembered_digest(path, found.st_ino, found.st_size, found.st_ctime_ns)
        except OSError:
            return ""

    def demos(self) -> list[StoredDemo]:
        return list(filter(None, map(self.demo_unless_damaged, self.names())))

    def demo_unless_damaged(self, name: str) -> StoredDemo | None:
        try:
            return self.demo(name)
        except NewerFormatError:
            raise
        except InputError as error:
            warnings.warn(f"{name} is left out. {error}", Demo2PlanWarning, stacklevel=1)
            return None

    def tracks(self, demo: StoredDemo) -> Recording:
        """What perception read, before any correction."""
        return load(self.folder(demo.name) / demo.perception.tracks, Recording)

    def recording(self, demo: StoredDemo) -> Recording:
        from demo2plan.workspace.mends.history import corrected

        return corrected(self.tracks(demo), demo.corrections)

    def create(self, demo: StoredDemo, tracks: Recording, source: Path) -> None:
        folder = self.folder(demo.name)
        with source.open("rb") as original, blamed_on(folder), draft_beside(folder) as draft:
            save(draft / "demo.json", type(demo), demo)
            save(draft / demo.first.tracks, Recording, tracks, indent=None)
            with replacing(draft / demo.source) as copy:
                shutil.copyfileobj(original, copy)
            draft.rename(folder)

    def keep_tracks(
        self, name: str, reading: Reading, tracks: Recording, carried: Iterable[Correction]
    ) -> Perception:
        """In a new file, which takes effect with the `update` that refers to it."""
        from demo2plan.workspace.mends.history import Perception

        path = unused(self.folder(name) / "tracks.json")
        save(path, Recording, tracks, indent=None)
        return Perception(reading, path.name, tuple(carried))

    def update(self, demo: StoredDemo) -> None:
        folder = self.folder(demo.name)
        save(folder / "demo.json", type(demo), demo)
        for path in folder.glob("tracks*.json"):
            if path.name not in demo.track_files:
                path.unlink()

    def discard(self, name: str) -> Path:
        """Move a demonstration aside, since its source may be the only copy."""
        (self.root / "removed").mkdir(exist_ok=True)
        return self.folder(name).rename(unused(self.root / "removed" / name))

    def segmenter(self) -> Segmenter:
        from segmentation.segments import Segmenter, shipped_segmenter  # It needs NumPy.

        return load(self.tree_path, Segmenter) if self.tree_path.exists() else shipped_segmenter()

    def hierarchy(self) -> Hierarchy:
        return load(self.types_path, Hierarchy) if self.types_path.exists() else Hierarchy()

    def edited_domain(self) -> str | None:
        if not self.kept_domain.is_edited():
            return None
        try:  # It may only seem so, while another command replaces it.
            with self.locked():
                return self.kept_domain.edited_text()
        except OSError:  # It cannot be written to, so nothing changes it meanwhile.
            return self.kept_domain.edited_text()


@lru_cache(maxsize=10_000)
def _remembered_digest(path: str, *_version: int) -> str:
    return digest(Path(path))

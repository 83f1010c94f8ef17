"""A folder of demonstrations, and the domain that is derived from them."""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.workspace.corrections.applying import Correction
from demo2plan.workspace.domain_file import DomainRecord, KeptDomain
from demo2plan.workspace.files import check_name, copy_durably, digest, name_like, unused
from demo2plan.workspace.storage import format_of, load, save
from demo_capture.known_object import KnownObject
from demo_capture.perceiver import PerceiverName
from world_model.demonstration import Demonstration
from world_model.errors import Cure, Demo2PlanError, Demo2PlanWarning, InputError, NewerFormatError
from world_model.ontology import Hierarchy
from world_model.recording import Recording

if TYPE_CHECKING:
    from segmentation.segments import Segmenter


@dataclass(frozen=True)
class Reading:
    """A source and how it was read. Adding the same again changes nothing."""

    sha256: str
    objects: tuple[KnownObject, ...] | None = None
    block_size_m: float | None = None
    containers: tuple[str, ...] = ()
    types: tuple[tuple[str, str | None], ...] = ()
    perceiver: PerceiverName = PerceiverName.COLOUR
    """Of a video. Those that were stored without it were read by colour."""


@dataclass(frozen=True)
class StoredDemo:
    source: str
    """The name of the source's copy, in the demonstration's folder."""
    reading: Reading
    corrections: tuple[Correction, ...]
    demonstration: Demonstration
    """Derived from the tracks, the corrections and the tree."""
    tracks: str = "tracks.json"
    """A new reading has a new file, so that it takes effect together with this one."""

    @property
    def name(self) -> str:
        return self.demonstration.name

    def named(self, name: str) -> "StoredDemo":
        return replace(self, demonstration=replace(self.demonstration, name=name))


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        if self.root.exists() and not self.root.is_dir():
            raise InputError(
                f"The workspace {self.root} is a file. Give a folder.", Cure.CHOOSE_A_WORKSPACE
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
        self.format = format_of(self.state_path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps two commands from changing the workspace at once."""
        from filelock import FileLock  # Importing it is a twentieth of a plan, which takes no lock.

        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / ".lock"):
            if not self.state_path.exists():  # It has the format number of the whole workspace.
                save(self.state_path, DomainRecord, DomainRecord())
            yield

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Locked, with a mark that stays until the domain has followed the demonstrations."""
        with self.locked():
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

    def drop_drafts(self) -> None:
        """Those of a command that was killed. Call it with the lock held."""
        for draft in self.root.glob("demos/.draft-*"):
            shutil.rmtree(draft, ignore_errors=True)

    def folder(self, name: str) -> Path:
        return self.root / "demos" / name

    def file(self, relative: str) -> Path | None:
        """None unless it exists and, with links followed, lies inside the workspace."""
        path = Path(os.path.realpath(self.root / relative.replace("\0", "?")))
        return path if path.is_relative_to(self.root) and os.path.isfile(path) else None  # noqa: PTH113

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

    def tracks(self, name: str) -> Recording:
        """What perception read, before any correction."""
        return load(self.folder(name) / self.demo(name).tracks, Recording)

    def create(self, demo: StoredDemo, tracks: Recording, source: Path) -> None:
        folder = self.folder(demo.name)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            save(draft / "demo.json", StoredDemo, demo)
            save(draft / "tracks.json", Recording, tracks, indent=None)
            copy_durably(source, draft / demo.source)
            draft.rename(folder)

    def update(self, demo: StoredDemo, tracks: Recording | None = None) -> None:
        folder = self.folder(demo.name)
        if tracks is not None:
            demo = replace(demo, tracks=unused(folder / "tracks.json").name)
            save(folder / demo.tracks, Recording, tracks, indent=None)
        save(folder / "demo.json", StoredDemo, demo)
        for old in set(folder.glob("tracks*.json")) - {folder / demo.tracks}:
            old.unlink()

    def discard(self, name: str) -> Path:
        """Move a demonstration aside, since its source may be the only copy."""
        (self.root / "removed").mkdir(exist_ok=True)
        return self.folder(name).rename(unused(self.root / "removed" / name))

    def segmenter(self) -> "Segmenter":
        from segmentation.segments import Segmenter, shipped_segmenter  # It needs NumPy.

        return load(self.tree_path, Segmenter) if self.tree_path.exists() else shipped_segmenter()

    def hierarchy(self) -> Hierarchy:
        return load(self.types_path, Hierarchy) if self.types_path.exists() else Hierarchy()

    def edited_domain(self) -> str | None:
        if not self.domain_path.exists():
            return None
        try:
            with self.locked():
                return self.kept_domain.edited_text()
        except OSError:  # It cannot be written to, so nothing changes it meanwhile.
            return self.kept_domain.edited_text()


@lru_cache(maxsize=10_000)
def _remembered_digest(path: str, *_version: int) -> str:
    return digest(Path(path))

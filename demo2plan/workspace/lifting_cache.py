"""A cache of lifted demonstrations, so that relearning lifts only those that changed."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from operator_gen.learning import LearnedDomain, learn
from operator_gen.lifted_demo import LiftedDemo, lift_episodes
from operator_gen.lifting import Instance
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.ontology import Entity, Hierarchy, Kind

if TYPE_CHECKING:
    from demo2plan.workspace.mends.history import StoredDemo


@dataclass(frozen=True)
class _Entry:
    source_sha256: str
    starts_s: dict[int, tuple[float, ...]]
    """When each instance was seen, by its index in the file's list."""
    lifted: LiftedDemo
    """Without its instances. The name is the key in the file."""
    entities: tuple[Entity, ...]
    """As they began."""


@dataclass(frozen=True)
class _File:
    code_sha256: str
    instances: list[Instance]
    entries: dict[str, _Entry]
    """By the digest of the `demo.json` that each was lifted from."""


class LiftingCache:
    """If its file is missing, damaged or written by other code, the cache is rebuilt."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._path = workspace.root / "lifted.json"
        self._file = _File(_code_digest(), [], {})
        with suppress(InputError):
            stored = load(self._path, _File)
            if stored.code_sha256 == self._file.code_sha256:
                self._file = stored
        self._is_stale = False
        self._in_use: dict[str, _Entry] = {}
        self._merged = (dict[str, _Entry](), Hierarchy()), learn({})

    def learned(self) -> LearnedDomain:
        entries, hierarchy = self._entries(), self._workspace.hierarchy()
        if (entries, hierarchy) != self._merged[0]:
            self._merged = (entries, hierarchy), learn(self._lifted_demos(entries), hierarchy)
        return self._merged[1]

    def lifted_demos(self) -> dict[str, LiftedDemo]:
        return self._lifted_demos(self._entries())

    def _lifted_demos(self, entries: dict[str, _Entry]) -> dict[str, LiftedDemo]:
        instances = self._file.instances
        return {
            name: replace(e.lifted, starts_s={instances[n]: s for n, s in e.starts_s.items()})
            for name, e in entries.items()
        }

    def entities(self) -> dict[str, Entity]:
        """The objects of all demonstrations. Of those with one name, the most specific wins."""
        ranked = sorted(
            (entity for entry in self._entries().values() for entity in entry.entities),
            key=lambda e: (e.kind == Kind.SURFACE, e.kind != Kind.BLOCK, bool(e.type)),
        )
        return {entity.name: entity for entity in ranked}

    def demo_from(self, source_sha256: str) -> "StoredDemo | None":
        """The demonstration that was read from a source."""
        names = (name for name, e in self._entries().items() if e.source_sha256 == source_sha256)
        return next(map(self._workspace.demo, names), None)

    def arities(self, without: str | None) -> dict[str, int]:
        """The arity of each fact in the demonstrations other than `without`."""
        others = (entry for name, entry in self._entries().items() if name != without)
        return {
            word: arity
            for entry in others
            for word, arity in entry.lifted.vocabulary.arities.items()
        }

    def save(self) -> None:
        content = _File(self._file.code_sha256, self._file.instances, self._in_use)
        save(self._path, _File, content, indent=None)
        self._is_stale = False

    def save_if_stale(self) -> None:
        """Save entries that were lifted again, as after an upgrade, so later plans are quick."""
        if self._is_stale:
            with suppress(OSError):
                self.save()

    def _entries(self) -> dict[str, _Entry]:
        """The entry of each present demonstration, by name. Missing ones are lifted now."""
        digests = {name: self._workspace.demo_digest(name) for name in self._workspace.names()}
        for name, digest in digests.items():
            if digest not in self._file.entries and (
                demo := self._workspace.demo_unless_damaged(name)
            ):
                self._file.entries[digest], self._is_stale = self._lifted(demo), True
        digests = {name: digest for name, digest in digests.items() if digest in self._file.entries}
        self._in_use = {digest: self._file.entries[digest] for digest in digests.values()}
        return {name: self._in_use[digest] for name, digest in digests.items()}

    def _lifted(self, demo: "StoredDemo") -> _Entry:
        instances, lifted = self._file.instances, lift_demo(demo.demonstration)
        instances += [instance for instance in lifted.starts_s if instance not in instances]
        starts_s = {instances.index(instance): times for instance, times in lifted.starts_s.items()}
        entities = tuple(item.entity for item in demo.demonstration.objects)
        return _Entry(demo.first.reading.sha256, starts_s, replace(lifted, starts_s={}), entities)


def lift_demo(shown: Demonstration) -> LiftedDemo:
    from segmentation.observations import observe  # Planning finds all in the cache.

    return lift_episodes(shown, observe(shown))


@cache
def _code_digest() -> str:
    """A digest of the packages that decide what a demonstration teaches."""
    beside = Path(__file__).parents[2]
    packages = (beside / name for name in ("operator_gen", "segmentation", "world_model"))
    sources = [path.read_bytes() for package in packages for path in package.rglob("*.py")]
    return hashlib.sha256(b"".join(sorted(sources))).hexdigest()

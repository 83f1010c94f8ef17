"""`domain.pddl` in the workspace: whether the user has edited it, and keeping those edits."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from demo2plan.files import digest, write_whole
from demo2plan.workspace.storage import load, save
from world_model.errors import InputError
from world_model.pddl.findings import LineError


@dataclass(frozen=True)
class DomainRecord:
    learned_domain_sha256: str = ""
    replaced_sha256: str = ""
    """While the domain is being replaced, the old one is no edit either."""
    base: str | None = None
    """The text that the user's edits are edits of."""


@dataclass(frozen=True)
class KeptEdits:
    """What became of the user's edits when the domain was relearned."""

    learned_path: Path
    carried_over: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    fault: str | None = None
    """Why they could not be merged. The user's file is then left as it is."""


@dataclass(frozen=True)
class KeptDomain:
    """Change it only with the workspace's lock held."""

    path: Path
    record_path: Path

    def is_edited(self) -> bool:
        if not self.path.exists():
            return False
        record = self._record()  # With none, the file is kept as if it were the user's.
        return digest(self.path) not in (record.learned_domain_sha256, record.replaced_sha256)

    def edited_text(self) -> str | None:
        """Its comments may be in any encoding, since only they can hold more than ASCII."""
        return self.path.read_text("utf-8-sig", "replace") if self.is_edited() else None

    def is_behind(self, learned: str) -> bool:
        """Whether the file is missing, or does not yet have all that is in `learned`."""
        record = self._record()
        if not self.path.exists() or record.base is None:
            return True
        if self.is_edited():
            return record.learned_domain_sha256 != _sha256(learned)
        return self.path.read_bytes() != learned.encode()

    def update(self, learned: str, before: str | None) -> KeptEdits | None:
        """`before` is what was learned until now, for a workspace that has not stored that."""
        record, edited = self._record(), self.edited_text()
        learned_path = self.path.with_name("domain-learned.pddl")
        if edited is None:
            old = digest(self.path) if self.path.exists() else ""
            save(self.record_path, DomainRecord, DomainRecord(_sha256(learned), old, learned))
            write_whole(self.path, learned.encode())
            save(self.record_path, DomainRecord, DomainRecord(_sha256(learned), base=learned))
            learned_path.unlink(missing_ok=True)
            return None
        from operator_gen.edits.merging import merge

        base = record.base or before or learned
        write_whole(learned_path, learned.encode())
        try:
            merged = merge(base, edited, learned)
        except LineError as error:
            save(self.record_path, DomainRecord, DomainRecord(_sha256(base), base=base))
            return KeptEdits(learned_path, fault=str(error.within(self.path)))
        # A kill between these two only has the same merge made again.
        if base != learned and merged.text != edited:
            write_whole(self.path.with_name("domain-before-merge.pddl"), self.path.read_bytes())
            write_whole(self.path, merged.text.encode())
        save(self.record_path, DomainRecord, DomainRecord(_sha256(learned), base=merged.base))
        return (
            None
            if base == learned
            else KeptEdits(learned_path, merged.carried_over, merged.conflicts)
        )

    def _record(self) -> DomainRecord:
        try:
            return load(self.record_path, DomainRecord)
        except InputError:
            return DomainRecord()


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

"""`domain.pddl` in the workspace, and whether the user has edited it since it was learned."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from demo2plan.workspace.files import digest, unused, write_whole
from demo2plan.workspace.storage import load, save
from world_model.errors import InputError


@dataclass(frozen=True)
class DomainRecord:
    learned_domain_sha256: str = ""
    replaced_sha256: str = ""
    """While the domain is being replaced, the old one is no edit either."""


@dataclass(frozen=True)
class KeptDomain:
    """Use it with the workspace's lock held."""

    path: Path
    record_path: Path

    def is_edited(self) -> bool:
        if not self.path.exists():
            return False
        try:
            record = load(self.record_path, DomainRecord)
        except InputError:  # With no record, the file is kept as if it were the user's.
            return True
        return digest(self.path) not in (record.learned_domain_sha256, record.replaced_sha256)

    def is_behind(self, text: str) -> bool:
        """Whether it is missing, or neither this nor the user's."""
        return not self.path.exists() or not (
            self.path.read_bytes() == text.encode() or self.is_edited()
        )

    def replace(self, text: str) -> Path | None:
        """Returns where the user's edited domain was put, if there was one."""
        content, kept = text.encode(), None
        if self.is_edited() and self.path.read_bytes() != content:
            kept = unused(self.path.with_name("domain-edited.pddl"))
            write_whole(kept, self.path.read_bytes())
        old = digest(self.path) if self.path.exists() else ""
        new = hashlib.sha256(content).hexdigest()
        save(self.record_path, DomainRecord, DomainRecord(new, old))
        write_whole(self.path, content)
        save(self.record_path, DomainRecord, DomainRecord(new))
        return kept

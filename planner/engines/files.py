"""A domain and a problem as the text that an engine is given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class PddlFile:
    path: Path
    """What messages call it."""
    text: str


@dataclass(frozen=True)
class PddlTask:
    domain: PddlFile
    problem: PddlFile

    def write_to(self, folder: Path) -> list[str]:
        paths = [folder / "domain.pddl", folder / "problem.pddl"]
        for path, file in zip(paths, (self.domain, self.problem), strict=True):
            path.write_text(file.text, encoding="utf-8")
        return [str(path) for path in paths]

"""A domain and a problem as text, in which places can be found for messages."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from world_model.errors import Cure, InputError
from world_model.pddl.sexpr import Expression, LineError, parse

WORD = r"[^\s()]+"


_WHOLE_WORD = r"(?:(?=\?)|(?<![^\s()])){}(?![^\s()?])"


@dataclass(frozen=True)
class PddlFile:
    path: Path
    """What messages call it."""
    text: str
    """For searching, in lower case and without comments, as from `plain_text`."""

    def sections(self, *keywords: str) -> list[Expression]:
        """Empty if the brackets do not match, which `syntax_errors` reports."""
        return [section for section in self._sections if section.head in keywords]

    @cached_property
    def _sections(self) -> list[Expression]:
        try:
            return [part for definition in parse(self.text).parts for part in definition.parts]
        except LineError:
            return []

    def fault(self, position: int, cause: str, cure: Cure | None = None) -> InputError:
        error = LineError.at(self.text, position, cause).within(self.path)
        error.cure = cure
        return error

    def find(self, pddl: str, start: int = 0) -> int:
        """Where some words and brackets next stand, however spaced; `start` if they do not."""
        pattern = r"\s*".join(
            re.escape(token) if token in "()" else _WHOLE_WORD.format(re.escape(token))
            for token in re.findall(rf"[()]|{WORD}", pddl)
        )
        found = re.compile(pattern).search(self.text, start)
        return found.start() if found else start


@dataclass(frozen=True)
class PddlTask:
    domain: PddlFile
    problem: PddlFile

    def write_to(self, folder: Path) -> list[str]:
        paths = [folder / "domain.pddl", folder / "problem.pddl"]
        for path, file in zip(paths, (self.domain, self.problem), strict=True):
            path.write_text(file.text, encoding="utf-8")
        return [str(path) for path in paths]

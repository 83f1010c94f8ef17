"""PDDL's brackets, read into nested lists that know their line, for messages that point to it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Self

from world_model.errors import InputError
from world_model.logic import OBJECT

MAX_NESTING = 100
MAX_FILE_MB = 200

Types = tuple[str, ...]
"""One type, or those of an `either`."""

_COMMENT = re.compile(r";[^\n]*")
# A `?` begins a word even with no space before it.
_SHALLOW = re.compile(r":(types|constants|predicates|action|precondition|effect|init|goal|metric)")
"""Words that stand directly in a section, and so show where a bracket was left open."""
_TOKEN = re.compile(r"[()\n]|\??[^\s()?]+")


class Expression(list["str | Expression"]):
    def __init__(self, line: int, items: Iterable["str | Expression"] = ()) -> None:
        super().__init__(items)
        self.line = line

    @property
    def head(self) -> str:
        """The first word, or nothing."""
        return self[0] if self and isinstance(self[0], str) else ""

    @property
    def parts(self) -> list["Expression"]:
        """The brackets within."""
        return [item for item in self if isinstance(item, Expression)]

    def after(self, keyword: str) -> "Expression":
        """The bracket that follows `keyword`, or an empty one."""
        following = (b for a, b in pairwise(self) if a == keyword and isinstance(b, Expression))
        return next(following, Expression(self.line))

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"


class LineError(Exception):
    """A fault at a line of a file. Whoever knows the file turns it into an `InputError`."""

    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause

    @classmethod
    def at(cls, text: str, position: int, cause: str) -> Self:
        return cls(text.count("\n", 0, position) + 1, cause)

    def within(self, path: Path) -> InputError:
        return InputError(f"{path}, line {self.line}: {self.cause}", path=path, line=self.line)


def plain_text(path: Path, errors: str = "strict") -> str:
    """A PDDL file's text in lower case and without comments, each line still in its place."""
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    if path.stat().st_size > MAX_FILE_MB * 10**6:
        raise InputError(f"{path} is over {MAX_FILE_MB} MB, which is the limit.")
    try:
        return plain(path.read_text(encoding="utf-8-sig", errors=errors))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def plain(text: str) -> str:
    return _COMMENT.sub("", text).lower()


def parse(text: str) -> Expression:
    """All that `text` holds, as one list."""
    line, unclosed, overrun = 1, [Expression(1)], None
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token == "(":
            if len(unclosed) > MAX_NESTING:
                raise LineError(line, f"brackets are nested over {MAX_NESTING} deep.")
            inner = Expression(line)
            unclosed[-1].append(inner)
            unclosed.append(inner)
        elif token != ")":
            unclosed[-1].append(token)
            if overrun is None and len(unclosed) > 3 and _SHALLOW.fullmatch(token):
                overrun = LineError(line, f"a `)` is missing in what comes just before `{token}`.")
        elif len(unclosed) > 1:
            unclosed.pop()
        else:
            raise LineError(line, "this `)` closes nothing. Look for an extra one above it.")
    if len(unclosed) > 1:
        opening = unclosed[-1]
        raise overrun or LineError(
            opening.line, f"`({opening.head}` is never closed. A `)` is missing."
        )
    return unclosed[0]


def typed_names(items: Iterable[str | Expression]) -> Iterator[tuple[str, Types]]:
    """`a b - t c` gives a and b the type t, and c the type `object`."""
    names: list[str] = []
    remaining = iter(items)
    for item in remaining:
        if item != "-":
            names.append(str(item))
            continue
        kind = next(remaining, OBJECT)
        types = (kind,) if isinstance(kind, str) else tuple(map(str, kind[1:]))
        yield from ((name, types) for name in names)
        names = []
    yield from ((name, (OBJECT,)) for name in names)

"""PDDL's words and brackets, read into nested lists in which everything knows its line."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from world_model.errors import InputError
from world_model.logic import OBJECT
from world_model.pddl.findings import LineError

MAX_NESTING = 100
MAX_FILE_MB = 200

_COMMENT = re.compile(r";[^\n]*")
# A `?` begins a word even with no space before it.
_TOKEN = re.compile(r";[^\n]*|[()\n]|\?[^\s();?]*|[^\s();?]+")
_CONNECTIVES = ("and", "or", "imply", "when", "forall", "exists", "increase", "=")


class Word(str):
    __slots__ = ("line",)
    line: int


class Expression(list["Word | Expression"]):
    __slots__ = ("end", "last_line", "line", "start")

    def __init__(self, line: int, items: Iterable["Word | Expression"] = (), at: int = 0) -> None:
        super().__init__(items)
        self.line = self.last_line = line
        self.start = self.end = at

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

    def conjuncts(self) -> Iterator["Expression"]:
        if self.head == "and":
            yield from (inner for part in self.parts for inner in part.conjuncts())
        elif self:
            yield self

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"


Item = Word | Expression
Types = tuple[str, ...]
"""One type, or those of an `either`."""


def plain_text(path: Path) -> str:
    """A file's text, made `plain`. Since comments are dropped, they may be in any encoding."""
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    if path.stat().st_size > MAX_FILE_MB * 10**6:
        raise InputError(f"{path} is over {MAX_FILE_MB} MB, which is the limit.")
    text = plain(path.read_text(encoding="utf-8-sig", errors="replace"))
    if garbled := re.search("[\0\ufffd]", text):
        cause = "this is not UTF-8 text. Save it as UTF-8."
        raise LineError.at(text, garbled.start(), cause).within(path)
    return text


def plain(text: str) -> str:
    """In lower case and without comments, each line still in its place."""
    return _COMMENT.sub("", text).lower()


def parse(text: str) -> Expression:
    """All that `text` holds, as one list, in lower case."""
    line, unclosed, surplus = 1, [whole := Expression(1)], None
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token == "(":
            if len(unclosed) > MAX_NESTING:
                raise LineError(line, f"brackets are nested over {MAX_NESTING} deep.")
            unclosed[-1].append(inner := Expression(line, at=match.start()))
            unclosed.append(inner)
        elif token == ")" and len(unclosed) > 1:
            closed = unclosed.pop()
            closed.end, closed.last_line = match.end(), line
        elif token == ")":
            surplus = surplus or line
        elif token[0] != ";":
            unclosed[-1].append(word := Word(token.lower()))
            word.line = line
    if surplus:
        early = min(_closed_early(whole), default=surplus)
        raise LineError(early, "there is a `)` too many, on this line or just above it.")
    if len(unclosed) > 1:
        opening = next(_left_open(whole), unclosed[-1])
        raise LineError(opening.line, f"`({opening.head[:40]}` is never closed. A `)` is missing.")
    return whole


def _left_open(outer: Expression, depth: int = 0) -> Iterator[Expression]:
    """Brackets that hold what belongs after them, such as an atom that holds the next atom."""
    takes_many = depth < 2 or outer.head in _CONNECTIVES or (depth == 2 and outer.head[:1] == ":")
    for number, item in enumerate(outer):
        if isinstance(item, Word):
            if item.startswith(":") and depth > 2:
                yield outer
        elif depth > 1 and item.head.startswith(":"):
            yield outer
        elif takes_many or item.head == "either" or (outer.head, number) == ("not", 1):
            yield from _left_open(item, depth + 1)
        else:
            yield outer


def _closed_early(whole: Expression) -> Iterator[int]:
    """The lines of closing brackets that are followed by what belongs within them."""
    yield from (definition.last_line for definition in whole.parts[:-1])
    for definition in whole.parts[:1]:
        for section, following in pairwise(definition[1:]):
            is_section = isinstance(following, Expression) and following.head.startswith(":")
            if isinstance(section, Expression) and not is_section:
                yield section.last_line
        for section in (part for part in definition.parts if part.head in (":action", ":goal")):
            pairs = ((a, b) for a, b in pairwise(section) if isinstance(b, Expression))
            yield from (a.last_line for a, _ in pairs if isinstance(a, Expression))


def typed_names(items: Iterable[Item]) -> Iterator[tuple[Item, Types]]:
    """`a b - t c` gives a and b the type t, and c the type `object`."""
    names: list[Item] = []
    remaining = iter(items)
    for item in remaining:
        if item != "-":
            names.append(item)
            continue
        types = alternatives(next(remaining, item))
        yield from ((name, types) for name in names)
        names = []
    yield from ((name, (OBJECT,)) for name in names)


def alternatives(kind: Item) -> Types:
    is_either = isinstance(kind, Expression) and kind.head == "either" and kind[1:]
    return tuple(map(str, kind[1:] if is_either else [kind]))

"""A user's table, by column. Tables of trials and policy logs are both read so."""

import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from world_model.errors import InputError
from world_model.progress import Progress
from world_model.tables import (
    MissingColumnsError,
    decimal_mark_of,
    heading,
    is_ambiguous,
    number_in,
    read_table,
    truth_in,
)

MAX_ROWS, MAX_COLUMNS = 1_000_000, 200
BLANKS = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "?", "-"))
_LARGEST = 1e30


def named(typed: str, names: Iterable[str], owner: str) -> str:
    """The one of `names` that a user means."""
    by_key = {name.lower(): name for name in names}
    if (key := heading(typed).lower()) in by_key:
        return by_key[key]
    near = [by_key[other] for other in get_close_matches(key, by_key)]
    listed = ", ".join(name[:40] for name in list(by_key.values())[:40])
    hint = f"Did you mean {' or '.join(near)}?" if near else f"It has {listed or 'no text at all'}."
    raise InputError(f"{owner} has no column {typed!r}. {hint}")


class Cells:
    """One column's texts. Each distinct one is kept, and read, once."""

    def __init__(self, path: Path, name: str, table: Collection["Cells"], separator: str) -> None:
        self._path, self._table, self._separator = path, table, separator
        self.name = name
        self._codes: dict[str, int] = {}
        self._rows = array("i")

    def append(self, text: str) -> None:
        self._rows.append(self._codes.setdefault(text, len(self._codes)))

    def counts(self) -> Counter[str]:
        """Of the texts that are not blank."""
        pairs = zip(self._codes, np.bincount(self._rows).tolist(), strict=True)
        return Counter({text: count for text, count in pairs if text.lower() not in self._blanks})

    def is_mostly_blank(self) -> bool:
        return self.counts().total() < len(self._rows) / 2

    def labels(self) -> list[str]:
        """Each in its commonest spelling. Empty if the column is of numbers."""
        counts = self.counts()
        numbers = sum(count for text, count in counts.items() if number_in(text) is not None)
        if numbers >= 0.8 * counts.total():
            return []
        spellings = {text.lower(): text for text, _ in reversed(counts.most_common())}
        return [spellings[key] for key in sorted(spellings)]

    def values(self, lines: Sequence[int]) -> NDArray[np.float64]:
        if indices := {label.lower(): n for n, label in enumerate(self.labels())}:
            return self._spread([indices.get(text.lower()) for text in self._codes], lines, "")
        mark = self._decimal_mark()
        numbers = (number_in(text, mark) for text in self._codes)
        usable = [n if n is not None and abs(n) < _LARGEST else None for n in numbers]
        return self._spread(usable, lines, f"a plain number (under {_LARGEST:g}) like the others")

    def truths(self, lines: Sequence[int], wanted: str) -> NDArray[np.float64]:
        return self._spread(list(map(truth_in, self._codes)), lines, wanted)

    def texts(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct ones, and which of them each row has."""
        return list(self._codes), np.array(self._rows, dtype=np.intp)

    @cached_property
    def _blanks(self) -> frozenset[str]:
        """A dash is a blank among numbers or truths, and otherwise a category, as beside a plus."""
        if "-" not in self._codes:
            return BLANKS
        others = [text for text in self._codes if text.lower() not in BLANKS]
        plain = sum(number_in(t) is not None or truth_in(t) is not None for t in others)
        return BLANKS if len(others) != 1 and plain >= 0.8 * len(others) else BLANKS - {"-"}

    @cached_property
    def _marks_shown(self) -> set[str]:
        return set(filter(None, map(decimal_mark_of, self._codes)))

    def _decimal_mark(self) -> str | None:
        """From the column's own numbers, or else the table's, or else the separator."""
        if not (doubtful := [text for text in self._codes if is_ambiguous(text)]):
            return None
        marks = self._marks_shown or {m for column in self._table for m in column._marks_shown}
        if len(marks) == 1:
            return min(marks)
        commas = [text for text in doubtful if "," in text]
        has_hundreds = any(re.fullmatch(r"-?\d{3}", text) for text in self._codes)
        if commas and (self._separator == "," or marks or has_hundreds):
            raise InputError(
                f"{self._path}: in {self.name}, the comma of {commas[0]} could mark thousands or "
                "decimals. Save the numbers with no thousands separator, and a decimal point."
            )
        return None

    def _spread(
        self, read: Sequence[float | None], lines: Sequence[int], wanted: str
    ) -> NDArray[np.float64]:
        for (text, code), value in zip(self._codes.items(), read, strict=True):
            if value is None and text.lower() not in self._blanks:
                raise InputError(
                    f"{self._path}, line {lines[self._rows.index(code)]}: "
                    f"{self.name} is {text[:30]!r}, which is not {wanted}."
                )
        return np.array(read, dtype=float)[self._rows]


def read_cells(
    path: Path, needed: Sequence[str], progress: Progress
) -> tuple[dict[str, Cells], Sequence[int]]:
    """Each column by its name, and each row's line in the file."""
    cells: dict[str, Cells] = {}
    lines, read_bytes = array("i"), 0
    try:
        for row in read_table(path, [heading(name).lower() for name in needed]):
            cells = cells or _empty_columns(path, row.header, row.separator)
            for name, column in cells.items():
                column.append(row.cells.get(name.lower(), ""))
            lines.append(row.line)
            if len(lines) % 20_000 == 0:
                read_bytes += 20_000 * len(",".join(row.cells.values()))
                progress(f"Reading {path.name}", min(read_bytes / path.stat().st_size, 1))
            if len(lines) > MAX_ROWS:
                raise InputError(f"{path} has over {MAX_ROWS:,} rows, which is the limit.")
    except MissingColumnsError as error:
        named(error.missing[0], error.found, str(path))
        raise
    if not lines:
        raise InputError(f"{path} has a header but no rows below it.")
    return cells, lines


def _empty_columns(path: Path, header: Sequence[str], separator: str) -> dict[str, Cells]:
    names = [name for name in header if name]  # A data frame's index has none.
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{path} has {len(names)} columns. The limit is {MAX_COLUMNS}.")
    name, count = Counter(name.lower() for name in names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path} has two columns called {name}. Keep one.")
    table: list[Cells] = []
    table += [Cells(path, name, table, separator) for name in names]
    return dict(zip(names, table, strict=True))

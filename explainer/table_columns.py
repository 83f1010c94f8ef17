"""A user's table, by column. Tables of trials and policy logs are both read so."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from world_model.errors import InputError
from world_model.progress import Progress
from world_model.tables import MissingColumnsError, number_in, read_table, tidied, truth_in

MAX_ROWS, MAX_COLUMNS = 1_000_000, 200
BLANKS = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "?", "-"))
_LARGEST = 1e30


def named(typed: str, names: Iterable[str], owner: str) -> str:
    """The one of `names` that a user means."""
    by_key = {name.lower(): name for name in names}
    if (key := tidied(typed).lower()) in by_key:
        return by_key[key]
    near = [by_key[other] for other in get_close_matches(key, by_key)]
    listed = ", ".join(name[:40] for name in list(by_key.values())[:40])
    hint = f"Did you mean {' or '.join(near)}?" if near else f"It has {listed or 'no text at all'}."
    raise InputError(f"{owner} has no column {typed!r}. {hint}")


class Cells:
    """One column's texts. Each distinct one is kept, and read, once."""

    def __init__(self, path: Path, name: str) -> None:
        self._path = path
        self.name = name
        self._codes: dict[str, int] = {}
        self._rows = array("i")

    def append(self, text: str) -> None:
        self._rows.append(self._codes.setdefault(text, len(self._codes)))

    def counts(self) -> Counter[str]:
        """Of the texts that are not blank."""
        pairs = zip(self._codes, np.bincount(self._rows).tolist(), strict=True)
        return Counter({text: count for text, count in pairs if text.lower() not in BLANKS})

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
        self._check_commas()
        numbers = (number_in(text) for text in self._codes)
        usable = [n if n is not None and abs(n) < _LARGEST else None for n in numbers]
        return self._spread(usable, lines, f"a plain number (under {_LARGEST:g}) like the others")

    def truths(self, lines: Sequence[int], wanted: str) -> NDArray[np.float64]:
        return self._spread(list(map(truth_in, self._codes)), lines, wanted)

    def texts(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct ones, and which of them each row has."""
        return list(self._codes), np.array(self._rows, dtype=np.intp)

    def _check_commas(self) -> None:
        """Beside 950 or 2.5, the comma of 1,200 is unlikely to be a decimal one."""
        commas = [text for text in self._codes if "," in text]
        are_thousands = all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text) for text in commas)
        if (
            commas
            and are_thousands
            and any(re.fullmatch(r"-?\d{3}|.*\..*", t) for t in self._codes)
        ):
            raise InputError(
                f"{self._path}: in {self.name}, the comma of {commas[0]} could mark thousands or "
                "decimals. Save the numbers with no thousands separator."
            )

    def _spread(
        self, read: Sequence[float | None], lines: Sequence[int], wanted: str
    ) -> NDArray[np.float64]:
        for (text, code), value in zip(self._codes.items(), read, strict=True):
            if value is None and text.lower() not in BLANKS:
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
        for row in read_table(path, [tidied(name).lower() for name in needed]):
            cells = cells or _empty_columns(path, row.header)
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


def _empty_columns(path: Path, header: Sequence[str]) -> dict[str, Cells]:
    names = [name for name in header if name]  # A data frame's index has none.
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{path} has {len(names)} columns. The limit is {MAX_COLUMNS}.")
    name, count = Counter(name.lower() for name in names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path} has two columns called {name}. Keep one.")
    return {name: Cells(path, name) for name in names}

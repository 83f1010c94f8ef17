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

from explainer.quantities import amount_in, parted
from world_model.errors import InputError
from world_model.progress import Progress
from world_model.tables import (
    MissingColumnsError,
    decimal_mark_of,
    heading,
    is_ambiguous,
    number_in,
    read_table,
    spelling_of,
    truth_in,
)

MAX_ROWS, MAX_COLUMNS = 1_000_000, 200
BLANKS = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "?", "-"))
_LARGEST = 1e30
_MOST_LEVELS, _RECURRING = 12, 3
_MOST_BAD, _MOST_LINES_AMISS = 0.2, 100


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
        self.bad_rows: NDArray[np.intp] = np.empty(0, np.intp)
        """Those whose cell was not like the others, when the column was last read."""
        self.fault = ""
        """Of the first of them."""

    def append(self, text: str) -> None:
        self._rows.append(self._codes.setdefault(text, len(self._codes)))

    def counts(self) -> Counter[str]:
        """Of the texts that are not blank."""
        pairs = self._all_counts.items()
        return Counter({text: count for text, count in pairs if text.lower() not in self._blanks})

    def is_mostly_blank(self) -> bool:
        return self.counts().total() < len(self._rows) / 2

    def labels(self) -> list[str]:
        """Each in its commonest spelling. Empty if the column is of numbers."""
        if self._is_of_numbers:
            return []
        spellings = {spelling_of(text): text for text, _ in reversed(self.counts().most_common())}
        return [spellings[key] for key in sorted(spellings)]

    @cached_property
    def unit(self) -> str:
        """The commonest in its cells, if most have one."""
        units = Counter[str]()
        for text, count in self._all_counts.items():
            digits, unit = parted(text)
            units[unit] += count * (number_in(digits) is not None)
        return max(units, key=lambda unit: (units[unit] * (1 + bool(unit)), unit))

    def values(self, lines: Sequence[int]) -> NDArray[np.float64]:
        if indices := {spelling_of(label): n for n, label in enumerate(self.labels())}:
            return self._spread([indices.get(spelling_of(text)) for text in self._codes], lines, "")
        mark = self._decimal_mark()
        # Among percentages, a bare 0.5 may be a half.
        is_unsure = {t for t in self._codes if self.unit == "%" and 0 < (number_in(t) or 0) <= 1}
        numbers = (None if t in is_unsure else amount_in(t, self.unit, mark) for t in self._codes)
        usable = [n if n is not None and abs(n) < _LARGEST else None for n in numbers]
        like = f"a number{f' in {self.unit}' * bool(self.unit)} like the others"
        return self._spread(usable, lines, like)

    def truths(self, lines: Sequence[int], wanted: str) -> NDArray[np.float64]:
        return self._spread(list(map(truth_in, self._codes)), lines, wanted)

    def texts(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct ones, and which of them each row has."""
        return list(self._codes), np.array(self._rows, dtype=np.intp)

    @cached_property
    def _all_counts(self) -> dict[str, int]:
        return dict(zip(self._codes, np.bincount(self._rows).tolist(), strict=True))

    @cached_property
    def _is_of_numbers(self) -> bool:
        """A few numbers and a word that keeps coming, as gears and R, are a category."""
        counts = {t: n for t, n in self._all_counts.items() if t.lower() not in BLANKS}
        numbers = {t: n for t, n in counts.items() if number_in(parted(t)[0]) is not None}
        words = [count for text, count in counts.items() if text not in numbers]
        share = sum(numbers.values()) / max(sum(counts.values()), 1)
        if len(numbers) > _MOST_LEVELS:
            return share >= 0.5
        are_labels = any(amount_in(text, self.unit) is None for text in numbers)
        return not counts or (
            share >= 0.8 and max(words, default=0) < _RECURRING and not are_labels
        )

    @cached_property
    def _blanks(self) -> frozenset[str]:
        """A dash or NA is a blank among numbers or truths, and otherwise a category."""
        others = [text for text in self._codes if text.lower() not in BLANKS]
        are_truths = len(others) != 1 and sum(truth_in(t) is not None for t in others) >= 0.8 * len(
            others
        )
        return BLANKS if self._is_of_numbers or are_truths else BLANKS - {"-", "na"}

    @cached_property
    def _marks_shown(self) -> set[str]:
        return set(filter(None, (decimal_mark_of(parted(text)[0]) for text in self._codes)))

    def _decimal_mark(self) -> str | None:
        """From the column's own numbers, or else the table's, or else the separator."""
        numbers = [parted(text)[0] for text in self._codes]
        if not (doubtful := list(filter(is_ambiguous, numbers))):
            return None
        marks = self._marks_shown or {m for column in self._table for m in column._marks_shown}
        # Beside 950 and no fraction, 1.200 may well be more, whatever other columns show.
        has_hundreds = not self._marks_shown and any(re.fullmatch(r"-?\d{3}", t) for t in numbers)
        unsure = (marks or {","}) - ({"."} if self._separator == "," else set())
        fractions = [text for text in doubtful if unsure.intersection(text)]
        if len(marks) == 1 and not (fractions and has_hundreds):
            return min(marks)
        commas = [text for text in doubtful if "," in text]
        if (fractions and has_hundreds) or (commas and (self._separator == "," or marks)):
            example = (commas or fractions)[0]
            raise InputError(
                f"{self._path}: in {self.name}, the {'comma' if commas else 'point'} of {example} "
                "could mark thousands or decimals. Save the numbers with no thousands separator, "
                "and with a decimal point and the same number of decimals throughout."
            )
        return None

    def _spread(
        self, read: Sequence[float | None], lines: Sequence[int], wanted: str
    ) -> NDArray[np.float64]:
        """A cell that cannot be read is a blank, and is noted. If many are so, none is read."""
        pairs = zip(self._codes, read, strict=True)
        is_bad = np.array(
            [value is None and text.lower() not in self._blanks for text, value in pairs]
        )
        self.bad_rows = np.flatnonzero(is_bad[self._rows])
        if self.bad_rows.size:
            row = int(self.bad_rows[0])
            text = list(self._codes)[self._rows[row]]
            self.fault = f"line {lines[row]}: {self.name} is {text[:30]!r}, which is not {wanted}"
            if self.bad_rows.size > max(_MOST_BAD * len(lines), 1):
                more = f"So it is in {self.bad_rows.size} of {len(lines)} rows"
                raise InputError(f"{self._path}, {self.fault}. {more}.")
        return np.array(read, dtype=float)[self._rows]


def bad_rows_in(columns: Iterable[Cells], path: Path) -> tuple[list[int], list[str]]:
    """Those with a cell that could not be read, and a warning for each column that has one."""
    faulty = [column for column in columns if column.bad_rows.size]
    warnings = [f"{path}, {c.fault}. {_left_out(c.bad_rows.size)}" for c in faulty]
    return sorted({int(row) for column in faulty for row in column.bad_rows}), warnings


def read_cells(
    path: Path, needed: Sequence[str], progress: Progress
) -> tuple[dict[str, Cells], Sequence[int], list[str]]:
    """Each column by its name, each row's line in the file, and warnings."""
    cells: dict[str, Cells] = {}
    lines, read_bytes, ragged = array("i"), 0, list[str]()

    def note(error: InputError) -> None:
        ragged.append(str(error))
        if len(ragged) > max(len(lines), _MOST_LINES_AMISS):
            raise InputError(ragged[0])

    try:
        for row in read_table(path, [heading(name).lower() for name in needed], note):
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
    if len(ragged) > _MOST_BAD * (len(lines) + len(ragged)):
        raise InputError(ragged[0])
    if not lines:
        raise InputError(f"{path} has a header but no rows below it.")
    return cells, lines, [f"{error} {_left_out(len(ragged))}" for error in ragged[:1]]


def _left_out(count: int) -> str:
    return (
        f"That row and {count - 1} like it are left out." if count > 1 else "That row is left out."
    )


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

"""Read a CSV file as people save one: any usual separator or letter case, blank rows, a title."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from world_model.errors import InputError

MAX_BYTES, MAX_LINE_CHARACTERS = 200_000_000, 100_000
_MOST_LINES_ABOVE_HEADER, _MOST_HEADER_LINES = 30, 400
_SEPARATORS, _SAMPLE_CHARACTERS = ",;\t|", 30_000
_AMBIGUOUS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<gap>[.,'\u2019 \u00a0\u202f])\d{3}"
    r"(?:(?P=gap)\d{3})*(?:(?!(?P=gap))[.,]\d+)?"
)
_PLAIN_SIGNS = str.maketrans("\u2212\uff0d\uff0e\uff0c", "--.,")
"""For the minus sign, and the full-width signs of East Asian keyboards."""
_TRUE = "1 1.0 1,0 true t yes y on ok pass passed success succeeded"
_FALSE = "0 0.0 0,0 false f no n off fail failed failure"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)


def truth_in(text: str) -> bool | None:
    return _TRUTHS.get(text.lower())


def number_in(text: str, decimal_mark: str | None = None) -> float | None:
    """Parse a number in any usual locale. "1,200" is a fraction unless `decimal_mark` is "."."""
    text = text.translate(_PLAIN_SIGNS)
    grouped = _GROUPED.fullmatch(text)
    if grouped and not (is_ambiguous(text) and decimal_mark in (None, grouped["gap"])):
        text = text.replace(grouped["gap"], "")
    try:
        # Spreadsheets in much of the world write a decimal comma.
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def is_ambiguous(text: str) -> bool:
    """Whether its point or comma could mark either thousands or decimals."""
    return bool(_AMBIGUOUS.fullmatch(text))


def decimal_mark_of(text: str) -> str | None:
    """The one that a number's spelling proves, if any."""
    if not ("," in text or "." in text) or is_ambiguous(text) or number_in(text) is None:
        return None
    if (grouped := _GROUPED.fullmatch(text)) and grouped["gap"] in ".,":
        return "," if grouped["gap"] == "." else "."
    return "," if "," in text else "."


class MissingColumnsError(InputError):
    def __init__(self, message: str, missing: Sequence[str], found: Sequence[str]) -> None:
        super().__init__(message)
        self.missing = missing
        self.found = found
        """The first of the fullest lines, which is likely the header."""


class RowError(InputError):
    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}.", path=path, line=line)
        self.path, self.line, self.cause = path, line, cause

    def __reduce__(self) -> tuple[type, tuple[Path, int, str]]:
        """Files are read in worker processes, which send their errors back."""
        return RowError, (self.path, self.line, self.cause)


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    """By the column's name in lower case."""
    header: tuple[str, ...] = ()
    """As it was typed."""
    separator: str = ","

    def text(self, column: str) -> str:
        if not self.cells.get(column):
            raise self.error(f"{column} is empty")
        return self.cells[column]

    def number(self, column: str) -> float:
        if (value := number_in(self.text(column))) is None:
            raise self.error(f"{column} is {self.cells[column][:30]!r}, which is not a number")
        return value

    def error(self, cause: str) -> RowError:
        return RowError(self.path, self.line, cause)


def read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells, blank rows too, for files with several headers."""
    with _opened(path) as (head, rest, separator):
        yield from _rows(chain(head, rest), separator)


def read_table(
    path: Path, columns: Sequence[str], on_surplus: Callable[[InputError], None] | None = None
) -> Iterator[Row]:
    """The rows below the header that has `columns`. Other columns may be there too.

    A row with more cells than the header is refused, or else left out and told to `on_surplus`.
    """
    with _opened(path) as (head, rest, separator):
        header_line, typed = _find_header(head, separator, columns, path)
        header = [name.lower() for name in typed]
        for line, cells in _rows(chain(head[header_line:], rest), separator):
            named = dict(zip(header, cells, strict=False))
            row = Row(path, header_line + line, named, typed, separator)
            if any(cells[len(header) :]):
                error = row.error(f"it has {len(cells)} cells, but the header has {len(header)}")
                if on_surplus is None:
                    raise error
                on_surplus(error)
            elif any(cells) and [cell.lower() for cell in cells] != header:
                yield row


@contextmanager
def _opened(path: Path) -> Iterator[tuple[list[str], Iterator[str], str]]:
    """The first lines, the others, and the separator."""
    from clevercsv import Detector  # A plan reads no table, and should not wait for it.

    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, which is the limit.")
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = _lines(file, path)
            head = list(islice(lines, _MOST_LINES_ABOVE_HEADER + _MOST_HEADER_LINES))
            sample = "".join(head)[:_SAMPLE_CHARACTERS].replace("\0", "")
            dialect = Detector().detect(sample, delimiters=list(_SEPARATORS))
            yield head, lines, (dialect and dialect.delimiter) or ","
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} is not UTF-8 text in columns. Save it as CSV UTF-8.") from error


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, list(map(tidied, cells))) for cells in reader)


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def spelling_of(label: str) -> str:
    """A normal form of a label, which different spellings of one category share."""
    plain = unicodedata.normalize("NFKC", label).lower()
    return plain.rstrip(".\0") or plain


def heading(text: str) -> str:
    """A column's heading on one line, even if its cell was wrapped."""
    return re.sub(r"\s*[\r\n]\s*", " ", tidied(text))


def _lines(file: TextIO, path: Path) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{path}, line {number}: it is over {MAX_LINE_CHARACTERS:,} characters, which is "
                "the limit. Save it as CSV, with a line for each row."
            )
        yield line


def _find_header(
    lines: Sequence[str], separator: str, columns: Sequence[str], path: Path
) -> tuple[int, tuple[str, ...]]:
    """Find the header row. Each line is parsed alone, since a title may leave a quote open."""
    missing, likeliest = list(columns), list[str]()
    for above in range(min(len(lines), _MOST_LINES_ABOVE_HEADER)):
        with suppress(csv.Error):
            length, cells = next(_rows(lines[above:], separator))
            typed = tuple(map(heading, cells))
            header = [cell.lower() for cell in typed]
            likeliest = max(likeliest, list(filter(None, typed)), key=len)
            missing = min(missing, [name for name in columns if name not in header], key=len)
            if twice := [name for name in columns if header.count(name) > 1 and not missing]:
                raise InputError(f"{path} has two columns called {twice[0]}. Keep one.")
            if not missing:
                return above + length, typed
    raise MissingColumnsError(
        f"{path} has no column {', '.join(missing)}. Its header must be like {','.join(columns)}",
        missing,
        likeliest,
    )

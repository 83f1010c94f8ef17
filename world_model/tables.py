"""Read a CSV file as people save one: any usual separator or letter case, blank rows, a title."""

import csv
import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from world_model.errors import InputError

MAX_BYTES = 200_000_000
_MOST_LINES_ABOVE_HEADER = 30
_TRUE = "1 1.0 1,0 true t yes y on ok pass passed success succeeded"
_FALSE = "0 0.0 0,0 false f no n off fail failed failure"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)


def truth_in(text: str) -> bool | None:
    return _TRUTHS.get(text.lower())


def number_in(text: str) -> float | None:
    try:
        # Spreadsheets in much of the world write a decimal comma.
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class MissingColumnsError(InputError):
    def __init__(self, message: str, missing: Sequence[str], found: Sequence[str]) -> None:
        super().__init__(message)
        self.missing = missing
        self.found = found
        """The first of the fullest lines, which is likely the header."""


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    """By the column's name in lower case."""
    header: tuple[str, ...] = ()
    """As it was typed."""

    def text(self, column: str) -> str:
        if not self.cells.get(column):
            raise self.error(f"{column} is empty")
        return self.cells[column]

    def number(self, column: str) -> float:
        if (value := number_in(self.text(column))) is None:
            raise self.error(f"{column} is {self.cells[column][:30]!r}, which is not a number")
        return value

    def error(self, cause: str) -> InputError:
        return InputError(
            f"{self.path}, line {self.line}: {cause}.", path=self.path, line=self.line
        )


def read_table(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The rows below the header that has `columns`. Other columns may be there too."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES // 10**6} MB, which is the limit.")
        with path.open(encoding="utf-8-sig", newline="") as file:
            header_line, separator, typed = _find_header(file, columns, path)
            header = [name.lower() for name in typed]
            reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
            for cells in reader:
                cells = list(map(tidied, cells))
                named = dict(zip(header, cells, strict=False))
                row = Row(path, header_line + reader.line_num, named, typed)
                if any(cells[len(header) :]):
                    raise row.error(f"it has {len(cells)} cells, but the header has {len(header)}")
                if any(cells) and [cell.lower() for cell in cells] != header:
                    yield row
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} is not UTF-8 text in columns. Save it as CSV UTF-8.") from error


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _find_header(
    lines: Iterator[str], columns: Sequence[str], path: Path
) -> tuple[int, str, tuple[str, ...]]:
    missing, likeliest = list(columns), list[str]()
    for number, line in enumerate(islice(lines, _MOST_LINES_ABOVE_HEADER), start=1):
        for separator in ",;\t|":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = [tidied(cell).lower() for cell in cells]
            likeliest = max(likeliest, [tidied(cell) for cell in cells if cell.strip()], key=len)
            missing = min(missing, [name for name in columns if name not in header], key=len)
            if twice := [name for name in columns if header.count(name) > 1 and not missing]:
                raise InputError(f"{path} has two columns called {twice[0]}. Keep one.")
            if not missing:
                return number, separator, tuple(map(tidied, cells))
    raise MissingColumnsError(
        f"{path} has no column {', '.join(missing)}. Its header must be like {','.join(columns)}",
        missing,
        likeliest,
    )

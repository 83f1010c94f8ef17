"""Read anyone's table of trials: a row for each, with numbers, categories and outcomes."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from explainer.causal.columns import Column, Floats, category_column, number_column, stem_of
from world_model.errors import InputError
from world_model.progress import Progress, no_progress
from world_model.tables import MissingColumnsError, number_in, read_table, tidied, truth_in

MOST_TRIALS, MOST_COLUMNS, MOST_CATEGORIES = 1_000_000, 100, 30
BLANKS = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "?", "-"))
_LARGEST = 1e30


@dataclass(frozen=True)
class Trials:
    source: str
    columns: tuple[Column, ...]
    settings: Floats
    """By trial and column."""
    outcomes: tuple[str, ...]
    """In time order."""
    successes: Floats
    """By trial and outcome: 1 or 0."""
    warnings: tuple[str, ...] = ()


def named(typed: str, names: Iterable[str], owner: str) -> str:
    """The one of `names` that a user means."""
    by_key = {name.lower(): name for name in names}
    if (key := tidied(typed).lower()) in by_key:
        return by_key[key]
    near = [by_key[other] for other in get_close_matches(key, by_key)]
    listed = ", ".join(name[:40] for name in list(by_key.values())[:40]) or "none"
    hint = f"Did you mean {' or '.join(near)}?" if near else f"It has {listed}."
    raise InputError(f"{owner} has no column {typed!r}. {hint}")


def read_trials(
    path: Path,
    outcomes: Sequence[str],
    ignored: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Trials:
    cells, lines = _read_cells(path, outcomes, progress)
    outcomes = tuple(dict.fromkeys(named(name, cells, str(path)) for name in outcomes))
    unwanted = {*outcomes, *(named(name, cells, str(path)) for name in ignored)}
    successes = np.array([cells[name].truths(lines) for name in outcomes]).T
    warnings, inputs = [], []
    for name in (name for name in cells if name not in unwanted):
        if reason := _why_left_out(cells[name], outcomes):
            warnings.append(f"The column {name} is left out: {reason}.")
        else:
            inputs.append(cells[name])
    if not inputs:
        raise InputError(" ".join([f"{path} has no column that could be a cause.", *warnings]))
    values = [column.values(lines) for column in inputs]
    blank = np.isnan(np.column_stack([*values, successes]))
    if (is_holed := blank.any(axis=1)).any():
        row, place = np.argwhere(blank)[0]
        name = [*(column.name for column in inputs), *outcomes][place]
        found = f"{is_holed.sum()} of {len(lines)} rows of {path} have blanks"
        first = f"the first is line {lines[row]}, where {name} is blank"
        if is_holed.mean() > 0.5:
            raise InputError(f"{found}; {first}. Fill them in, or --ignore that column.")
        warnings.append(f"{found} and are left out; {first}.")
    settings = np.column_stack(values)[~is_holed]
    columns = tuple(c.column(codes) for c, codes in zip(inputs, settings.T, strict=True))
    return Trials(str(path), columns, settings, outcomes, successes[~is_holed], tuple(warnings))


class _Cells:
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
        """Each in its commonest spelling. None if the column is of numbers."""
        counts = self.counts()
        numbers = sum(count for text, count in counts.items() if number_in(text) is not None)
        if numbers >= 0.8 * counts.total():
            return []
        spellings = {text.lower(): text for text, _ in reversed(counts.most_common())}
        return [spellings[key] for key in sorted(spellings)]

    def values(self, lines: Sequence[int]) -> Floats:
        if indices := {label.lower(): n for n, label in enumerate(self.labels())}:
            return self._spread([indices.get(text.lower()) for text in self._codes], lines, "")
        numbers = (number_in(text) for text in self._codes)
        usable = [n if n is not None and abs(n) < _LARGEST else None for n in numbers]
        return self._spread(usable, lines, f"a number under {_LARGEST:g}, as the others are")

    def truths(self, lines: Sequence[int]) -> Floats:
        wanted = "an outcome: write 1 or 0, true or false, yes or no, or success or failure"
        return self._spread(list(map(truth_in, self._codes)), lines, wanted)

    def column(self, codes: Floats) -> Column:
        labels = self.labels()
        return (
            category_column(self.name, labels, codes) if labels else number_column(self.name, codes)
        )

    def _spread(self, read: Sequence[float | None], lines: Sequence[int], wanted: str) -> Floats:
        for (text, code), value in zip(self._codes.items(), read, strict=True):
            if value is None and text.lower() not in BLANKS:
                raise InputError(
                    f"{self._path}, line {lines[self._rows.index(code)]}: "
                    f"{self.name} is {text[:30]!r}, which is not {wanted}."
                )
        return np.array(read, dtype=float)[self._rows]


def _read_cells(
    path: Path, outcomes: Sequence[str], progress: Progress
) -> tuple[dict[str, _Cells], Sequence[int]]:
    cells: dict[str, _Cells] = {}
    lines, read_bytes = array("i"), 0
    try:
        for row in read_table(path, [tidied(name).lower() for name in outcomes]):
            cells = cells or _empty_columns(path, row.header)
            for name, column in cells.items():
                column.append(row.cells.get(name.lower(), ""))
            lines.append(row.line)
            if len(lines) % 20_000 == 0:
                read_bytes += 20_000 * len(",".join(row.cells.values()))
                progress("Reading trials", min(read_bytes / path.stat().st_size, 1))
            if len(lines) > MOST_TRIALS:
                raise InputError(f"{path} has over {MOST_TRIALS:,} trials, which is the limit.")
    except MissingColumnsError as error:
        named(error.missing[0], error.found, str(path))
        raise
    if not lines:
        raise InputError(f"{path} has a header but no trials. Give a row for each trial.")
    return cells, lines


def _empty_columns(path: Path, header: Sequence[str]) -> dict[str, _Cells]:
    names = [name for name in header if name]  # A data frame's index has none.
    if len(names) > MOST_COLUMNS:
        raise InputError(f"{path} has {len(names)} columns. The limit is {MOST_COLUMNS}.")
    name, count = Counter(name.lower() for name in names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path} has two columns called {name}. Keep one.")
    return {name: _Cells(path, name) for name in names}


def _why_left_out(cells: _Cells, outcomes: Sequence[str]) -> str | None:
    if cells.is_mostly_blank():
        return "it is mostly blank"
    if stem_of(cells.name) in map(stem_of, outcomes) and all(
        truth_in(text) is not None for text in cells.counts()
    ):
        return "it looks like another outcome. If it is one, add it to --outcome, in time order"
    if (count := len(cells.labels())) > MOST_CATEGORIES:
        return f"it has {count} different texts, and a category has at most {MOST_CATEGORIES}"
    return None

"""Read anyone's table of trials: a row for each, with numbers, categories and outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from explainer.causal.columns import Column, Floats, category_column, number_column, stem_of
from explainer.causal.outcomes import read_with_outcomes
from explainer.table_columns import Cells, bad_rows_in, named
from world_model.errors import InputError, Remedy
from world_model.progress import Progress, no_progress
from world_model.tables import truth_in

MAX_CATEGORIES = 30
_LIKE_AN_OUTCOME = (
    "it looks like another outcome. If it is one, add it to the outcomes, in time order"
)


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
    left_out: tuple[str, ...] = ()
    """The columns that could not be used, though they may hold a cause."""


def read_trials(
    path: Path,
    outcomes: Sequence[str],
    ignored: Sequence[str] = (),
    progress: Progress = no_progress,
    failures: Sequence[str] = (),
) -> Trials:
    """`failures` are further outcomes, or the same ones, in which true means that it failed."""
    cells, lines, wanted, warnings = read_with_outcomes(path, outcomes, failures, progress)
    outcomes = tuple(outcome.name for outcome in wanted)
    unwanted = {*(o.column for o in wanted), *(named(name, cells, str(path)) for name in ignored)}
    successes = np.array([o.successes(cells[o.column], lines, path) for o in wanted]).T
    # After a failure, later actions are often not tried, and their cells are left blank.
    is_too_late = np.cumsum(successes == 0, axis=1) > (successes == 0)
    successes[is_too_late & np.isnan(successes)] = 0
    is_cut_short, left_out, inputs = is_too_late[:, -1], list[str](), []
    warnings += filter(None, (outcome.doubt(cells[outcome.column]) for outcome in wanted))
    for name in (name for name in cells if name not in unwanted):
        if reason := _why_left_out(cells[name], outcomes, is_cut_short):
            warnings.append(f"The column {name} is left out: {reason}.")
            left_out += [name] if reason != _LIKE_AN_OUTCOME and cells[name].counts() else []
        else:
            inputs.append(cells[name])
    if not inputs:
        raise InputError(" ".join([f"{path} has no column that could be a cause.", *warnings]))
    random = np.random.default_rng(0)
    values = [_filled(column.values(lines), is_cut_short, random) for column in inputs]
    blank = np.isnan(np.column_stack([*values, successes]))
    bad_rows, faults = bad_rows_in([*inputs, *(cells[o.column] for o in wanted)], path)
    blank[bad_rows], warnings = False, warnings + faults
    if (is_holed := blank.any(axis=1)).any():
        row, place = np.argwhere(blank)[0]
        name = [*(column.name for column in inputs), *outcomes][place]
        found = f"{is_holed.sum()} of {len(lines)} rows of {path} have blanks"
        first = f"the first is line {lines[row]}, where {name} is blank"
        if is_holed.mean() > 0.5:
            raise InputError(
                f"{found}; {first}. Fill them in, or ignore that column.", Remedy.IGNORE_A_COLUMN
            )
        warnings.append(f"{found} and are left out; {first}.")
    is_holed[bad_rows] = True
    if is_holed.all():
        raise InputError(" ".join([f"No row of {path} can be used.", *warnings]))
    settings = np.column_stack(values)[~is_holed]
    columns = tuple(_column(c, codes) for c, codes in zip(inputs, settings.T, strict=True))
    settings = np.column_stack([c.code(v) for c, v in zip(columns, settings.T, strict=True)])
    kept = successes[~is_holed]
    return Trials(str(path), columns, settings, outcomes, kept, tuple(warnings), tuple(left_out))


def _column(cells: Cells, codes: Floats) -> Column:
    if labels := cells.labels():
        return category_column(cells.name, labels, codes)
    return replace(number_column(cells.name, codes), unit=cells.unit)


def _filled(values: Floats, is_cut_short: NDArray[np.bool_], random: np.random.Generator) -> Floats:
    """What was never done is drawn from the other trials, so that it tells nothing."""
    is_untried, known = np.isnan(values) & is_cut_short, values[~np.isnan(values)]
    values[is_untried] = random.choice(known, is_untried.sum())
    return values


def _why_left_out(
    cells: Cells, outcomes: Sequence[str], is_cut_short: NDArray[np.bool_]
) -> str | None:
    if cells.counts().total() <= np.sum(~is_cut_short) / 2:
        return "it is mostly blank"
    if stem_of(cells.name) in map(stem_of, outcomes) and all(
        truth_in(text) is not None for text in cells.counts()
    ):
        return _LIKE_AN_OUTCOME
    if (count := len(cells.labels())) > MAX_CATEGORIES:
        return f"it has {count} different texts, and a category has at most {MAX_CATEGORIES}"
    return None

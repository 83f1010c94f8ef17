"""Read anyone's table of trials: a row for each, with numbers, categories and outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from explainer.causal.columns import Column, Floats, category_column, number_column, stem_of
from explainer.causal.outcomes import read_with_outcomes
from explainer.table_columns import Cells, named
from world_model.errors import Cure, InputError
from world_model.progress import Progress, no_progress
from world_model.tables import truth_in

MAX_CATEGORIES = 30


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


def read_trials(
    path: Path,
    outcomes: Sequence[str],
    ignored: Sequence[str] = (),
    progress: Progress = no_progress,
    failures: Sequence[str] = (),
) -> Trials:
    """`failures` are further outcomes, or the same ones, in which true means that it failed."""
    cells, lines, wanted = read_with_outcomes(path, outcomes, failures, progress)
    outcomes = tuple(outcome.name for outcome in wanted)
    unwanted = {*(o.column for o in wanted), *(named(name, cells, str(path)) for name in ignored)}
    successes = np.array([o.successes(cells[o.column], lines, path) for o in wanted]).T
    # After a failure, later actions are often not tried, and their cells are left blank.
    is_too_late = np.cumsum(successes == 0, axis=1) > (successes == 0)
    successes[is_too_late & np.isnan(successes)] = 0
    is_cut_short, warnings, inputs = is_too_late[:, -1], list[str](), []
    warnings += filter(None, (outcome.doubt(cells[outcome.column]) for outcome in wanted))
    for name in (name for name in cells if name not in unwanted):
        if reason := _why_left_out(cells[name], outcomes, is_cut_short):
            warnings.append(f"The column {name} is left out: {reason}.")
        else:
            inputs.append(cells[name])
    if not inputs:
        raise InputError(" ".join([f"{path} has no column that could be a cause.", *warnings]))
    random = np.random.default_rng(0)
    values = [_filled(column.values(lines), is_cut_short, random) for column in inputs]
    blank = np.isnan(np.column_stack([*values, successes]))
    if (is_holed := blank.any(axis=1)).any():
        row, place = np.argwhere(blank)[0]
        name = [*(column.name for column in inputs), *outcomes][place]
        found = f"{is_holed.sum()} of {len(lines)} rows of {path} have blanks"
        first = f"the first is line {lines[row]}, where {name} is blank"
        if is_holed.mean() > 0.5:
            raise InputError(
                f"{found}; {first}. Fill them in, or ignore that column.", Cure.IGNORE_A_COLUMN
            )
        warnings.append(f"{found} and are left out; {first}.")
    settings = np.column_stack(values)[~is_holed]
    columns = tuple(_column(c, codes) for c, codes in zip(inputs, settings.T, strict=True))
    settings = np.column_stack([c.code(v) for c, v in zip(columns, settings.T, strict=True)])
    return Trials(str(path), columns, settings, outcomes, successes[~is_holed], tuple(warnings))


def _column(cells: Cells, codes: Floats) -> Column:
    labels = cells.labels()
    return (
        category_column(cells.name, labels, codes) if labels else number_column(cells.name, codes)
    )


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
        return "it looks like another outcome. If it is one, add it to the outcomes, in time order"
    if (count := len(cells.labels())) > MAX_CATEGORIES:
        return f"it has {count} different texts, and a category has at most {MAX_CATEGORIES}"
    return None

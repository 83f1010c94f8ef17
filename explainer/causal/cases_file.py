"""The settings to explain, from the rows of a CSV file and from single values."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from explainer.causal.columns import Column, Value
from explainer.causal.contrasts import Given
from explainer.causal.model import CausalModel
from explainer.quantities import amount_in, parted
from explainer.table_columns import BLANKS, named
from world_model.english import listed
from world_model.errors import InputError, Remedy
from world_model.tables import (
    MissingColumnsError,
    is_ambiguous,
    read_table,
    spelling_of,
    tidied,
    truth_in,
)

MAX_CASES = 100_000


def read_cases(model: CausalModel, path: Path | None, values: Mapping[str, object]) -> list[Given]:
    """Each of `values` holds for every row. A column that is no cause may be left out."""
    names = [column.name for column in model.columns]
    texts = {named(key, names, "The model"): tidied(str(value)) for key, value in values.items()}
    wanted = [name for name in model.names(model.causes) if name not in texts]
    if path is None:
        if wanted:
            example = model.columns[model.causes[model.names(model.causes).index(wanted[0])]]
            raise InputError(
                f"The model also needs {listed(wanted)}. Give a CSV file with a row for each case, "
                "or each value.",
                Remedy.GIVE_A_VALUE,
                column=example.name,
                value=example.value(example.typical),
            )
        return [_given(model, texts, "The values given")]
    cases = []
    try:
        for row in islice(read_table(path, [name.lower() for name in wanted]), MAX_CASES + 1):
            cells = {c.name: row.cells.get(c.name.lower(), "") for c in model.columns}
            cases.append(_given(model, cells | texts, f"{path}, line {row.line}"))
    except MissingColumnsError as error:
        raise InputError(
            f"{path} has no column {listed(error.missing, 'or')}, which the model needs. "
            "Add it, or give one value for all rows.",
            Remedy.GIVE_A_VALUE,
            column=error.missing[0],
            value="VALUE",
        ) from error
    if not cases:
        raise InputError(f"{path} has no cases. Give a row for each, below the header.")
    if len(cases) > MAX_CASES:
        raise InputError(f"{path} has over {MAX_CASES:,} cases, which is the limit.")
    return cases


def _given(model: CausalModel, texts: Mapping[str, str], source: str) -> Given:
    codes, values = list[float](), dict[str, Value]()
    twins = {follower.column: follower for follower in model.twins}
    for number, column in enumerate(model.columns):
        text = texts.get(column.name, "")
        code = _code(column, text)
        if code is None and number in model.causes:
            amount = f"a number in {column.unit}" if column.unit else "a plain number"
            wanted = f"one of {listed(column.labels, 'or')}" if column.labels else amount
            found = repr(text[:30]) if text else "blank"
            raise InputError(f"{source}: {column.name} is {found}, but must be {wanted}.")
        if code is None and number in twins:  # Its leader comes before it.
            code = float(column.allowed(twins[number].code_at(codes[twins[number].leader]))[0])
        codes.append(column.typical if code is None else code)
        values[column.name] = column.value(codes[-1])
        if code is None and text.lower() not in BLANKS:
            values[column.name] = text
        elif column.log_from and (typed := _number(column, text)) is not None:
            values[column.name] = typed  # To its last digit.
    return Given(np.array(codes), values)


def _code(column: Column, text: str) -> float | None:
    if not column.labels:
        is_a_word = column.levels == (0, 1) and text.isalpha()
        number: float | None = truth_in(text) if is_a_word else _number(column, text)
        return None if number is None else float(column.code(np.array(number)))
    labels = list(map(spelling_of, column.labels))
    if spelling_of(text) in labels:
        return labels.index(spelling_of(text))
    truths = list(map(truth_in, labels))
    return truths.index(truth_in(text)) if truth_in(text) in set(truths) - {None} else None


def _number(column: Column, text: str) -> float | None:
    """Parse a number. An ambiguous one such as 2,500 is read as what lies among the trials."""
    if not (is_ambiguous(parted(text)[0]) and "," in text) or amount_in(text, column.unit) is None:
        return amount_in(text, column.unit)
    readings = np.array([amount_in(text, column.unit, mark) for mark in ".,"], dtype=float)
    is_near = abs(column.code(readings) - (column.low + column.high) / 2) <= 0.55 * column.span
    if is_near.sum() != 1:
        raise InputError(
            f"For {column.name}, the comma of {text} could mark thousands or decimals. Write "
            f"{readings[0]:g} or {readings[1]:g}."
        )
    return float(readings[is_near][0])

"""Controllers of random rules over numbers, categories and truths, with idle columns beside."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]
Test = tuple[str, float | str | bool, bool]
"""A column, its threshold or value, and whether it must be below or equal to that."""

_ACTIONS = ("charge", "wait", "unload", "turn")
_DEFAULT = "drive"


def random_rows(seed: int, count: int) -> Columns:
    random = np.random.default_rng(seed)
    return {
        "battery": random.uniform(0, 100, count).round(1),
        "distance": random.exponential(2, count).round(3),
        "heat": random.normal(20, 8, count).round(2),
        "tilt": random.uniform(-1, 1, count),
        "queue": random.integers(0, 12, count),
        "zone": random.choice(["aisle", "dock", "ramp", "yard"], count, p=[0.4, 0.2, 0.2, 0.2]),
        "shift": random.choice(["day", "evening", "night"], count),
        "loaded": random.random(count) < 0.5,
        "lamp": random.random(count) < 0.3,
    }


@dataclass(frozen=True)
class Controller:
    rules: tuple[tuple[tuple[Test, ...], str], ...]
    """The first whose tests all hold gives the action."""

    @property
    def columns(self) -> set[str]:
        return {name for tests, _ in self.rules for name, *_ in tests}

    def actions(self, rows: Columns) -> NDArray[np.str_]:
        held = [np.all([_passes(rows, *t) for t in tests], axis=0) for tests, _ in self.rules]
        return np.select(held, [action for _, action in self.rules], _DEFAULT)

    def table(self, rows: Columns) -> list[dict[str, Any]]:
        columns = {**rows, "action": self.actions(rows)}
        cells = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in cells]


def random_controller(seed: int) -> Controller:
    """Two to five rules of one to three tests, over five of the nine columns."""
    random, rows = np.random.default_rng(seed), random_rows(seed, 500)
    names = random.permutation(list(rows))[:5]

    def test(name: str, is_alone: bool) -> Test:
        if rows[name].dtype.kind in "Ub":
            return name, random.choice(rows[name]).item(), is_alone or random.random() < 0.7
        share, is_below = random.uniform(0.1, 0.3 if is_alone else 0.7), random.random() < 0.5
        return name, float(np.quantile(rows[name], share if is_below else 1 - share)), is_below

    rules = []
    for size in random.integers(1, 4, random.integers(2, 6)):
        tests = tuple(test(str(n), size == 1) for n in random.choice(names, size, replace=False))
        rules.append((tests, str(random.choice(_ACTIONS))))
    return Controller(tuple(rules))


def column_of(predicate: str) -> str:
    return predicate.split()[0]


def holds_in(clauses: Sequence[Mapping[str, bool]], rows: Columns) -> NDArray[np.bool_]:
    """An answer's clauses, read from their names alone."""

    def truths(predicate: str) -> NDArray[np.bool_]:
        if not (found := re.fullmatch(r"(\w+) ([<=]) (.+)", predicate)):
            return rows[predicate]
        return _passes(rows, found[1], float(found[3]) if found[2] == "<" else found[3], True)

    held = np.zeros(len(rows["battery"]), dtype=bool)
    for clause in clauses:
        held |= np.all([truths(name) == value for name, value in clause.items()], axis=0)
    return held


def _passes(rows: Columns, name: str, value: float | str, wanted: bool) -> NDArray[np.bool_]:
    column = rows[name]
    passed: NDArray[np.bool_] = column < value if type(value) is float else column == value
    return passed if wanted else ~passed

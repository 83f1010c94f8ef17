"""What counts as success in a table: a column of truths, its opposite, or a test of a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from explainer.causal.columns import Floats
from explainer.quantities import amount_in
from explainer.table_columns import Cells, named, read_cells
from world_model.english import listed
from world_model.errors import InputError
from world_model.progress import Progress
from world_model.tables import MissingColumnsError, heading, read_table

_COMPARISONS: dict[str, np.ufunc] = {
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "!=": np.not_equal,
    "==": np.equal,
    "<": np.less,
    ">": np.greater,
    "=": np.equal,
}
_TEST = re.compile(rf"(.+?)\s*({'|'.join(_COMPARISONS)})\s*([^<>=]+)", re.DOTALL)
_WANTED = (
    "an outcome: write 1 or 0, true or false, yes or no, or success or failure. For a number or "
    "a category, give a test, such as 'error<2' or 'mode=none'"
)
_VERDICTS = re.compile(r"ok|pass(ed)?|succe\w+|fail\w*", re.IGNORECASE)
_BAD = re.compile(
    r"(?:fail|fault|err(?:or)?|crash|defect|broke|break|fall|fell|drop|slip|colli[ds]|abort|reject"
    r"|lost|miss|timeout|damage|bad|stuck|jam|topple|unsuccess)(?:[mp]?ed|e?s|e?n|ure|ures|y|ive|ion|ful|d)?"
)


@dataclass(frozen=True)
class Outcome:
    column: str
    comparison: str = ""
    value: str = ""
    is_failure: bool = False

    @property
    def name(self) -> str:
        return f"{self.column}{self.comparison}{self.value}"

    def successes(self, cells: Cells, lines: Sequence[int], path: Path) -> Floats:
        """1, 0, or NaN for a blank."""
        if self.is_failure and not self.comparison and _has_verdicts(cells):
            raise InputError(
                f"In {path}, {self.column} says in words which trials succeeded. Give it as an "
                "outcome, and not as a failure."
            )
        truths = (
            self._tested(cells, lines, path) if self.comparison else cells.truths(lines, _WANTED)
        )
        return 1 - truths if self.is_failure else truths

    def doubt(self, cells: Cells) -> str | None:
        words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", self.column)
        is_bad = any(_BAD.fullmatch(word.lower()) for word in words)
        is_negated = any(word.lower() in ("no", "not", "free", "without", "ok") for word in words)
        if not is_bad or is_negated or self.is_failure or self.comparison or _has_verdicts(cells):
            return None
        return (
            f"{self.column} sounds like a failure, but 1 or true in it is taken for success. If it "
            "marks failures, all advice will be backwards: give it with --failure instead "
            "(`failures` in Python)."
        )

    def _tested(self, cells: Cells, lines: Sequence[int], path: Path) -> Floats:
        values, labels, compare = cells.values(lines), cells.labels(), _COMPARISONS[self.comparison]
        keys, wanted = [label.lower() for label in labels], self.value.strip("'\"").lower()
        if labels and (wanted not in keys or compare not in (np.equal, np.not_equal)):
            raise InputError(
                f"In {path}, {self.column} is {listed(labels[:30], 'or')}. Test for one of those, "
                f"as in '{self.column}={labels[0]}'."
            )
        if (
            value := keys.index(wanted) if labels else amount_in(self.value, cells.unit, ".")
        ) is None:
            raise InputError(f"In {path}, {self.column} is a number, and {self.value!r} is not.")
        return np.where(np.isnan(values), np.nan, compare(values, value))


def read_with_outcomes(
    path: Path, outcomes: Sequence[str], failures: Sequence[str], progress: Progress
) -> tuple[dict[str, Cells], Sequence[int], list[Outcome], list[str]]:
    if not (typed := [*outcomes, *failures]):
        raise InputError(f"Say which column of {path} is the outcome, or the failure.")
    whole = [Outcome(text, is_failure=text in failures) for text in typed]
    wanted = [_as_test(outcome) for outcome in whole]
    if wanted != whole and _is_header(path, typed):
        wanted = whole
    cells, lines, warnings = read_cells(path, [outcome.column for outcome in wanted], progress)
    spelt = [replace(o, column=named(o.column, cells, str(path))) for o in wanted]
    return cells, lines, list({outcome.name: outcome for outcome in spelt}.values()), warnings


def _as_test(outcome: Outcome) -> Outcome:
    found = _TEST.fullmatch(outcome.column.strip())
    return Outcome(found[1], found[2], found[3], outcome.is_failure) if found else outcome


def _is_header(path: Path, names: Sequence[str]) -> bool:
    """A column's own name may look like a test."""
    try:
        next(read_table(path, [heading(name).lower() for name in names], lambda _: None), None)
    except MissingColumnsError:
        return False
    return True


def _has_verdicts(cells: Cells) -> bool:
    return any(_VERDICTS.fullmatch(text) for text in cells.counts())

"""A policy log: columns that tell the state, one called `action`, and a row for each decision."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from explainer.policy.behaviour import Action, Behaviour, Predicate
from explainer.policy.covers.clauses import Counts
from explainer.policy.variables import MAX_CATEGORIES, Variable
from explainer.table_columns import Cells, bad_rows_in, named, read_cells
from world_model.errors import InputError
from world_model.progress import Progress, no_progress
from world_model.tables import number_in, spelling_of, truth_in

ACTION = "action"
MAX_ACTIONS = 1000
_STATES = (
    r"\w{3,}ed|\w{3,}able|on|off|open|low|high|near|nearby|full|empty|ready|present|clear|busy"
)
_ENGLISH = {
    r"(.+ (?:is|are)) (.+)": (r"\1 \2", r"\1 not \2"),
    r"has (.+)": (r"I have \1", r"I do not have \1"),
    r"((?:at|near) .+)": (r"I am \1", r"I am not \1"),
    r"can (.+)": (r"I can \1", r"I cannot \1"),
    rf"(?!not? )(.+) ({_STATES})": (r"\1 is \2", r"\1 is not \2"),
}
"""A column's name as a sentence, when it is true and when false."""
_NO_ACTION = "do nothing"
_TRUTH = "true or false: write 1 or 0, true or false, or yes or no"


@dataclass(frozen=True)
class Wording:
    """The English of a saved log, by the names in it."""

    predicates: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """When true, and when false."""
    actions: Mapping[str, str] = field(default_factory=dict)


def wording_path(log: Path) -> Path:
    return log.with_name(f"{log.stem}.english.json")


def wording_of(behaviour: Behaviour) -> Wording:
    predicates = {p.name: (p.when_true, p.when_false) for p in behaviour.predicates}
    return Wording(predicates, {action.name: action.english for action in behaviour.actions})


def read_policy_log(
    path: Path, progress: Progress = no_progress, wording: Wording | None = None
) -> tuple[Behaviour, list[str]]:
    """With warnings."""
    cells, lines, warnings = read_cells(path, [ACTION], progress)
    wording = wording or Wording()
    actions, taken = _actions(cells.pop(named(ACTION, cells, str(path))), path, wording)
    kept = [column for column in cells.values() if _is_predicate(column)]
    variables, left_out = [], []
    for column in (column for column in cells.values() if column not in kept):
        try:
            variables.append(_variable(column, lines, path))
        except InputError as error:
            warnings.append(f"{error} The column is left out.")
            left_out += [column.name] if column.counts() else []
    if not (kept or variables):
        advice = "Give columns of numbers, of categories, or of true and false."
        raise InputError(" ".join([f"{path} says nothing of the state.", advice, *warnings]))
    situations, is_holed = np.empty((len(lines), len(kept)), bool), np.zeros(len(lines), bool)
    for number, column in enumerate(kept):
        truths = column.truths(lines, _TRUTH)
        situations[:, number], is_holed = truths == 1, is_holed | np.isnan(truths)
    bad_rows, faults = bad_rows_in((c for c in cells.values() if c.name not in left_out), path)
    is_holed[bad_rows], warnings = False, warnings + faults
    if is_holed[-1]:
        blank = next(c.name for c in kept if np.isnan(c.truths(lines, _TRUTH)[-1]))
        raise InputError(
            f"{path}, line {lines[-1]}: {blank} is blank, but the last row is 'now' and needs "
            "every predicate."
        )
    if is_holed.any():
        warnings.append(
            f"{is_holed.sum()} of {len(lines)} rows of {path} have blanks and are left out; "
            f"the first is line {lines[int(is_holed.argmax())]}."
        )
    predicates = tuple(
        Predicate(c.name, *wording.predicates[c.name])
        if c.name in wording.predicates
        else predicate_named(c.name)
        for c in kept
    )
    is_holed[bad_rows] = True
    if not (rows := np.flatnonzero(~is_holed)).size:
        raise InputError(" ".join([f"No row of {path} can be used.", *warnings]))
    whole = (replace(variable, values=variable.values[rows]) for variable in variables)
    variables = [variable for variable in whole if not variable.blanks.all()]
    # An action that only the dropped rows have would pass for one that is never taken.
    seen, taken = np.unique(taken[rows], return_inverse=True)
    behaviour = Behaviour(
        predicates,
        tuple(actions[number] for number in seen),
        situations[rows],
        taken,
        rows + 1,
        (*variables,),
        left_out=(*left_out,),
    )
    return behaviour, warnings


def policy_log_text(behaviour: Behaviour) -> str:
    text, raw = io.StringIO(), [v for v in behaviour.variables if not v.is_worded]
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*(p.name for p in behaviour.predicates), *(v.name for v in raw), ACTION])
    for row, action in enumerate(behaviour.taken):
        truths = np.where(behaviour.situations[row], "true", "false")
        writer.writerow([*truths, *(v.text_at(row) for v in raw), behaviour.actions[action].name])
    return text.getvalue()


def spaced(name: str) -> str:
    """`moveTo(north_gate)` is "move to north gate"."""
    parted = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)
    return " ".join(re.sub(r"[_()]|->|(?<=\w)-(?=[^\W\d])", " ", parted).split()) or name


def _is_predicate(column: Cells) -> bool:
    counts = column.counts()
    truths = sum(count for text, count in counts.items() if truth_in(text) is not None)
    has_others = any(truth_in(text) is None and number_in(text) is not None for text in counts)
    # One stray word is a typing mistake, to be told. Several are the values of a category.
    is_category = counts.total() - truths > 1 and all(count > 1 for count in counts.values())
    return truths >= 0.8 * counts.total() > 0 and not (
        column.is_mostly_blank() or has_others or is_category
    )


def _variable(column: Cells, lines: Sequence[int], path: Path) -> Variable:
    labels = column.labels()
    if not column.counts():
        raise InputError(f"{path}: {column.name} is blank.")
    if len(labels) > MAX_CATEGORIES:
        raise InputError(
            f"{path}: {column.name} has {len(labels)} different texts, and a category may have "
            f"{MAX_CATEGORIES}."
        )
    return Variable(column.name, spaced(column.name), column.values(lines), tuple(labels))


def predicate_named(name: str) -> Predicate:
    words = spaced(name)
    words = re.sub(
        r"^is (?=\w)", "", words if words.isupper() and len(words) < 4 else words.lower()
    )
    for pattern, (when_true, when_false) in _ENGLISH.items():
        if found := re.fullmatch(pattern, words):
            return Predicate(name, found.expand(when_true), found.expand(when_false))
    return Predicate(name, f"{words} is true", f"{words} is false")


def _actions(column: Cells, path: Path, wording: Wording) -> tuple[tuple[Action, ...], Counts]:
    """Spellings that differ in case or spacing are one action, under the commonest."""
    texts, rows = column.texts()
    if len(texts) > MAX_ACTIONS:
        raise InputError(f"{path} has {len(texts)} different actions. The limit is {MAX_ACTIONS}.")
    names, keys = dict[str, str](), [spelling_of(spaced(text or _NO_ACTION)) for text in texts]
    for number in np.argsort(-np.bincount(rows), kind="stable"):
        names.setdefault(keys[number], texts[number] or _NO_ACTION)
    actions = (
        Action(name, wording.actions.get(name, key if key[0].isalpha() else f"do {key}"))
        for key, name in names.items()
    )
    return tuple(actions), np.array([list(names).index(key) for key in keys])[rows]

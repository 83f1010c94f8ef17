"""A policy log: a true or false column for each predicate, `action`, and a row per decision."""

import csv
import io
import re
from pathlib import Path

import numpy as np

from explainer.policy.behaviour import Action, Behaviour, Predicate
from explainer.policy.covers.clauses import Counts
from explainer.table_columns import Cells, named, read_cells
from world_model.english import listed
from world_model.errors import InputError
from world_model.progress import Progress, no_progress
from world_model.tables import truth_in

ACTION = "action"
MAX_ACTIONS = 1000
_STATES = (
    r"\w{3,}ed|\w{3,}able|on|off|open|low|high|near|nearby|full|empty|ready|present|clear|busy"
)
_ENGLISH = {
    r"(.+ (?:is|are)) (.+)": (r"\1 \2", r"\1 not \2"),
    r"has (.+)": (r"I have \1", r"I do not have \1"),
    r"can (.+)": (r"I can \1", r"I cannot \1"),
    rf"(?!not? )(.+) ({_STATES})": (r"\1 is \2", r"\1 is not \2"),
}
"""A column's name as a sentence, when it is true and when false."""
_NO_ACTION = "do nothing"
_TRUTH = "true or false: write 1 or 0, true or false, or yes or no"


def read_policy_log(path: Path, progress: Progress = no_progress) -> tuple[Behaviour, list[str]]:
    """With warnings."""
    cells, lines = read_cells(path, [ACTION], progress)
    actions, taken = _actions(cells.pop(named(ACTION, cells, str(path))), path)
    kept = [column for column in cells.values() if _is_predicate(column)]
    if not kept:
        raise InputError(f"{path} has no column of true and false. Give one for each predicate.")
    others = [name for name, column in cells.items() if column not in kept]
    warnings = [f"Left out, as not true or false: {listed(others)}."] if others else []
    situations, is_holed = np.empty((len(lines), len(kept)), bool), np.zeros(len(lines), bool)
    for number, column in enumerate(kept):
        truths = column.truths(lines, _TRUTH)
        situations[:, number], is_holed = truths == 1, is_holed | np.isnan(truths)
        if np.isnan(truths[-1]):
            raise InputError(
                f"{path}, line {lines[-1]}: {column.name} is blank, but the last row is 'now' "
                "and needs every predicate."
            )
    if is_holed.any():
        warnings.append(
            f"{is_holed.sum()} of {len(lines)} rows of {path} have blanks and are left out; "
            f"the first is line {lines[int(is_holed.argmax())]}."
        )
    predicates = tuple(_predicate(column.name) for column in kept)
    return Behaviour(predicates, actions, situations[~is_holed], taken[~is_holed]), warnings


def policy_log_text(behaviour: Behaviour) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*(predicate.name for predicate in behaviour.predicates), ACTION])
    for situation, action in zip(behaviour.situations, behaviour.taken, strict=True):
        writer.writerow([*np.where(situation, "true", "false"), behaviour.actions[action].name])
    return text.getvalue()


def spaced(name: str) -> str:
    """`moveTo(north_gate)` is "move to north gate"."""
    parted = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: f" {capital[0].lower()}", name)
    return " ".join(re.sub(r"[_()]|(?<=\w)-(?=[^\W\d])", " ", parted).split()) or name


def _is_predicate(column: Cells) -> bool:
    counts = column.counts()
    truths = sum(count for text, count in counts.items() if truth_in(text) is not None)
    is_counting = any(text.isdecimal() and int(text[:9]) > 1 for text in counts)
    return truths >= 0.8 * counts.total() and not (column.is_mostly_blank() or is_counting)


def _predicate(name: str) -> Predicate:
    words = spaced(name)
    words = re.sub(
        r"^is (?=\w)", "", words if words.isupper() and len(words) < 4 else words.lower()
    )
    for pattern, (when_true, when_false) in _ENGLISH.items():
        if found := re.fullmatch(pattern, words):
            return Predicate(name, found.expand(when_true), found.expand(when_false))
    return Predicate(name, f"{words} is true", f"{words} is false")


def _actions(column: Cells, path: Path) -> tuple[tuple[Action, ...], Counts]:
    """Spellings that differ in case or spacing are one action, under the commonest."""
    texts, rows = column.texts()
    if len(texts) > MAX_ACTIONS:
        raise InputError(f"{path} has {len(texts)} different actions. The limit is {MAX_ACTIONS}.")
    names, keys = dict[str, str](), [spaced(text or _NO_ACTION).lower() for text in texts]
    for number in np.argsort(-np.bincount(rows), kind="stable"):
        names.setdefault(keys[number], texts[number] or _NO_ACTION)
    actions = (Action(n, key if key[0].isalpha() else f"do {key}") for key, n in names.items())
    return tuple(actions), np.array([list(names).index(key) for key in keys])[rows]

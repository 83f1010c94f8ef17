"""From what a column says of an object in each row, to its first state and its changes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from demo_capture.track_log.log import BLANK
from world_model.motion import runs
from world_model.names import state_name
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.tracks import StateChange

_FLICKER_S = 0.12
"""A state that is back within this time never changed."""
_FEWEST_BLANKS = 10
_MISSED_REPORTS = 2.5

Words = frozenset[str]
Cells = Sequence[tuple[float, str]]
"""Each row's time in seconds and its text, in order."""


@lru_cache(maxsize=1000)
def statement_in(text: str) -> tuple[Words, Words]:
    """The words that it says are true, and those that it says are false."""
    lower = "" if text.lower() in BLANK else text.lower()
    said = re.findall(r"(not\s+)?([^\s,;|]+)", lower)
    true = frozenset(state_name(word) for denial, word in said if not denial)
    return true, frozenset(state_name(word) for denial, word in said if denial)


def is_sparse(cells: Cells) -> bool:
    """Whether a blank means no news: the words come in single rows, or some are denied."""
    is_written = _is_written(cells)
    if (~is_written).sum() < _FEWEST_BLANKS or not is_written.any():
        return False
    spans_s = [cells[end - 1][0] - cells[first][0] for first, end in runs(is_written)]
    denies = any(statement_in(text)[1] for text in {text for _, text in cells})
    return denies or bool(np.median(spans_s) < _FLICKER_S / 2)


def history(name: str, cells: Cells) -> tuple[Words, list[StateChange]]:
    every_row = ((time_s, statement_in(text)[0]) for time_s, text in cells)
    states = list(_held(cells) if is_sparse(cells) else every_row)
    by_word: dict[str, list[StateChange]] = defaultdict(list)
    for (_, before), (time_s, now) in pairwise(states):
        for word in sorted(before ^ now):
            earlier = by_word[word]
            if earlier and time_s - earlier[-1].time_s < _FLICKER_S:
                earlier.pop()
            else:
                earlier.append(StateChange(name, word, word in now, round(time_s, 3)))
    return states[0][1], list(chain(*by_word.values()))


def _is_written(cells: Cells) -> NDArray[np.bool_]:
    """Among empty cells, a `none` is written on purpose."""
    blanks = Counter(text for _, text in cells if text.lower() in BLANK)
    filler = max(blanks, key=blanks.__getitem__, default="")
    return np.array([text not in (filler, "") for _, text in cells])


def _held(cells: Cells) -> Iterator[tuple[float, Words]]:
    """A report lasts until the next. Where they repeat at a rate, a missing one says "none"."""
    reports = [(cells[n][0], *_opposed(cells[n][1])) for n in np.flatnonzero(_is_written(cells))]
    repeats_s = [b[0] - a[0] for a, b in pairwise(reports) if a[1:] == b[1:]]
    is_periodic = len(repeats_s) > max(1, len(reports) / 2 - 1)
    period_s = float(np.median(repeats_s)) if is_periodic else 0.0
    lapses = is_periodic and not any(false for _, _, false in reports)
    longest_s = np.inf
    if lapses:  # The less evenly they come, the longer a silence must be to mean anything.
        short_s, long_s = np.percentile(repeats_s, (25, 75))
        longest_s = _MISSED_REPORTS * long_s**2 / max(short_s, 1e-3)
    first_s, _, denied = reports[0]
    if first_s - cells[0][0] > max(1.1 * period_s, _FLICKER_S) and (lapses or not is_periodic):
        yield cells[0][0], denied
    ends_s = [*(report[0] for report in reports[1:]), cells[-1][0]]
    for (time_s, true, _), next_s in zip(reports, ends_s, strict=True):
        yield time_s, true
        if next_s - time_s > longest_s:
            yield time_s + period_s, frozenset()


def _opposed(text: str) -> tuple[Words, Words]:
    """A log that tells only of changes needs a word for the end of being open."""
    true, false = statement_in(text)
    return (true - {*SHUT_WORDS}, false | {OPEN}) if true & {*SHUT_WORDS} else (true, false)

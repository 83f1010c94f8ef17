"""The other columns of our own format. One of truths is a state, or tells whether tracking held."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from demo_capture.track_log.log import BLANK, unread
from demo_capture.track_log.states import statement_in
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.names import flag_word
from world_model.predicates.states import SHUT_WORDS
from world_model.tables import truth_in

_LOST_WHEN = dict.fromkeys(("tracked", "valid", "visible", "detected", "tracking-valid"), False)
_LOST_WHEN |= dict.fromkeys(("occluded", "lost"), True)
_BOOKKEEPING = re.compile(
    r"|frame|index|seq|id|closed|[qr]?-?[xyzw]|(rot|quat|orientation).*|roll|pitch|yaw"
)
"""Ignored with no warning. `closed` is a hand's."""
_MEASURED = re.compile(r"held|grasp.*|grab.*|grip.*|moving|contact|touch.*|conf.*|quality|score")
"""What the paths show better, or what is about the tracker. They are no states."""
_LIKELY = {"size": "width", "status": "state", "class": "type"}


class Flags:
    def __init__(self, path: Path, header: Sequence[str], known: Mapping[str, int]) -> None:
        self._path, self._header, self._known = path, header, known
        words = {n: flag_word(text) for n, text in enumerate(header) if n not in known.values()}
        self._tracking = {n: _LOST_WHEN[word] for n, word in words.items() if word in _LOST_WHEN}
        self._words = {n: word for n, word in words.items() if n not in self._tracking}
        self._truths: dict[int, dict[Hashable, list[tuple[float, bool | None]]]] = {
            n: defaultdict(list)
            for n, word in self._words.items()
            if word == "closed" or not (_BOOKKEEPING.fullmatch(word) or _MEASURED.fullmatch(word))
        }

    def say_lost(self, cells: Sequence[str]) -> bool:
        return any(truth_in(cells[n]) is lost for n, lost in self._tracking.items())

    def add(self, body: Hashable, time: float, cells: Sequence[str], is_seen: bool) -> None:
        for n in list(self._truths):
            if (truth := truth_in(cells[n])) is None and cells[n].lower() not in BLANK:
                del self._truths[n]
            elif is_seen or truth is not None:
                self._truths[n][body].append((time, truth))

    def states_of(self, body: Hashable) -> Iterator[list[tuple[float, str]]]:
        """As the column `state` would say it."""
        for n in self._states:
            word, own = self._words[n], self._truths[n].get(body, [])
            texts = {True: word, False: f"not {word}", None: ""}
            if word in SHUT_WORDS:
                # Logs give an object a 0 here because it is no hand, and not because it is open.
                was_shut = any(truth for _, truth in own)
                texts |= {True: "not open", False: "open" * was_shut}
            try:
                statement_in(texts[True])
            except InputError as error:
                opening = f"In {self._path}, the column {self._header[n][:30]!r} is read as a state"
                raise error.within(opening, "Rename it or delete it.") from error
            yield [(time, texts[truth]) for time, truth in own]

    def doubts(self) -> Iterator[Doubt]:
        missing = [n for n in ("type", "state", "width", "depth", "height") if n not in self._known]
        others = []
        for n, word in self._words.items():
            if n in self._states or _BOOKKEEPING.fullmatch(word):
                continue
            if meant := get_close_matches(_LIKELY.get(word, word), missing, 1, 0.75):
                yield Doubt(Concern.UNKNOWN_COLUMN, details=(self._header[n][:30], *meant))
            else:
                others.append(self._header[n])
        yield from unread("columns", others)

    @cached_property
    def _states(self) -> list[int]:
        """A column that is the same in every row tells nothing of any object."""
        return [
            n
            for n, bodies in self._truths.items()
            if len({truth for own in bodies.values() for _, truth in own}) > 1
        ]

"""A row that cannot be read is left out, like one in which tracking was lost."""

from collections import Counter
from collections.abc import Callable, Hashable

from world_model.doubts import Concern, Doubt
from world_model.tables import RowError

_MOST_BAD_SHARE = 0.1
"""Of a track's rows. More than this is a fault of the whole column, or of a log with few rows."""


class BadRows:
    def __init__(self) -> None:
        self._counts = Counter[Hashable]()
        self._first_errors: dict[Hashable, RowError] = {}

    def add(self, error: RowError, track: Hashable = None) -> None:
        self._counts[track] += 1
        self._first_errors.setdefault(track, error)

    def doubts(self, good_rows_of: Callable[[Hashable], int]) -> tuple[Doubt, ...]:
        """Raises the first error of a track that has lost too much."""
        for track, error in self._first_errors.items():
            if self._counts[track] > _MOST_BAD_SHARE * good_rows_of(track):
                raise error
        if first := next(iter(self._first_errors.values()), None):
            details = first.line, first.cause, self._counts.total()
            return (Doubt(Concern.BAD_ROWS, details=details),)
        return ()

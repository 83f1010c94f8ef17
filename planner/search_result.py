"""What a search comes to, whichever planner made it."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class SearchResult:
    status: Status
    calls: tuple[tuple[str, ...], ...] = ()
    """Each step as `(operator, object, ...)`."""
    cost: int | None = None
    optimal: bool = False
    """True only when it is proven that no plan is cheaper."""

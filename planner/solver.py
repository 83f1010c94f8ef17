"""What any solver is asked, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum

from world_model.errors import InputError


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


@dataclass(frozen=True)
class Options:
    optimal: bool = False
    timeout_s: float = 60.0
    engine: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout_s <= 10**6:
            raise InputError("--timeout must be over 0 and at most a million seconds.")

    def timeout_text(self) -> str:
        found = "proven the cheapest" if self.optimal else "found"
        advice = "Raise --timeout" + (", or leave out --optimal." if self.optimal else ".")
        return f"No plan was {found} in {self.timeout_s:g} s; there may be one. {advice}"

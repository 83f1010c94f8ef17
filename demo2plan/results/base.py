"""What every result can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable


class Result(ABC):
    @abstractmethod
    def to_json(self) -> dict[str, object]:
        """What the command prints with `--json`."""

    @abstractmethod
    def _lines(self) -> Iterable[str]: ...

    def _details(self) -> Iterable[str]:
        return ()

    def text(self, *, verbose: bool = False) -> str:
        """What the command prints. `verbose` adds the operators' names and the steps in PDDL."""
        return "\n".join([*self._lines(), *(self._details() if verbose else ())])

    def __repr__(self) -> str:
        return self.text()


def as_warnings(doubts: Iterable[object]) -> tuple[str, ...]:
    return tuple(f"Warning: {doubt}" for doubt in doubts)

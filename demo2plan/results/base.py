"""What every result can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable


class Result(ABC):
    @abstractmethod
    def to_json(self) -> dict[str, object]:
        """What the command prints with `--json`."""

    @abstractmethod
    def _lines(self) -> Iterable[str]: ...

    def __repr__(self) -> str:
        return "\n".join(self._lines())

"""What is wrong with a PDDL file, by line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Self

from world_model.errors import InputError, Remedy


class LineError(Exception):
    """A fault at a line of a file. Whoever knows the file turns it into an `InputError`."""

    def __init__(self, line: int, cause: str, remedy: Remedy | None = None) -> None:
        self.line, self.cause, self.remedy = line, cause, remedy

    @classmethod
    def at(cls, text: str, position: int, cause: str) -> Self:
        return cls(text.count("\n", 0, position) + 1, cause)

    def within(self, path: Path) -> InputError:
        message = f"{path}, line {self.line}: {self.cause[:400]}"
        return InputError(message, self.remedy, path=path, line=self.line)


class Findings:
    """Faults that a planner may accept. They are collected, and reading goes on."""

    def __init__(self) -> None:
        self.mistakes: list[InputError] = []
        """The first of these is taken for the cause of any later failure."""
        self.doubts: list[InputError] = []

    @contextmanager
    def of(self, path: Path) -> Iterator[None]:
        self._path = path
        try:
            yield
        except LineError as error:
            raise next(iter(self.mistakes), error.within(path)) from None

    def mistake(self, line: int, cause: str) -> None:
        self.mistakes.append(LineError(line, cause).within(self._path))

    def doubt(self, line: int, cause: str) -> None:
        self.doubts.append(LineError(line, cause).within(self._path))

    def raise_any(self) -> None:
        for error in (*self.mistakes, *self.doubts):
            raise error


def hint(word: str, known: Iterable[str]) -> str:
    if "," in word:
        return " PDDL has no commas. Put only spaces between names."
    return "".join(f" Did you mean {near}?" for near in get_close_matches(word[:80], known, 1))

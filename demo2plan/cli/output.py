"""Where a command's words go: results to stdout, as text or JSON, and all else to stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from world_model.progress import Progress, no_progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

    from demo2plan.project import Project
    from demo2plan.results.base import Result

_LOGGED_STEPS = 4


def short(path: Path) -> str:
    """The path relative to the working directory, if it lies below that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


class Output:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._bars: Bars | None = None
        self._reached: dict[str, int] = {}

    def say(self, lines: Iterable[str]) -> None:
        """Part of the result, for a person."""
        self._end_progress()
        if not self._as_json:
            print(*lines, sep="\n", flush=True)

    def result(self, content: Mapping[str, object]) -> None:
        """The whole result, for a program."""
        if self._as_json:
            print(json.dumps(content, indent=2), flush=True)

    def report(
        self, found: "Result", *more: str, warnings: Iterable[str] = (), verbose: bool = False
    ) -> None:
        """The warnings, and then the result as JSON, or as its text followed by `more` lines."""
        self.note(*warnings)
        self.say([found.text(verbose=verbose), *more])
        self.result(found.to_json())

    def note(self, *lines: str) -> None:
        for line in lines:
            self._end_progress()
            print(line, file=sys.stderr, flush=True)

    @contextmanager
    def project(self, workspace: Path, models: Path | None = None) -> Iterator["Project"]:
        """A project whose progress is shown."""
        from demo2plan.project import Project

        with self.progress() as progress:
            yield Project(workspace, progress=progress, models=models)

    @contextmanager
    def progress(self, is_long: bool = True) -> Iterator[Progress]:
        """A bar on a terminal; in a log, a line for each quarter of a task."""
        try:
            yield no_progress if not is_long else self._draw if sys.stderr.isatty() else self._log
        finally:
            self._end_progress()

    def _log(self, task: str, fraction: float) -> None:
        if (step := int(fraction * _LOGGED_STEPS)) > self._reached.get(task, -1):
            self._reached[task] = step
            print(f"{task}: {100 * step // _LOGGED_STEPS}%", file=sys.stderr, flush=True)

    def _draw(self, task: str, fraction: float) -> None:
        from rich import console, progress  # Quick commands should not wait for Rich.

        if self._bars is None:
            self._bars = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
            )
            self._bars.start()
        row = next((row.id for row in self._bars.tasks if row.description == task), None)
        self._bars.update(
            self._bars.add_task(task, total=1) if row is None else row, completed=fraction
        )

    def _end_progress(self) -> None:
        """Remove the bars. This precedes other output, which they would capture."""
        if self._bars is not None:
            self._bars.stop()
        self._bars, self._reached = None, {}

    @contextmanager
    def waiting(self, task: str) -> Iterator[None]:
        """A spinner on a terminal, for work of unknown length."""
        if not sys.stderr.isatty():
            yield
            return
        from rich.console import Console

        with Console(stderr=True).status(task):
            yield

"""Where a command's words go: results to stdout, as text or JSON, and all else to stderr."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from world_model.progress import Progress, no_progress

if TYPE_CHECKING:
    from demo2plan.project import Project

FINE_PROGRESS = "DEMO2PLAN_FINE_PROGRESS"
"""Set by a program that reads a command's progress, to get each percent."""


def short(path: Path) -> str:
    """From the present folder, if it lies below it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


class Output:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def say(self, lines: Iterable[str]) -> None:
        """Part of the result, for a person."""
        if not self._as_json:
            print(*lines, sep="\n", flush=True)

    def result(self, content: Mapping[str, object]) -> None:
        """The whole result, for a program."""
        if self._as_json:
            print(json.dumps(content, indent=2), flush=True)

    def note(self, *lines: str) -> None:
        for line in lines:
            print(line, file=sys.stderr, flush=True)

    @contextmanager
    def project(self, workspace: Path) -> Iterator["Project"]:
        """With its long work shown."""
        from demo2plan.project import Project

        with self.progress() as progress:
            yield Project(workspace, progress=progress)

    @contextmanager
    def progress(self, is_long: bool = True) -> Iterator[Progress]:
        """A bar on a terminal; in a log, a line for each quarter of a task."""
        if not is_long:
            yield no_progress
            return
        if not sys.stderr.isatty():
            reached, steps = dict[str, int](), 100 if os.environ.get(FINE_PROGRESS) else 4

            def log(task: str, fraction: float) -> None:
                if (step := int(fraction * steps)) > reached.get(task, -1):
                    reached[task] = step
                    self.note(f"{task}: {100 * step // steps}%")

            yield log
            return
        from rich.console import Console  # Quick commands should not wait for Rich.
        from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
        from rich.progress import Progress as Bars

        columns = (TextColumn("{task.description}", markup=False), BarColumn())
        columns_after = (TaskProgressColumn(), TimeRemainingColumn())
        with Bars(*columns, *columns_after, console=Console(stderr=True), transient=True) as bars:
            rows = {}

            def show(task: str, fraction: float) -> None:
                if task not in rows:
                    rows[task] = bars.add_task(task, total=1)
                bars.update(rows[task], completed=fraction)

            yield show

    @contextmanager
    def waiting(self, task: str) -> Iterator[None]:
        """A spinner on a terminal, for work of unknown length."""
        if not sys.stderr.isatty():
            yield
            return
        from rich.console import Console

        with Console(stderr=True).status(task):
            yield

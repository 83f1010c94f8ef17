"""Long work, as commands in processes of their own, so that it can be watched and cancelled."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from demo2plan.cli.output import FINE_PROGRESS
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError

MAX_AT_ONCE = 4
_PROGRESS = re.compile(r"(.+): (\d+)%")

Result = dict[str, Any]


@dataclass
class Job:
    number: int
    slot: str
    """The place in a page that shows it."""
    task: str
    state: str = "running"
    """Or done, failed or cancelled."""
    percent: int | None = None
    notes: list[str] = field(default_factory=list)
    """What the command said on stderr."""
    text: str | None = None
    then: str | None = None
    """The page that shows the result."""


class Jobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._numbers, self._lock = count(1), threading.Lock()
        self._jobs: dict[int, Job] = {}
        self._processes: dict[int, subprocess.Popen[str]] = {}

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def start(
        self,
        slot: str,
        task: str,
        command: Sequence[str],
        arguments: Sequence[str],
        on_result: Callable[[Result], str | None] = lambda _: None,
    ) -> Job:
        """`command` has its options, each as one word. `on_result` gives the page to go on to."""
        if any("\0" in word or len(word) > 50_000 for word in (*command, *arguments)):
            raise InputError("That is too long, or is not plain text.")
        with self._lock:
            if len(self._processes) >= MAX_AT_ONCE:
                raise InputError(f"{MAX_AT_ONCE} things are under way. Wait, or cancel one.")
            kept = (j for j in self._jobs.values() if j.slot != slot or j.state == "running")
            job = Job(next(self._numbers), slot, task)
            self._jobs = {other.number: other for other in (*kept, job)}
            options = (f"--workspace={self._workspace.root}", "--json", "--")
            output = tempfile.TemporaryFile()  # noqa: SIM115
            process = self._processes[job.number] = subprocess.Popen(
                [sys.executable, "-P", "-m", "demo2plan", *command, *options, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                env=os.environ | {FINE_PROGRESS: "1", "PYTHONIOENCODING": "utf-8"},
            )
        threading.Thread(target=self._follow, args=(job, process, output, on_result)).start()
        return job

    def end(self, number: int) -> None:
        """Cancel a job or, if it is over, forget it."""
        with self._lock:
            if process := self._processes.get(number):
                self._jobs[number].task = "Cancelling"
                process.terminate()
            else:
                self._jobs.pop(number, None)

    def cancel_all(self) -> None:
        for job in self.all():
            self.end(job.number)

    def _follow(
        self,
        job: Job,
        process: subprocess.Popen[str],
        output: Any,
        on_result: Callable[[Result], str | None],
    ) -> None:
        state = "failed"
        try:
            with output, process:
                for line in process.stderr or ():
                    if progress := _PROGRESS.fullmatch(line.rstrip()):
                        job.task = job.task if job.task == "Cancelling" else progress[1]
                        job.percent = int(progress[2])
                    elif not line.startswith("Wrote "):  # The page shows the file itself.
                        job.notes.append(line.rstrip().replace(f"{self._workspace.root}/", ""))
                process.wait()
                output.seek(0)
                result = json.loads(output.read() or "{}")
            if result and "error" not in result:
                job.text, job.then, state = result.get("text"), on_result(result), "done"
        except (OSError, ValueError) as error:
            job.notes.append(f"The command ended unexpectedly: {error}.")
        finally:
            with self._lock:
                job.state = "cancelled" if state == "failed" and job.task == "Cancelling" else state
                del self._processes[job.number]

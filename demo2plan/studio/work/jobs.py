"""Queue requests for the workers, and keep what became of each for as long as that is true."""

import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import IO, Any, cast

from demo2plan.project import Project
from demo2plan.studio.work.messages import without_paths
from demo2plan.studio.work.protocol import (
    Event,
    Finished,
    Lane,
    Progressed,
    Refused,
    Request,
    Warned,
)
from world_model.errors import InputError

MAX_WAITING = 500
_IDLE_S = 180
"""An idle worker then ends, and gives back the memory of its networks."""
_TIDYING_S = 5
_TOO_LATE = "It was too late to cancel, and the change is stored."


class State(StrEnum):
    RUNNING = "running"
    """Or waiting for its turn."""
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass
class Job:
    number: int
    slot: str
    task: str
    subject: str | None = None
    state: State = State.RUNNING
    is_waiting: bool = True
    percent: int | None = None
    notes: list[str] = field(default_factory=list)
    """Warnings and, last, why it failed."""
    text: str | None = None
    then: str | None = None
    line: int | None = None
    data: Mapping[str, Any] = field(default_factory=dict)

    @property
    def place(self) -> tuple[str, str | None]:
        return self.slot, self.subject


@dataclass(eq=False)
class _Entry:
    job: Job
    request: Request
    worker: "_Worker | None" = None
    is_cancelled: bool = False
    basis: object = None


class Jobs:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._numbers, self._lock = count(1), threading.Lock()
        self._entries: dict[int, _Entry] = {}
        self._queues = {lane: queue.SimpleQueue[_Entry | None]() for lane in Lane}
        self._threads = [
            threading.Thread(target=self._serve, args=(q,)) for q in self._queues.values()
        ]
        for thread in self._threads:
            thread.start()

    def all(self) -> list[Job]:
        """One whose outcome is no longer true is forgotten."""
        with self._lock:
            for number, entry in list(self._entries.items()):
                if entry.job.state != State.RUNNING and entry.basis != self._basis(entry):
                    del self._entries[number]
            return [entry.job for entry in self._entries.values()]

    def under_way(self, slot: str) -> list[Job]:
        return [job for job in self.all() if (job.slot, job.state) == (slot, State.RUNNING)]

    def start(self, request: Request) -> Job:
        with self._lock:
            running = [e for e in self._entries.values() if e.job.state == State.RUNNING]
            for entry in running:
                if entry.request == request and not entry.is_cancelled:
                    return entry.job
            if len(running) >= MAX_WAITING:
                raise InputError(f"{MAX_WAITING} things are waiting. Let them finish first.")
            job = Job(next(self._numbers), request.slot, request.title, request.subject)
            self._entries = {
                number: entry
                for number, entry in self._entries.items()
                if entry in running or entry.job.place != job.place
            }
            self._entries[job.number] = entry = _Entry(job, request)
        self._queues[request.lane].put(entry)
        return job

    def end(self, number: int) -> None:
        """Cancel a job or, if it is over, forget it."""
        with self._lock:
            entry = self._entries.get(number)
            if entry is None or entry.job.state != State.RUNNING:
                self._entries.pop(number, None)
                return
            entry.is_cancelled, entry.job.task = True, "Cancelling"
            if entry.worker:
                entry.worker.is_stopped = True  # At once, so that it is given no other request.
                threading.Thread(target=entry.worker.stop).start()
            else:
                self._settle(entry, State.CANCELLED)

    def close(self) -> None:
        for job in self.all():
            self.end(job.number)
        for waiting in self._queues.values():
            waiting.put(None)
        for thread in self._threads:
            thread.join()

    def _serve(self, waiting: "queue.SimpleQueue[_Entry | None]") -> None:
        worker = _Worker(self._project.workspace)
        while True:
            try:
                entry = waiting.get(timeout=_IDLE_S)
            except queue.Empty:
                worker.stop()
                continue
            if entry is None:
                return worker.stop()
            with self._lock:
                if entry.is_cancelled:
                    continue
                worker = worker if worker.is_usable else _Worker(self._project.workspace)
                entry.worker, entry.job.is_waiting = worker, False
                entry.basis = self._basis(entry)
            for event in worker.events(entry.request):
                with self._lock:
                    self._note(entry, event)

    def _note(self, entry: _Entry, event: Event) -> None:
        job, root = entry.job, self._project.workspace
        match event:
            case Progressed(task, percent) if not entry.is_cancelled:
                job.task, job.percent = task, percent
            case Warned(text):
                job.notes.append(without_paths(text, root))
            case Finished(text, job_then, notes, data):
                job.text, job.then, job.data = text and without_paths(text, root), job_then, data
                if entry.is_cancelled and entry.request.is_a_change:
                    job.text = f"{_TOO_LATE} {job.text or ''}".strip()
                job.notes += [without_paths(note, root) for note in notes]
                self._settle(entry, State.DONE)
            case Refused() if entry.is_cancelled and self._has_taken_effect(entry):
                job.text = _TOO_LATE
                self._settle(entry, State.DONE)
            case Refused() if entry.is_cancelled:
                self._settle(entry, State.CANCELLED)
            case Refused(text, line):
                job.notes.append(text)
                job.line = line
                self._settle(entry, State.FAILED)

    def _settle(self, entry: _Entry, state: State) -> None:
        entry.basis, entry.job.state, entry.worker = self._basis(entry), state, None
        # It takes the place of earlier outcomes in its slot, but for an error that says more.
        for other in [e.job for e in self._entries.values() if e.job.number < entry.job.number]:
            is_said = other.state != State.FAILED or other.notes == entry.job.notes
            if other.state != State.RUNNING and other.place == entry.job.place and is_said:
                del self._entries[other.number]

    def _has_taken_effect(self, entry: _Entry) -> bool:
        return entry.request.is_a_change and entry.basis != self._basis(entry)

    def _basis(self, entry: _Entry) -> object:
        return entry.request.basis(self._project.contents(), entry.job.data)


class _Worker:
    """Its process starts with the first request. Once stopped, it takes no other."""

    def __init__(self, root: Path) -> None:
        self._command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(root)]
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self.is_stopped = threading.Lock(), False

    @property
    def is_usable(self) -> bool:
        return not self.is_stopped and (self._process is None or self._process.poll() is None)

    def events(self, request: Request) -> Iterator[Event]:
        """The last is `Finished` or `Refused`."""
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            incoming = self._send(request)
            while isinstance(event := pickle.load(incoming), Progressed | Warned):
                yield event
            yield event
            return
        self.stop()
        yield Refused("The work ended unexpectedly, perhaps for lack of memory. Try again.")

    def stop(self) -> None:
        with self._lock:
            self.is_stopped, process = True, self._process
            if process and process.stdin:
                with suppress(OSError):
                    process.stdin.close()
                try:
                    process.wait(_TIDYING_S)
                except subprocess.TimeoutExpired:
                    process.kill()
                    process.wait()

    def _send(self, request: Request) -> IO[bytes]:
        with self._lock:
            if self.is_stopped:
                raise EOFError
            self._process = self._process or subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            outgoing = cast(IO[bytes], self._process.stdin)
            pickle.dump(request, outgoing)
            outgoing.flush()
            return cast(IO[bytes], self._process.stdout)

"""Run a planner in a private folder, and leave nothing of it behind however it ends."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from world_model.errors import Demo2PlanError

_POLL_S = 0.25
_GRACE_S = 0.5


class PlannerError(Demo2PlanError):
    """A planner stopped without an answer."""


class OutOfTimeError(Exception):
    """The deadline has passed, which proves nothing about the task."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end_s = time.monotonic() + seconds

    @property
    def left_s(self) -> float:
        return self._end_s - time.monotonic()

    def sooner(self, seconds: float) -> "Deadline":
        """A deadline in so many seconds, or this one if it comes first."""
        return Deadline(min(seconds, self.left_s))

    def check(self) -> None:
        if self.left_s <= 0:
            raise OutOfTimeError


@contextlib.contextmanager
def private_folder() -> Iterator[Path]:
    """A temporary folder, since planners that share one overwrite each other's `output.sas`."""
    with tempfile.TemporaryDirectory(prefix="demo2plan-") as folder:
        yield Path(folder)


def run_child(
    command: Sequence[str], folder: Path, deadline: Deadline, stdin: Path = Path(os.devnull)
) -> tuple[int, str]:
    """Run a command until the deadline, and return its exit code and output."""
    deadline.check()
    with (
        stdin.open("rb") as given,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(folder)),
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            # Ctrl-C must not end the child before its own children can be found.
            start_new_session=True,
        ) as process,
    ):
        try:
            output = _output_of(process, deadline)
        finally:
            if process.poll() is None:
                _kill_with_descendants(process.pid)
                process.wait()
    return process.returncode, output


def _output_of(process: "subprocess.Popen[str]", deadline: Deadline) -> str:
    """It waits in short intervals, since on Windows nothing can interrupt one."""
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=min(deadline.left_s, _POLL_S))[0]
        deadline.check()


def _kill_with_descendants(pid: int) -> None:
    """Kill children before their parents, so that each is reaped and leaves no zombie."""
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        for child in process.children():
            _kill_with_descendants(child.pid)
            psutil.wait_procs([child], _GRACE_S)
        process.kill()

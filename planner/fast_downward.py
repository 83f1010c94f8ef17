"""Run Fast Downward as a child process in a private folder. It is GPL: run, never imported."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from enum import StrEnum
from importlib.metadata import distribution
from pathlib import Path

from world_model.errors import Demo2PlanError, InputError

# Fast Downward's documented exit codes.
_PROVEN_UNSOLVABLE = (10, 11)
_BAD_INPUT = (31, 33, 34)


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    TIMEOUT = "timeout"


class Search(StrEnum):
    """Fast Downward's aliases for the two searches in use."""

    OPTIMAL = "seq-opt-lmcut"
    QUICK = "lama-first"


class PlannerError(Demo2PlanError):
    """Fast Downward stopped without an answer."""


@dataclass(frozen=True)
class SearchResult:
    status: Status
    calls: tuple[tuple[str, ...], ...] = ()
    """Each step as `(operator, object, ...)`."""


def search(domain: Path, problem: Path, method: Search, timeout_s: float) -> SearchResult:
    driver = distribution("up-fast-downward").locate_file("up_fast_downward/downward")
    command = [sys.executable, f"{driver}/fast-downward.py", "--alias", method]
    command += [str(domain.resolve()), str(problem.resolve())]
    # Planners that share a folder overwrite each other's output.sas.
    with tempfile.TemporaryDirectory(prefix="demo2plan-") as folder:
        try:
            exit_code, output = _run(command, folder, timeout_s)
        except subprocess.TimeoutExpired:
            return SearchResult(Status.TIMEOUT)
        if exit_code == 0:
            lines = Path(folder, "sas_plan").read_text(encoding="utf-8").splitlines()
            calls = (tuple(line.strip("()").split()) for line in lines if line.startswith("("))
            return SearchResult(Status.SOLVED, tuple(calls))
    if exit_code in _PROVEN_UNSOLVABLE:
        return SearchResult(Status.UNSOLVABLE)
    if exit_code in _BAD_INPUT:
        raise InputError(f"Fast Downward cannot use {domain}:\n{_complaint(output)}")
    raise PlannerError(f"Fast Downward stopped with code {exit_code}:\n{_complaint(output)}")


def _run(command: list[str], folder: str, timeout_s: float) -> tuple[int, str]:
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=timeout_s)
        except BaseException:
            _kill_with_children(process)
            raise
    return process.returncode, output


def _kill_with_children(process: "subprocess.Popen[str]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _complaint(output: str) -> str:
    """The last lines of the planner's output, without the driver's own bookkeeping."""
    chatter = ("INFO", "Driver aborting", "translate exit code", "search exit code", "Parsing...")
    lines = [line for line in output.splitlines() if line.strip() and not line.startswith(chatter)]
    return "\n".join(lines[-6:])

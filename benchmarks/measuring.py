"""The time and memory of a whole program."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    wall_s: float
    peak_mb: float
    """Of the largest of its processes."""
    cpu_s: float
    output: str


def measure(
    *arguments: object,
    python: str = sys.executable,
    folder: Path | None = None,
    statuses: tuple[int, ...] = (0,),
) -> Usage:
    """Run Python with `arguments`. It must exit with one of `statuses`."""
    started_s = time.perf_counter()
    command = [python, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, command)
    cpu_s = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - started_s, usage.ru_maxrss / 1024, cpu_s, output)


def demo2plan(*arguments: object) -> Usage:
    return measure("-m", "demo2plan", *arguments)

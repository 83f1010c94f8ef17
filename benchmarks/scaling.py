"""Time and memory at the usual size and at ten times that, on synthetic input; and `--help`."""

import statistics
import sys
import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import numpy as np

from benchmarks.measuring import Usage, measure
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter
from devtools.made_up_tasks import TASKS, write_table
from devtools.performance import Performance
from devtools.policy_logs import random_rule, write_log
from devtools.scripts import random_script
from devtools.track_recording import write_track_log
from explainer.policy.covers.clauses import holds, literals_of

_LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
_SIGNATURE = """(define (domain rooms) (:requirements :strips :typing) (:types room)
(:predicates (at ?r - room) (lit ?r - room))
(:action go :parameters (?from ?to - room) :precondition (and) :effect (and)))"""


def demo2plan(*arguments: object) -> Usage:
    """Through a small process, since a child's peak memory starts at its parent's."""
    usage = measure("-c", _LAUNCHER, sys.executable, "-m", "demo2plan", *arguments)
    return usage._replace(peak_mb=int(usage.output.split()[-1]) / 1024)


def video(folder: Path, seconds: int) -> Usage:
    """The sample forwards and backwards."""
    with VideoReader(Path(str(files("demo2plan") / "sample.mp4"))) as reader:
        frames = list(reader.frames())
    loop, rate = [*frames, *frames[::-1]], (len(frames) - 1) / frames[-1].time_s
    with VideoWriter(folder / "long.mp4", live=True) as writer:
        for number in range(round(seconds * rate)):
            writer.write(loop[number % len(loop)].image, number / rate)
    return demo2plan("add", folder / "long.mp4", "--perceiver", "colour", "-w", folder)


def demonstrations(folder: Path, count: int) -> Usage:
    logs = [folder / f"{seed}.csv" for seed in range(count)]
    for seed, log in enumerate(logs):
        write_track_log(Performance(random_script(seed)), log)
    return demo2plan("add", *logs, "--keep", "-w", folder)


def trace(folder: Path, steps: int) -> Usage:
    lit = " ".join(f"(lit r{n})" for n in range(0, 20, 2))
    states = [f"(:state (at r{n % 20}) {lit})" for n in range(steps + 1)]
    lines = (f"{states[n]} (:action (go r{n % 20} r{(n + 1) % 20}))\n" for n in range(steps))
    (folder / "trace").write_text(f"(:trajectory {''.join(lines)} {states[-1]})")
    (folder / "signature").write_text(_SIGNATURE)
    return demo2plan("learn-traces", folder / "signature", folder / "trace", "-o", folder / "out")


def trials(folder: Path, rows: int) -> Usage:
    table = write_table(TASKS["box"].table(rows, seed=0), folder / "trials.csv")
    return demo2plan("causal", "learn", table, "--outcome", "ok", "--name", "m", "-w", folder)


def columns(folder: Path, count: int) -> Usage:
    """Two of them are causes."""
    settings = np.random.default_rng(0).uniform(size=(2000, count - 1)).round(3)
    rows = [
        {f"x{n}": value for n, value in enumerate(row)} | {"ok": int(row[0] + row[1] < 1.2)}
        for row in settings.tolist()
    ]
    table = write_table(rows, folder / "trials.csv")
    return demo2plan("causal", "learn", table, "--outcome", "ok", "--name", "m", "-w", folder)


def policy_log(folder: Path, rows: int) -> Usage:
    states, rule = random_rule(0, 24, rows, (2, 3, 3))
    log = write_log(states, holds(rule, literals_of(states)), folder / "log.csv")
    return demo2plan("ask", "When do you act?", "--log", log)


def scales(job: Callable[[Path, int], Usage], size: int) -> bool:
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        usual, tenfold = job(Path(one), size), job(Path(other), 10 * size)
    time, memory = tenfold.cpu_s / usual.cpu_s, tenfold.peak_mb / usual.peak_mb
    print(
        f"{job.__name__}, {size} to {10 * size}: {usual.cpu_s:.1f} to {tenfold.cpu_s:.1f} CPU s "
        f"({time:.1f} times), {usual.peak_mb:.0f} to {tenfold.peak_mb:.0f} MB ({memory:.1f} times)",
        flush=True,
    )
    return time <= 11 and memory <= 10


def quick_help() -> bool:
    pairs = [
        (measure("-m", "demo2plan", "--help").wall_s, measure("-c", "import mediapipe").wall_s)
        for _ in range(9)
    ]
    help_s, import_s = map(statistics.median, zip(*pairs, strict=True))
    print(f"--help: {help_s:.2f} s, {help_s / import_s:.2f} of importing MediaPipe (target 0.3)")
    return help_s <= 0.3 * import_s


if __name__ == "__main__":
    sizes = {video: 20, demonstrations: 20, trace: 10_000, trials: 5000, columns: 20}
    sizes[policy_log] = 10_000
    sys.exit(not all([quick_help(), *(scales(job, size) for job, size in sizes.items())]))

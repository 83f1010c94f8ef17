"""The time and memory of perception. Run it on an otherwise idle Linux machine."""

import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, cycle, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.measuring import demo2plan, measure
from demo2plan import Project
from demo2plan.workspace.store import Workspace
from demo_capture.video.footage import FRAMES_PER_S
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter

_ROUNDS = 3
_MOST_RATIOS = {"neural": 2.0, "colour": 1.3}
_MOST_WAIT = 0.5
_ROUND_TRIPS = 2
_NOISE = 3
"""Of 255: a webcam's, in a lit room."""
_MOST_MB = 1500


def add_ratio(clip: Path, scratch: Path) -> bool:
    """The targets are against the model on every frame. `add` looks at fewer, so both are told."""
    with VideoReader(clip) as reader, VideoReader(clip) as again:
        every, read = (sum(1 for _ in f) for f in (reader.frames(), again.frames(FRAMES_PER_S)))
    stride = round(every / read)
    rounds = [
        (
            *(measure("-m", "benchmarks.bare_hand_model", clip, n).wall_s for n in (1, stride)),
            *(
                demo2plan("add", clip, "--perceiver", name, "-w", scratch / f"{name}{n}").wall_s
                for name in _MOST_RATIOS
            ),
        )
        for n in range(_ROUNDS)
    ]
    bare_s, thinned_s, *adds_s = map(statistics.median, zip(*rounds, strict=True))
    print(f"The bare hand model: {bare_s:.1f} s on all {every} frames, {thinned_s:.1f} s on {read}")
    is_met = True
    for (name, most), add_s in zip(_MOST_RATIOS.items(), adds_s, strict=True):
        print(
            f"add, {name}: {add_s:.1f} s, {add_s / thinned_s:.2f} times the model on the same "
            f"frames, {add_s / bare_s:.2f} times that on all (target {most})"
        )
        is_met &= add_s <= most * bare_s
    return is_met


def recording(clip: Path, scratch: Path) -> bool:
    """The clip is played as a camera. The wait is from its last frame to the learned domain."""
    with VideoReader(clip) as reader:
        frames, duration_s = sum(1 for _ in reader.pictures()), reader.duration_s
    waits_s, adds_s, told = [], [], list[tuple[float, str]]()
    for number in range(_ROUNDS):
        adds_s.append(demo2plan("add", clip, "-w", scratch / f"added{number}").wall_s)
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            told, saved = fresh.submit(_record, clip, scratch / f"recorded{number}").result()
        started_s = next(time_s for time_s, text in told if text.startswith("Recording"))
        waits_s.append(told[-1][0] - started_s - duration_s)
    wait_s, add_s = map(statistics.median, (waits_s, adds_s))
    print(
        f"record: {saved} of {frames} frames saved, {sum(t.startswith('Saw') for _, t in told)} "
        f"moves live, {told[-1][1]}; a wait of {wait_s:.1f} s, {wait_s / add_s:.2f} times add's "
        f"{add_s:.1f} s (target {_MOST_WAIT})"
    )
    return saved == frames and wait_s <= _MOST_WAIT * add_s


def _record(clip: Path, workspace: Path) -> tuple[list[tuple[float, str]], int]:
    told: list[tuple[float, str]] = []
    demo = Project(workspace).record(
        camera=str(clip), preview=False, tell=lambda text: told.append((time.monotonic(), text))
    )
    told.append((time.monotonic(), f"{len(demo.moves)} learned"))
    with VideoReader(next(workspace.rglob("*.mp4"))) as reader:
        return told, sum(1 for _ in reader.pictures())


def long_video_memory(clip: Path, scratch: Path) -> bool:
    """The clip forwards and backwards for a while, and then a still table, in ten minutes."""
    with VideoReader(clip) as reader:
        pictures = [frame.image for frame in reader.frames()]
    busy = [*pictures, *reversed(pictures)] * _ROUND_TRIPS
    rng = np.random.default_rng(0)
    grain = [rng.normal(0, _NOISE, busy[-1].shape) for _ in range(7)]
    idle = [np.clip(busy[-1] + noise, 0, 255).astype(np.uint8) for noise in grain]
    measured = {}
    for name, count in (("busy", len(busy)), ("long", 600 * 25)):
        with VideoWriter(path := scratch / f"{name}.mp4", live=True) as writer:
            for number, image in enumerate(islice(chain(busy, cycle(idle)), count)):
                writer.write(image, number / 25)
        measured[name] = seconds, megabytes, *_ = demo2plan("add", path, "-w", scratch / name)
        moves = len(Workspace(scratch / name).demo(name).demonstration.moves)
        print(
            f"{count / 25:.0f} s of video: {megabytes:.0f} MB, {seconds:.0f} s, "
            f"{moves} of {6 * _ROUND_TRIPS} moves"
        )
    idle_s = (measured["long"].wall_s - measured["busy"].wall_s) / (10 - len(busy) / 25 / 60)
    print(f"An idle minute costs {idle_s:.1f} s. The target for memory is {_MOST_MB} MB.")
    return megabytes < _MOST_MB


def main() -> None:
    clip = Path(os.environ["DEMO2PLAN_DATA"], "clips", "longvil_three_moves_stack.mp4")
    with tempfile.TemporaryDirectory() as scratch:
        met = [run(clip, Path(scratch)) for run in (add_ratio, recording, long_video_memory)]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()

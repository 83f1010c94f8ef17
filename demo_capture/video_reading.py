"""Read a video in two passes: hands first, since telling blocks from skin needs its colour."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from demo_capture.block_tracker import BlockTracker
from demo_capture.footage import FRAMES_PER_S, Footage
from demo_capture.hand_finder import HandFinder
from demo_capture.interpretation import interpret
from demo_capture.known_object import KnownObject
from demo_capture.video import Frame, VideoReader
from world_model.errors import InputError
from world_model.progress import Progress, no_progress
from world_model.recording import Doubt, Recording

TOO_DARK = 40
"""The mean pixel value, of 255, below which colours drown in a webcam's noise."""


def read_video(
    path: Path, known: Sequence[KnownObject] | None = None, progress: Progress = no_progress
) -> Recording:
    warnings = []
    with VideoReader(path) as reader:
        frames = reader.frames(FRAMES_PER_S)
        first = next(frames)
        check_boxes(known or (), first, str(path))
        with Footage(first) as footage, HandFinder() as finder:
            for frame in chain([first], frames):
                footage.append(frame, finder.find(frame.image))
                progress("Finding hands", frame.time_s / max(reader.duration_s, frame.time_s + 0.1))
            progress("Finding hands", 1.0)
            recording = track_blocks(footage, known, progress)
    if first.image.mean() < TOO_DARK:
        warnings.append("The picture is very dark, so blocks may be missed. Add light.")
    if reader.broke_off_s is not None:
        warnings.append(
            f"The file is damaged after {reader.broke_off_s:.1f} s, and read up to there."
        )
    return replace(recording, doubts=(*map(Doubt, warnings), *recording.doubts))


def track_blocks(
    footage: Footage, known: Sequence[KnownObject] | None, progress: Progress = no_progress
) -> Recording:
    tracker = BlockTracker(footage, known)
    while tracker.frames_done < len(footage):
        tracker.step()
        progress("Following blocks", tracker.frames_done / len(footage))
    tracker.places.finish()
    return interpret(tracker)


def check_boxes(known: Sequence[KnownObject], first: Frame, source: str) -> None:
    height, width = (round(side * first.scale) for side in first.image.shape[:2])
    for item in known:
        left, top, right, bottom = item.box
        box = ", ".join(f"{edge:g}" for edge in item.box)
        outside = left >= width or top >= height or right <= 0 or bottom <= 0
        if outside or min(right - left, bottom - top) < 2 * first.scale:
            raise InputError(
                f"The box of {item.name}, [{box}], is {'outside' if outside else 'too small for'} "
                f"the {width} x {height} picture of {source}. Give it in pixels of the first frame."
            )

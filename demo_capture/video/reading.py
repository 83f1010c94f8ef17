"""Decode a video into footage with its hands, have that read, and tell what the file lacked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from demo_capture.hands.detection import HandFinder
from demo_capture.known_object import KnownObject
from demo_capture.video.exposure import well_lit
from demo_capture.video.footage import FRAMES_PER_S, Footage, stirring, thumbnail
from demo_capture.video.io import Frame, VideoReader
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.progress import Progress
from world_model.tracks import Tracks

TOO_DARK = 40
"""The mean pixel value, of 255, below which colours drown in a webcam's noise."""
_LONG_LEAD_IN_S = 1.5
_LONGEST_LIVE_GAP_S = 0.5
_IDLE_AFTER_S = 0.5
"""The hand model needs a few frames to settle on a hand, even on one that keeps still."""


def read_video(
    path: Path,
    read_footage: Callable[[Footage], Tracks],
    known: Sequence[KnownObject] | None,
    progress: Progress,
    live: Footage | None = None,
) -> Tracks:
    """`live` was gathered while the video was recorded. It serves if it has missed nothing."""
    # The matrices are small, and more threads for them would only spin.
    with VideoReader(path) as reader, threadpool_limits(1, "blas"):
        frames = well_lit(reader.frames(FRAMES_PER_S))
        first = next(frames)
        check_boxes(known or (), first, str(path))
        with Footage(first) as footage:
            if live and _is_whole(live, first, reader.duration_s):
                footage = live
            else:
                _gather(footage, chain([first], frames), reader.duration_s, progress)
            tracks = replace(read_footage(footage), views=tuple(footage.camera_moves()))
    doubts = [Doubt(Concern.DARK)] if first.image.mean() < TOO_DARK else []
    if first.time_s > _LONG_LEAD_IN_S:
        doubts.append(Doubt(Concern.DARK_START, details=(first.time_s,)))
    if reader.broke_off_s is not None:
        doubts.append(Doubt(Concern.BROKEN_OFF, details=(reader.broke_off_s,)))
    return replace(tracks, doubts=(*doubts, *tracks.doubts))


def _is_whole(live: Footage, first: Frame, duration_s: float) -> bool:
    """A take that fades in begins later than the live view did."""
    gaps_s = np.diff([0, *live.times_s, duration_s])
    is_dense = gaps_s.max() < _LONGEST_LIVE_GAP_S and gaps_s.mean() < 1.5 / FRAMES_PER_S
    return bool(is_dense and first.time_s <= live.times_s[0])


def _gather(
    footage: Footage, frames: Iterable[Frame], duration_s: float, progress: Progress
) -> None:
    with HandFinder() as finder:
        still, stirred_s = None, 0.0
        for frame in frames:
            small = thumbnail(frame.image)
            if still is None or small.shape != still.shape or stirring(still, small).any():
                still, stirred_s = small, frame.time_s
            if frame.time_s - stirred_s > _IDLE_AFTER_S:
                footage.repeat(frame.time_s)
            else:
                footage.append(frame, finder.find(frame.image))
            progress("Finding hands", frame.time_s / max(duration_s, frame.time_s + 0.1))
    progress("Finding hands", 1.0)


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

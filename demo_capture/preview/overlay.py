"""Show what was read from a demonstration, drawn over its video or over a sketch of its log."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from demo_capture.hands.landmarks import hand_mask
from demo_capture.images import Image
from demo_capture.preview import drawing
from demo_capture.preview.sketches import LogRenderer, flattened
from demo_capture.video.exposure import well_lit
from demo_capture.video.io import Frame, VideoReader
from demo_capture.video.stabilisation import Stabiliser, transformed
from demo_capture.video.writing import finished_video
from world_model.demonstration import Demonstration
from world_model.motion import Floats
from world_model.progress import Progress
from world_model.recording import Recording, places_at

_TRACK_SHOWN_S = 0.8


def annotate_video(
    source: Path, recording: Recording, shown: Demonstration, path: Path, progress: Progress
) -> None:
    _write(_with_boxes(_with_skeletons(source), shown), recording, shown, path, progress)


def annotate_log(
    recording: Recording, shown: Demonstration, path: Path, progress: Progress
) -> None:
    recording, shown = flattened(recording, shown)
    sketches = map(LogRenderer(recording, shown).frame, range(len(recording.times_s)))
    _write(sketches, recording, shown, path, progress)


def sketch_at(recording: Recording, shown: Demonstration, time_s: float) -> Frame:
    """One moment of a track log, with a ring for each hand."""
    recording, shown = flattened(recording, shown)
    index = min(int(np.searchsorted(recording.times_s, time_s)), len(recording.times_s) - 1)
    frame = LogRenderer(recording, shown).frame(index)
    for point in filter(None, (points[index] for points in recording.hands.values())):
        cv2.circle(
            frame.image, np.rint(point).astype(int).tolist(), 16, drawing.WHITE, 4, cv2.LINE_AA
        )
    return frame


def _with_skeletons(source: Path) -> Iterator[Frame]:
    """The frames as the tracker saw them: steadied, so that stored places lie where they should."""
    from demo_capture.hands.detection import HandFinder  # Slow to import, and logs do not need it.

    with VideoReader(source) as reader, HandFinder() as finder:
        stabiliser = None
        for frame in well_lit(reader.frames(30)):
            hands = finder.find(frame.image)
            stabiliser = stabiliser or Stabiliser(frame.image)
            image = stabiliser.steady(frame.image, hand_mask(hands, frame.image.shape)).copy()
            for hand in hands:
                moved = transformed(hand.landmarks, stabiliser.to_first)
                drawing.draw_hand(image, replace(hand, landmarks=moved))
            yield replace(frame, image=image)


def _with_boxes(frames: Iterable[Frame], shown: Demonstration) -> Iterator[Frame]:
    for frame in frames:
        resting = places_at(shown.objects, shown.moves, frame.time_s, shown.falls)
        drawing.draw_objects(frame.image, resting.values(), frame.scale)
        yield frame


def _write(
    frames: Iterable[Frame],
    recording: Recording,
    shown: Demonstration,
    path: Path,
    progress: Progress,
) -> None:
    times_s = np.array(recording.times_s)
    paths = {hand: recording.path(hand) * recording.block_width for hand in recording.hands}
    with finished_video(path) as writer:
        for frame in frames:
            image, time_s = frame.image, frame.time_s
            lately = slice(*np.searchsorted(times_s, (time_s - _TRACK_SHOWN_S, time_s + 1e-3)))
            for hand, points in paths.items():
                _draw_track(image, shown, hand, points[lately] / frame.scale, time_s)
            image = drawing.with_panel(image, [f"{time_s:5.1f} s   {_caption(shown, time_s)}"])
            bars = drawing.timeline(shown.segments, times_s[-1], time_s, image.shape[1])
            writer.write(np.vstack([image, bars]), time_s)
            progress("Drawing the video", min(time_s / max(times_s[-1], 1e-3), 1))


def _draw_track(
    image: Image, shown: Demonstration, hand: str, track: Floats, time_s: float
) -> None:
    begun = [s for s in shown.segments if s.hand == hand and s.start_s <= time_s]
    if begun and len(track) and not np.isnan(track[-1, 0]):
        colour = drawing.activity_colour(begun[-1].activity)
        points = track[~np.isnan(track[:, 0])].round().astype(np.int32)
        cv2.polylines(image, [points], False, colour, 2, cv2.LINE_AA)
        cv2.circle(image, points[-1].tolist(), 5, colour, -1, cv2.LINE_AA)
        drawing.write(image, f"{hand}: {begun[-1].activity}", points[-1] + (24, -60), colour)


def _caption(shown: Demonstration, time_s: float) -> str:
    begun = [(n, move) for n, move in enumerate(shown.moves, start=1) if move.grasp_s <= time_s]
    told = [
        (m.grasp_s, f"move {n}: {m.block} from {m.source} {m.place.in_english(moving=True)}")
        for n, m in begun
    ]
    told += [(event.time_s, str(event)) for event in shown.events if event.time_s <= time_s]
    return max(told, default=(0, ""))[1]

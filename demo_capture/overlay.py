"""Show what was read from a demonstration, drawn over its video or over a sketch of its log."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from demo_capture import drawing
from demo_capture.images import Floats, Image
from demo_capture.steadying import Steadier, transformed
from demo_capture.video import Frame, VideoReader, finished_video
from world_model.colours import NAMED_COLOURS
from world_model.demonstration import Demonstration
from world_model.progress import Progress
from world_model.recording import Box, Recording, as_points, places_at

_TRAIL_S = 0.8
_SKETCH_SIZE = (640, 400)


def annotate_video(
    source: Path, recording: Recording, shown: Demonstration, path: Path, progress: Progress
) -> None:
    _write(_with_skeletons(source), recording, shown, path, progress)


def annotate_log(
    recording: Recording, shown: Demonstration, path: Path, progress: Progress
) -> None:
    """A track log has no pictures, so its scene is sketched from in front and above."""
    recording, shown = _flattened(recording, shown)
    sketches = (_sketch(recording, shown, index) for index in range(len(recording.times_s)))
    _write(sketches, recording, shown, path, progress)


def sketch_at(recording: Recording, shown: Demonstration, time_s: float) -> Frame:
    """One moment of a track log, with a ring for each hand."""
    recording, shown = _flattened(recording, shown)
    index = min(int(np.searchsorted(recording.times_s, time_s)), len(recording.times_s) - 1)
    frame = _sketch(recording, shown, index)
    for point in filter(None, (points[index] for points in recording.hands.values())):
        cv2.circle(
            frame.image, np.rint(point).astype(int).tolist(), 16, drawing.WHITE, 4, cv2.LINE_AA
        )
    return frame


def _sketch(recording: Recording, shown: Demonstration, index: int) -> Frame:
    image, time_s = np.full((*_SKETCH_SIZE[::-1], 3), 95, np.uint8), recording.times_s[index]
    centres = {n: o.position for n, o in places_at(shown.objects, shown.moves, time_s).items()}
    for move in shown.moves:
        if move.lift_s < time_s <= move.land_s:
            centres[move.block] = recording.hands[move.hand][index] or move.origin
    for name, centre in centres.items():
        rgb = NAMED_COLOURS.get(name.partition("-")[0], NAMED_COLOURS["beige"])
        if centre:
            corners = np.add(centre, np.array([[-0.5], [0.5]]) * recording.block_width)
            colour = [255 * part for part in rgb[::-1]]
            cv2.rectangle(image, *corners.round().astype(int).tolist(), colour, -1)
    return Frame(time_s, image)


def _with_skeletons(source: Path) -> Iterator[Frame]:
    """The frames as the tracker saw them: steadied, so that stored places lie where they should."""
    from demo_capture.hand_finder import HandFinder  # Slow to import, and logs do not need it.

    with VideoReader(source) as reader, HandFinder() as finder:
        steadier = None
        for frame in reader.frames(30):
            steadier = steadier or Steadier(frame.image)
            image = steadier.steady(frame.image).copy()
            for hand in finder.find(frame.image):
                moved = transformed(hand.landmarks, steadier.to_first)
                drawing.draw_hand(image, replace(hand, landmarks=moved))
            yield replace(frame, image=image)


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
            resting = places_at(shown.objects, shown.moves, time_s)
            drawing.draw_objects(image, resting.values(), frame.scale)
            lately = slice(*np.searchsorted(times_s, (time_s - _TRAIL_S, time_s + 1e-3)))
            for hand, points in paths.items():
                _draw_trail(image, shown, hand, points[lately] / frame.scale, time_s)
            image = drawing.with_panel(image, [f"{time_s:5.1f} s   {_caption(shown, time_s)}"])
            bars = drawing.timeline(shown.segments, times_s[-1], time_s, image.shape[1])
            writer.write(np.vstack([image, bars]), time_s)
            progress("Drawing the video", min(time_s / max(times_s[-1], 1e-3), 1))


def _draw_trail(
    image: Image, shown: Demonstration, hand: str, trail: Floats, time_s: float
) -> None:
    begun = [s for s in shown.segments if s.hand == hand and s.start_s <= time_s]
    if begun and len(trail) and not np.isnan(trail[-1, 0]):
        colour = drawing.ACTIVITY_COLOURS[begun[-1].activity]
        points = trail[~np.isnan(trail[:, 0])].round().astype(np.int32)
        cv2.polylines(image, [points], False, colour, 2, cv2.LINE_AA)
        cv2.circle(image, points[-1].tolist(), 5, colour, -1, cv2.LINE_AA)
        drawing.write(image, f"{hand}: {begun[-1].activity}", points[-1] + (24, -60), colour)


def _caption(shown: Demonstration, time_s: float) -> str:
    begun = [(n, move) for n, move in enumerate(shown.moves, start=1) if move.grasp_s <= time_s]
    if not begun:
        return ""
    number, move = begun[-1]
    return f"move {number}: {move.block} from {move.source} onto {move.onto}"


def _flattened(recording: Recording, shown: Demonstration) -> tuple[Recording, Demonstration]:
    """The same, with places in pixels of a sketch."""
    slant = np.array([(1, 0), (0, -0.45), (0, -0.9)])
    paths = {hand: recording.path(hand) * recording.block_width @ slant for hand in recording.hands}
    blocks = np.reshape([item.position for item in shown.objects if item.position], (-1, 3))
    everything = np.vstack([*paths.values(), blocks @ slant])
    low, high = np.nanmin(everything, axis=0), np.nanmax(everything, axis=0)
    zoom = float(np.min(_SKETCH_SIZE / (high - low + 3 * recording.block_width)))
    offset, width = (
        np.divide(_SKETCH_SIZE, 2) - zoom * (low + high) / 2,
        zoom * recording.block_width,
    )

    def placed(point: tuple[float, ...]) -> tuple[tuple[float, ...], Box | None]:
        if not point:
            return (), None
        x, y = (point @ slant * zoom + offset).tolist()
        return (x, y), (x - width / 2, y - width / 2, x + width / 2, y + width / 2)

    objects = [
        replace(o, position=placed(o.position)[0], box=placed(o.position)[1]) for o in shown.objects
    ]
    moves = [
        replace(
            m,
            origin=placed(m.origin)[0],
            destination=placed(m.destination)[0],
            box=placed(m.destination)[1],
        )
        for m in shown.moves
    ]
    hands = {hand: as_points(path * zoom + offset, decimals=1) for hand, path in paths.items()}
    flat = replace(recording, hands=hands, block_width=width)
    return flat, replace(shown, objects=tuple(objects), moves=tuple(moves))

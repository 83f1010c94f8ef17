"""Film a run. Each step has a caption, and the picture stops to tell each failure."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from demo2plan.results.runs import Run
from demo2plan.views.film.lettering import caption, stamp
from demo2plan.views.film.settings import READING_S
from demo2plan.views.film.stage import Stage
from demo_capture.video.writing import finished_video
from world_model.animation import Animation
from world_model.progress import Progress

_ENDING_S = 1.5
_RED = (40, 40, 230)
_BORDER = 0.015
"""Of the picture's height."""


def film(
    path: Path,
    record: Run,
    animation: Animation,
    size_px: tuple[int, int],
    progress: Progress,
) -> None:
    stage, shown = Stage(animation, size_px), 0
    border_px = round(_BORDER * size_px[1])
    with finished_video(path) as writer:
        for frame, text, is_failure, repeats in _shots(record, animation):
            progress("Filming", frame / animation.frames)
            picture, plate = stage.picture(frame), caption(text, size_px, is_alert=is_failure)
            # At the top, since a player's controls cover the bottom.
            stamp(picture, plate, np.divide(plate.shape[1::-1], 2) + 2 * border_px)
            if is_failure:
                cv2.rectangle(picture, (0, 0), size_px, _RED, 2 * border_px)
            for _ in range(repeats):
                writer.write(picture, shown / animation.frames_per_s)
                shown += 1
    progress("Filming", 1.0)


def _shots(record: Run, animation: Animation) -> Iterator[tuple[int, str, bool, int]]:
    """Each frame with its caption, whether that tells a failure, and how often it is shown."""
    rate, last = animation.frames_per_s, animation.frames - 1
    drawn = 0

    def until(time_s: float, text: str) -> Iterator[tuple[int, str, bool, int]]:
        nonlocal drawn
        start, drawn = drawn, max(drawn, min(round(time_s * rate), last))
        return ((frame, text, False, 1) for frame in range(start, drawn))

    for count, step in enumerate((None, *record.steps)):
        if step:
            yield from until(step.start_s, "Looking again")
            yield from until(step.end_s, f"Step {step.number}: {step.english}")
        for failure in (f for f in record.failures if f.found_after == count):
            yield drawn, failure.text, True, READING_S * rate
    yield from until(record.duration_s or 0, "Looking again")
    ending = record.stopped or f"I have reached the goal.{record.caveat}"
    yield last, ending, False, round(_ENDING_S * rate)

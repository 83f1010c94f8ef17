"""Film the robot's run, with the step under way as a caption."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np

from demo_capture.drawing import with_panel
from demo_capture.images import Image
from demo_capture.video import finished_video
from executor.viewing import Camera


@contextmanager
def filming(path: Path) -> Iterator[Camera]:
    numbers = count()
    with finished_video(path) as writer:

        def on_frame(rgb: Image, caption: str) -> None:
            picture = with_panel(np.ascontiguousarray(rgb[..., ::-1]), [caption])
            writer.write(picture, next(numbers) / camera.fps)

        camera = Camera(on_frame)
        yield camera

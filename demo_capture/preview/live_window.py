"""The window in which a demonstrator sees what is being understood."""

import subprocess
import sys
from enum import Enum, auto
from typing import Self

import cv2
import numpy as np

from demo_capture.images import Image
from demo_capture.preview import drawing
from demo_capture.preview.live_reading import LiveReading
from demo_capture.video.io import Frame
from world_model.errors import Remedy, SetupError

_TITLE = "demo2plan record"
_MOVES_LISTED = 5
_RED = (90, 90, 255)


class Key(Enum):
    START_OR_STOP = auto()
    REDO = auto()
    QUIT = auto()


_KEYS = {
    " ": Key.START_OR_STOP,
    "\r": Key.START_OR_STOP,
    "r": Key.REDO,
    "q": Key.QUIT,
    "\x1b": Key.QUIT,
}


def check_screen() -> None:
    """With no screen, OpenCV ends the whole process, so a child process tries first."""
    trial = [sys.executable, "-c", "import cv2; cv2.namedWindow('trial')"]
    if sys.platform == "linux" and subprocess.run(trial, capture_output=True).returncode:
        raise SetupError(
            "The live window cannot open, since there is no screen. Record without it.",
            Remedy.RECORD_WITHOUT_A_WINDOW,
        )


class LiveWindow:
    def __init__(self) -> None:
        check_screen()
        cv2.namedWindow(_TITLE, cv2.WINDOW_AUTOSIZE | cv2.WINDOW_GUI_NORMAL)
        self._was_visible = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        cv2.destroyAllWindows()
        cv2.waitKey(1)

    def show(self, frame: Frame, reading: LiveReading, recording: bool) -> Key | None:
        """Returns the key pressed meanwhile. Closing the window is quitting."""
        cv2.imshow(_TITLE, live_picture(frame, reading, recording))
        code = cv2.waitKey(25)
        # On macOS it has no button to close it, and is not visible while it is minimised.
        visible = (
            sys.platform == "darwin" or cv2.getWindowProperty(_TITLE, cv2.WND_PROP_VISIBLE) >= 1
        )
        if self._was_visible and not visible:
            return Key.QUIT
        self._was_visible = visible
        return None if code < 0 else _KEYS.get(chr(code & 0xFF).lower())


def live_picture(frame: Frame, reading: LiveReading, recording: bool) -> Image:
    image = frame.image.copy()
    drawing.draw_objects(image, reading.objects, scale=1)
    for hand, activity in reading.hands:
        colour = drawing.activity_colour(activity)
        drawing.draw_hand(image, hand)
        drawing.write(image, activity, hand.landmarks[0] + (10, -10), colour)
    moves = [f"{n}. {m.block} onto {m.onto}" for n, m in enumerate(reading.moves, start=1)]
    for row, text in enumerate(moves[-_MOVES_LISTED:]):
        drawing.write(image, text, (6, 6 + row * drawing.LINE_PX))
    # A portrait picture is too narrow for the words below it.
    margin = max(0, 480 - image.shape[1]) // 2
    image = np.pad(image, ((0, 0), (margin, margin), (0, 0)))
    if recording:
        status = f"RECORDING  {frame.time_s:.0f} s   moves so far: {len(moves)}"
        keys = "[Space] stop and learn    [R] redo    [Q] quit, keeping the video"
    else:
        status = "Ready. Check that each block has a box, then start."
        keys = "[Space] start    [R] redo    [Q] quit"
    colours = (_RED if recording else drawing.WHITE, drawing.ALERT)
    return drawing.with_panel(image, [status, next(iter(reading.warnings), ""), keys], colours)

"""On Windows, MediaPipe opens no file whose path is not ASCII, as under a user called José."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from mediapipe.python import solution_base

from world_model.errors import SetupError

_MODULES = ("hand_landmark", "palm_detection")
_SHARED_FOLDERS = ("PUBLIC", "PROGRAMDATA")
"""Environment variables. The temporary folder lies under the user's name too."""


def move_to_an_ascii_path() -> None:
    """MediaPipe looks for its models two folders above this module's file, and has no setting."""
    module = Path(solution_base.__file__)
    if str(module).isascii():
        return
    package = _ascii_folder() / "mediapipe"
    for name in _MODULES:
        shutil.copytree(module.parents[1] / "modules" / name, package / "modules" / name)
    solution_base.__file__ = str(package / "python" / module.name)


def _ascii_folder() -> Path:
    parents = (tempfile.gettempdir(), *(os.environ.get(name) for name in _SHARED_FOLDERS))
    for parent in (parent for parent in parents if parent and parent.isascii()):
        with suppress(OSError):
            folder = tempfile.mkdtemp(prefix="demo2plan-", dir=parent)
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            return Path(folder)
    raise SetupError(
        "MediaPipe cannot open its models, since their path has letters that are not ASCII. "
        r"Install demo2plan in a folder such as C:\demo2plan."
    )

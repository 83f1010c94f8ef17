"""What can be said of a film without loading what draws it."""

import re
from pathlib import Path

from demo2plan.files import check_writable
from world_model.errors import InputError

READING_S = 4
"""How long the picture stops at a failure."""
DEFAULT_SIZE_PX = (960, 540)
_SIDES_PX = (160, 3840)


def video_size_px(size: str | tuple[int, int]) -> tuple[int, int]:
    """From "1280x720", "720p" or a pair. H.264 needs even sides."""
    text = size if isinstance(size, str) else "x".join(map(str, size))
    found = re.fullmatch(r"\s*(?:(\d{1,5})\s*[x\u00d7,]\s*(\d{1,5})|(\d{1,5})p)\s*", text.lower())
    sides = (0, 0)
    if found:
        sides = (
            (int(found[3]) * 16 // 9, int(found[3])) if found[3] else (int(found[1]), int(found[2]))
        )
    if not all(_SIDES_PX[0] <= side <= _SIDES_PX[1] for side in sides):
        raise InputError(
            f"Cannot use the video size {text[:40]!r}. Write it as 1280x720 or 720p, with each "
            f"side from {_SIDES_PX[0]} to {_SIDES_PX[1]} pixels."
        )
    return sides[0] // 2 * 2, sides[1] // 2 * 2


def check_video_path(path: Path) -> None:
    """Before the run, so that a slip of the pen does not cost one."""
    if path.suffix.lower() not in (".mp4", ".m4v", ".mov") or path.is_dir():
        raise InputError(f"Cannot write {path}: the video is an MP4, so end its name in .mp4.")
    check_writable(path, "run.mp4")

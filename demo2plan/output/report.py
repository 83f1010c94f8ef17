"""One self-contained HTML file of a workspace, from the studio's templates."""

import base64
from pathlib import Path

from demo2plan.output.pages.contents import Contents
from demo2plan.output.pages.rendering import render
from demo2plan.output.pages.stills import still_jpeg
from demo2plan.workspace.files import check_writable, write_whole
from demo2plan.workspace.store import Workspace
from world_model.errors import InputError
from world_model.progress import Progress, no_progress

MAX_VIDEO_BYTES = 15 * 10**6
"""So that the file can be sent by email."""
_STILL_WIDTH_PX = 400


def write_report(
    workspace: Workspace, path: Path | None = None, progress: Progress = no_progress
) -> Path:
    if path:
        check_writable(path, "report.html")
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"Cannot write {path}: the report is a page, so end its name in .html."
            )
    path = (path or workspace.root / "report.html").resolve()
    write_whole(path, report_html(workspace, progress).encode())
    return path


def report_html(workspace: Workspace, progress: Progress = no_progress) -> str:
    contents, stills = Contents(workspace), dict[tuple[str, float], str]()
    total = 2 * (len(contents.demos) + len(contents.cards))

    def still(demo: str, time_s: float) -> str:
        if (demo, time_s) not in stills:
            jpeg = still_jpeg(workspace, demo, time_s, _STILL_WIDTH_PX)
            stills[demo, time_s] = _inline("image/jpeg", jpeg)
            progress("Writing the report", min(len(stills) / total, 1))
        return stills[demo, time_s]

    def video(name: str) -> str | None:
        path = workspace.file(name)
        is_small = path and path.stat().st_size <= MAX_VIDEO_BYTES
        return _inline("video/mp4", path.read_bytes()) if path and is_small else None

    return render("report.html", contents=contents, still=still, video=video, is_live=False)


def _inline(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"

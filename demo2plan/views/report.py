"""One self-contained HTML file of a workspace, from the studio's templates."""

import base64
import hashlib
from datetime import date
from pathlib import Path

from markupsafe import Markup

from demo2plan.files import check_writable, write_whole
from demo2plan.views.pages.contents import Contents
from demo2plan.views.pages.rendering import asset, render
from demo2plan.views.pages.run_view import three_js
from demo2plan.views.pages.thumbnails import Crop
from world_model.errors import InputError
from world_model.progress import Progress, no_progress

MAX_VIDEO_BYTES = 15 * 10**6
"""So that the file can be sent by email."""
_STILL_WIDTH_PX = 400
_STYLES = ("base.css", "pictures.css", "results.css")


def write_report(contents: Contents, path: Path, progress: Progress = no_progress) -> Path:
    check_writable(path, "report.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {path}: the report is a page, so end its name in .html.")
    write_whole(path, report_html(contents, progress).encode())
    return path.resolve()


def report_html(contents: Contents, progress: Progress = no_progress) -> str:
    stills = dict[tuple[str, float], str]()
    total, thumbnails = 2 * (len(contents.demos) + len(contents.cards)), dict[Crop, str]()
    numbers = dict[Crop, int]()

    def still(demo: str, time_s: float) -> str:
        if (demo, time_s) not in stills:
            jpeg = contents.media.still(demo, time_s, _STILL_WIDTH_PX)
            stills[demo, time_s] = _inline("image/jpeg", jpeg)
            progress("Writing the report", min(len(stills) / total, 1))
        return stills[demo, time_s]

    def thumbnail(crop: Crop) -> str:
        """As a CSS value. Each picture is held once, however many slides show it."""
        if crop not in thumbnails:
            numbers[crop] = len(numbers)
            thumbnails[crop] = _inline("image/jpeg", contents.media.thumbnail(crop))
        return f"var(--thumbnail-{numbers[crop]})"

    def video(name: str) -> str | None:
        path = contents.file(name)
        is_small = path and path.stat().st_size <= MAX_VIDEO_BYTES
        return _inline("video/mp4", path.read_bytes()) if path and is_small else None

    scripts = [three_js(), asset("playbar.js"), asset("viewer.js")] if contents.poses_path else []
    return render(
        "report.html",
        contents=contents,
        is_live=False,
        still=still,
        video=video,
        thumbnail=thumbnail,
        thumbnails=thumbnails,
        brief=lambda text: text.replace(str(contents.root), contents.root.name),
        today=date.today(),
        style=Markup("\n".join(map(asset, _STYLES))),
        scripts={_hash_source(script): Markup(script) for script in scripts},
    )


def _inline(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _hash_source(script: str) -> str:
    """For the page's content security policy, under which no other script runs."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"

"""Write a demonstration as a video, with what was seen drawn on it."""

from pathlib import Path

from demo2plan.workspace.mends.history import StoredDemo
from demo2plan.workspace.sources import is_track_log
from demo2plan.workspace.store import Workspace
from demo_capture.preview import overlay
from world_model.errors import InputError
from world_model.progress import Progress


def write_overlay(workspace: Workspace, demo: StoredDemo, video: Path, progress: Progress) -> None:
    source = workspace.folder(demo.name) / demo.source
    if video.resolve().is_relative_to(source.parent.parent):
        raise InputError(f"{video} is among the stored demonstrations. Write it elsewhere.")
    recording = workspace.recording(demo)
    if is_track_log(source):
        overlay.annotate_log(recording, demo.demonstration, video, progress)
    else:
        overlay.annotate_video(source, recording, demo.demonstration, video, progress)

"""One moment of a demonstration, as a picture."""

import cv2
import numpy as np

from demo2plan.workspace.sources import is_track_log
from demo2plan.workspace.store import Workspace
from demo_capture.images import Image
from demo_capture.preview.overlay import sketch_at
from demo_capture.video.exposure import well_lit
from demo_capture.video.io import Frame, VideoReader
from world_model.errors import InputError


def still_frame(workspace: Workspace, name: str, time_s: float) -> Frame:
    demo = workspace.demo(name)
    if is_track_log(workspace.folder(name) / demo.source):
        return sketch_at(workspace.recording(demo), demo.demonstration, time_s)
    if (source := workspace.file(f"demos/{name}/{demo.source}")) is None:
        raise InputError(f"The video of {name} is missing from {workspace.folder(name)}.")
    with VideoReader(source) as reader:
        return reader.frame_at(time_s) if time_s > 0 else next(well_lit(reader.frames()))


def still_jpeg(workspace: Workspace, name: str, time_s: float, width_px: int = 640) -> bytes:
    """Grey if the source cannot be read, which is no reason to withhold a page."""
    try:
        image = still_frame(workspace, name, time_s).image
    except InputError:
        image = np.full((3 * width_px // 4, width_px, 3), 200, np.uint8)
    return as_jpeg(image, width_px)


def as_jpeg(image: Image, width_px: int = 640) -> bytes:
    shrink = min(width_px / image.shape[1], 1)
    image = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()

"""How pages show an object: by its own picture from a video or a photo, or else by a colour."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from demo2plan.views.pages.stills import as_jpeg, still_frame
from demo2plan.workspace.sources import is_track_log
from demo2plan.workspace.store import Workspace
from demo_capture.photo import open_photo
from demo_capture.video.io import Frame
from world_model.colours import Rgb, colour_in, paints
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.ontology import Entity, Kind
from world_model.tracks import Box

PHOTOS = "photos"
"""The workspace's folder of photos. Beside `a.jpg` is `a.jpg.json`, the scene that it shows."""
_SIDE_PX = 128
_SURFACE_COLOUR = (0.35, 0.4, 0.45)


@dataclass(frozen=True)
class Crop:
    source: str
    """`demos/NAME` or `photos/FILE`."""
    box: Box


def demo_crops(shown: Demonstration) -> dict[str, Crop]:
    return {o.name: Crop(f"demos/{shown.name}", o.box) for o in shown.objects if o.box}


def photo_crops(workspace: Workspace, photo: str) -> dict[str, Crop]:
    """None, if its scene file is missing or damaged."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        entries = json.loads((workspace.root / PHOTOS / f"{photo}.json").read_bytes())["objects"]
        return {e["name"]: Crop(f"{PHOTOS}/{photo}", tuple(e["box"])) for e in entries}
    return {}


def latest_crops(workspace: Workspace, demos: Mapping[str, Demonstration]) -> dict[str, Crop]:
    """Each name as the newest video or photo that has it shows it."""

    def dated() -> Iterator[tuple[float, dict[str, Crop]]]:
        for name, shown in demos.items():
            for source in workspace.folder(name).glob("source*"):
                if not is_track_log(source):
                    yield source.stat().st_mtime, demo_crops(shown)
        read = sorted((p.stat().st_mtime, p) for p in (workspace.root / PHOTOS).glob("*.json"))
        for time_s, path in read[-2:]:  # Those of one scene and its goal.
            yield time_s, photo_crops(workspace, path.stem)

    oldest_first = sorted(dated(), key=lambda pair: pair[0])
    return {name: crop for _, crops in oldest_first for name, crop in crops.items()}


def crop_jpeg(workspace: Workspace, crop: Crop) -> bytes:
    """Grey if the source cannot be read, which is no reason to withhold a page."""
    try:
        frame = source_frame(workspace, crop.source)
    except (InputError, OSError):
        frame = Frame(0, np.full((_SIDE_PX, _SIDE_PX, 3), 200, np.uint8))
    left, top, right, bottom = np.clip(np.divide(crop.box, frame.scale), 0, None).astype(int)
    image = frame.image[top : bottom + 1, left : right + 1]
    image = image if image.size else frame.image
    zoom = _SIDE_PX / max(image.shape[:2])
    return as_jpeg(cv2.resize(image, None, None, zoom, zoom, cv2.INTER_CUBIC), _SIDE_PX)


def source_frame(workspace: Workspace, source: str) -> Frame:
    path = workspace.root / source
    return _frame(workspace.root, source, path.stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _frame(root: Path, source: str, _version: int) -> Frame:
    folder, _, name = source.partition("/")
    return open_photo(root / source) if folder == PHOTOS else still_frame(Workspace(root), name, 0)


def colours_of(entities: Mapping[str, Entity]) -> dict[str, Rgb]:
    """As the simulator paints them."""
    movable = [name for name, entity in entities.items() if entity.kind != Kind.SURFACE]
    spare = dict(zip(movable, paints(movable), strict=True))
    return {
        name: colour_in(name) or entity.colour or spare.get(name, _SURFACE_COLOUR)
        for name, entity in entities.items()
    }


def ink_on(colour: Rgb) -> str:
    """Black or white, whichever has more contrast."""
    red, green, blue = (part**2.2 for part in colour)
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#fff"

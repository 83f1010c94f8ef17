"""The labelled real clips, and the altered copies that perception must also read right."""

import json
import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2

from demo_capture.known_object import KnownObject
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter
from world_model.ontology import Kind

VARIANTS = ("plain", "mirrored", "half size", "15 fps", "boxes shifted", "backwards")
SET_ASIDE = tuple(
    f"{owner}/{owner}.github.io" for owner in ("vid2robot", "x-irl", "real2render2real")
)
"""Repositories whose clips no model is fitted to."""
_BOX_SHIFT = 0.15


@dataclass(frozen=True)
class Clip:
    path: Path
    objects: tuple[KnownObject, ...]
    moves: list[tuple[str, ...]]
    """Block, source and destination."""


def clip_labels(data: Path) -> dict[str, Any]:
    files = (data / "clips" / name for name in ("labels.json", "more.json", "further.json"))
    parts = (json.loads(path.read_text(encoding="utf-8"))["clips"] for path in files)
    return {name: label for part in parts for name, label in part.items()}


def labelled_transitions(label: dict[str, Any]) -> list[tuple[str, ...]]:
    """Each move's object and supports, or a drawer and what was done to it, in order."""
    return [
        (move["object"], move["action"])
        if "action" in move
        else (move["object"], *sorted(filter(None, (move["onto"], move.get("also_on")))))
        for move in label["moves"]
    ]


def labelled_clip(source: Path, label: dict[str, Any], variant: str, scratch: Path) -> Clip:
    """The clip at `source` as `variant`, written into `scratch` if it has to be altered."""
    on, moves = dict(label["initial_on"]), list[tuple[str, ...]]()
    for move in label["moves"]:
        moves.append((move["object"], on[move["object"]], move["onto"]))
        on[move["object"]] = move["onto"]
    box, supports = "box_first", label["initial_on"]
    if variant == "backwards":
        box, supports = "box_last", on
        moves = [(block, onto, origin) for block, origin, onto in reversed(moves)]
    rng = random.Random(source.name)
    objects = tuple(
        _moved(KnownObject(n, o[box], Kind(o["kind"]), supports[n]), variant, label["width"], rng)
        for n, o in label["objects"].items()
    )
    if variant in ("plain", "boxes shifted"):
        return Clip(source, objects, moves)
    path = scratch / f"{source.stem} {variant}.mp4"
    _alter(source, path, variant)
    return Clip(path, objects, moves)


def _moved(item: KnownObject, variant: str, width: int, rng: random.Random) -> KnownObject:
    left, top, right, bottom = item.box
    if variant == "mirrored":
        left, right = width - right, width - left
    elif variant == "half size":
        left, top, right, bottom = (edge / 2 for edge in item.box)
    elif variant == "boxes shifted":
        x, y = (rng.choice((-1, 1)) * _BOX_SHIFT * side for side in (right - left, bottom - top))
        left, top, right, bottom = left + x, top + y, right + x, bottom + y
    return replace(item, box=(left, top, right, bottom))


def _alter(source: Path, path: Path, variant: str) -> None:
    with VideoReader(source) as reader, VideoWriter(path, live=True) as writer:
        if variant == "backwards":
            kept = [(time_s, cv2.imencode(".jpg", image)[1]) for time_s, image in reader.pictures()]
            for time_s, jpeg in reversed(kept):
                writer.write(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), kept[-1][0] - time_s)
            return
        written = 0
        for time_s, image in reader.pictures():
            if variant == "mirrored":
                writer.write(cv2.flip(image, 1), time_s)
            elif variant == "half size":
                writer.write(cv2.resize(image, None, None, 0.5, 0.5, cv2.INTER_AREA), time_s)
            elif time_s >= written / 15 - 0.01:
                writer.write(image, time_s)
                written += 1

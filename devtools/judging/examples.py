"""What the tracker finds in a labelled video, with what it should have made of it."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from demo_capture.objects.judge.relations import candidate_supports, pairs_of
from demo_capture.objects.networks.models import Models
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Thing
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.tracker import Tracker
from demo_capture.video.footage import Footage
from demo_capture.video.reading import read_video
from demo_capture.video.stabilisation import transformed
from devtools.rendering import block_box, film
from devtools.scoring import overlap
from devtools.stacking import stacking
from world_model.motion import Floats
from world_model.progress import no_progress
from world_model.tracks import Tracks

RENDERED = "rendered"
_NONE, _ROUGH, _EXACT = 0.3, 0.45, 0.78
"""Overlaps with a true box. Between the first two an outline is left out."""
_NEAR_S = 3.0


@dataclass(frozen=True)
class Examples:
    source: str
    changes: list[tuple[list[float], int]]
    """The evidence for an outline, and whether it is none, rough or exact."""
    relations: list[tuple[Floats, bool]]
    """The features of a pair, and whether the one bears the other."""


def of_a_clip(path: Path, label: dict[str, Any]) -> Examples:
    return _tracked(path, lambda clip, tracker: labelled(clip, tracker, label))


def of_a_seed(seed: int) -> Examples:
    with tempfile.TemporaryDirectory() as scratch:
        film(*stacking(seed), path := Path(scratch, "stacking.mp4"))
        return _tracked(path, lambda clip, tracker: scripted(clip, tracker, seed))


def labelled(clip: Clip, tracker: Tracker, label: dict[str, Any]) -> Examples:
    """Labels have only the first and last boxes, which do not tell of a drawer or a second move."""
    footage, ends = clip.footage, []
    moved = [move["object"] for move in label["moves"] if "action" not in move]
    for own in (label["objects"][name] for name in moved):
        for key, is_arrival in (("box_first", False), ("box_last", True)):
            if own.get(key):
                corners = np.reshape(own[key], (2, 2)) / footage.scale
                ends.append(
                    (is_arrival, transformed(corners, footage.views[-is_arrival]).ravel(), None)
                )
    is_whole = len(set(moved)) == len(label["moves"])
    changes = list(_graded(clip, tracker, ends)) if is_whole else []
    return Examples(label["repo"], changes, list(_relations(clip, tracker, label)))


def scripted(clip: Clip, tracker: Tracker, seed: int) -> Examples:
    performance, look = stacking(seed)
    ends = [
        (is_arrival, np.array(block_box(look, performance.block_at(move.block, time_s))), time_s)
        for move in performance.moves
        for is_arrival, time_s in ((False, move.grasp_s), (True, move.release_s))
    ]
    return Examples(RENDERED, list(_graded(clip, tracker, ends)), [])


def _tracked(path: Path, examine: Callable[[Clip, Tracker], Examples]) -> Examples:
    found = []

    def read(footage: Footage) -> Tracks:
        clip = Clip(footage, Settings())
        found.append(examine(clip, Tracker(clip, Outliner(Models(threads=1).sam, clip.settings))))
        return Tracks(times_s=(), block_width=1, hands={}, objects=())

    read_video(path, read, None, no_progress)
    return found[0]


def _graded(clip: Clip, tracker: Tracker, ends: list[Any]) -> Iterator[tuple[list[float], int]]:
    for change in tracker.changes:
        time_s = clip.times_s[change.timing.span[0]]
        overlaps = (
            overlap(change.patch.box, box)
            for is_arrival, box, true_s in ends
            if is_arrival == change.is_arrival
            and (true_s is None or abs(time_s - true_s) < _NEAR_S)
        )
        if not _NONE < (best := max(overlaps, default=0)) < _ROUGH:
            yield [*map(float, change.evidence.values())], int(best > _NONE) + int(best > _EXACT)


def _relations(
    clip: Clip, tracker: Tracker, label: dict[str, Any]
) -> Iterator[tuple[Floats, bool]]:
    def name_of(thing: Thing) -> str | None:
        box = clip.footage.box_in_source(thing.patch)
        boxes = {name: o["box_first"] for name, o in label["objects"].items() if o.get("box_first")}
        return next((name for name, own in boxes.items() if overlap(box, own) > 0.5), None)

    last = {m["object"]: (m["onto"], m.get("also_on")) for m in label["moves"] if "onto" in m}
    for thing, stay, bearer, lower in candidate_supports(tracker.things, clip.settings):
        upper, under = name_of(thing), name_of(bearer)
        if upper and under and upper != under and stay in (thing.stays[0], thing.stays[-1]):
            is_first = stay is thing.stays[0]
            supports = [label["initial_on"].get(upper)] if is_first else last.get(upper, ())
            for pair in pairs_of(thing, stay, bearer, lower, clip.lab, clip.settings):
                yield pair.features(), under in supports

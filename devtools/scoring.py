"""Compare what was read from a demonstration with the truth."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from devtools.performance import Performance
from world_model.demonstration import Demonstration
from world_model.ontology import Activity
from world_model.recording import History
from world_model.scene import Move
from world_model.tracks import Box, SceneObject


def as_triples(
    moves: Iterable[Move], names: Mapping[str, str] | None = None
) -> list[tuple[str, ...]]:
    renamed = names or {}
    return [tuple(renamed.get(n, n) for n in (m.block, m.source, m.onto)) for m in moves]


def transitions_seen(history: History, names: Mapping[str, str]) -> list[tuple[str, ...]]:
    """In the form of `labelled_transitions`."""
    timed: list[tuple[float, tuple[str, ...]]] = [
        (move.land_s, (names[move.block], *sorted(move.place.renamed(names).supports)))
        for move in history.moves
    ]
    timed += [(e.time_s, (names[e.block], "open" if e.value else "close")) for e in history.events]
    return [action for _, action in sorted(timed)]


def match_by_box(found: Sequence[SceneObject], true_boxes: Mapping[str, Box]) -> dict[str, str]:
    """The true name of each object found; `?name` for one that matches none."""
    names = {}
    for item in found:
        overlaps = {name: overlap(item.box or box, box) for name, box in true_boxes.items()}
        best = max(overlaps, key=overlaps.__getitem__)
        names[item.name] = best if overlaps[best] > 0.3 else f"?{item.name}"
    return names


def frames_right(
    demonstration: Demonstration, performance: Performance, fps: float
) -> tuple[int, int]:
    """Frames with the right activity, and all frames. A hand that moves nothing is not counted."""
    working = {segment.hand for segment in performance.segments}
    times_s = np.arange(0, performance.duration_s, 1 / fps).tolist()
    right = sum(
        _activity_at(demonstration, hand, time_s) == performance.activity_at(hand, time_s)
        for hand in working
        for time_s in times_s
    )
    return right, len(working) * len(times_s)


def _activity_at(demonstration: Demonstration, hand: str, time_s: float) -> str:
    begun = [s for s in demonstration.segments if s.hand == hand and s.start_s <= time_s]
    return begun[-1].activity if begun else Activity.IDLE_MOTION


def overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    sides = np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])
    shared = np.prod(np.maximum(sides, 0))
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))
    return float(shared / (areas - shared))

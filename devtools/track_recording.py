"""A performance as a tracker would record it, without the cost of rendering."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from devtools.performance import Performance
from devtools.render_settings import RenderSettings
from devtools.scripts import BLOCK_M
from world_model.motion import Floats
from world_model.ontology import TABLE, Kind
from world_model.poses import Point
from world_model.recording import Recording, rests_of
from world_model.tracks import SceneObject, as_points

_NOISE_M = 0.002


def ideal_recording(
    performance: Performance, fps: float, look: RenderSettings | None = None
) -> Recording:
    """Noisy hands and exact events; in three dimensions, or in the picture of `look`."""
    rng = np.random.default_rng(performance.script.seed)
    times_s = np.arange(0, performance.duration_s, 1 / fps).round(4).tolist()

    def seen(points_m: Floats) -> Floats:
        return points_m if look is None else look.project(points_m)

    def place(point_m: Point | Floats) -> Point:
        return tuple(seen(np.array(point_m)).tolist())

    hands = {}
    for hand in performance.hands:
        path = np.array([performance.hand_at(hand, time_s) for time_s in times_s])
        hands[hand] = as_points(seen(path + rng.normal(0, _NOISE_M, path.shape)), decimals=4)
    width = float(np.linalg.norm(np.subtract(place((0, 0, 0)), place((BLOCK_M, 0, 0)))))
    script, centres = performance.script, performance.first_centres
    blocks = [SceneObject(n, Kind.BLOCK, script.on[n], place(centres[n])) for n in centres]
    trays = [
        SceneObject(n, Kind.SURFACE, TABLE, place((*script.spots[n], 0))) for n in script.surfaces
    ]
    moves = [
        replace(m, origin=place(m.origin), destination=place(m.destination))
        for m in performance.moves
    ]
    return Recording(
        times_s=tuple(times_s),
        # In a picture, a cube's outline is larger than one face.
        block_width=width if look is None else 1.2 * width,
        hands=hands,
        objects=(*blocks, *trays),
        rests=rests_of((*blocks, *trays), moves, times_s[-1]),
        moves=tuple(moves),
    )


def write_track_log(
    performance: Performance, path: Path, fps: float = 30, noise_m: float = _NOISE_M
) -> None:
    rng = np.random.default_rng(performance.script.seed)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "name", "kind", "x", "y", "z", "closed"])
        for time_s in np.arange(0, performance.duration_s, 1 / fps).tolist():
            rows = [
                (hand, "hand", performance.hand_at(hand, time_s), performance.closure(hand, time_s))
                for hand in performance.hands
            ]
            blocks = performance.first_centres
            for name, kind, point, closed in (
                *rows,
                *((block, "block", performance.block_at(block, time_s), None) for block in blocks),
            ):
                noisy = (point + rng.normal(0, noise_m, 3)).round(4).tolist()
                closure = "" if closed is None else f"{closed:.2f}"
                writer.writerow([f"{time_s:.3f}", name, kind, *noisy, closure])

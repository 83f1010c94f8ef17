"""A run as its viewer plays it: the bodies with their poses, and the steps with their times."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from trimesh import resources
from trimesh.convex import convex_hull

from demo2plan.results.runs import Run, RunStep
from demo2plan.views.film.viewpoint import extent_m, yaw_rad
from explainer.failures import FailureReport
from world_model.animation import Animation, Solid
from world_model.colours import css_colour

_LIBRARY_END = "THREE.TrackballControls=TrackballControls;})();"


@dataclass(frozen=True)
class Failed:
    report: FailureReport
    time_s: float
    is_replanned: bool


def steps_and_failures(record: Run) -> Iterator[RunStep | Failed]:
    """In the order in which they came."""
    for step in (None, *record.steps):
        yield from filter(None, [step])
        for number, report in enumerate(record.failures):
            if report.found_after == (step.number if step else 0):
                yield Failed(report, step.end_s if step else 0, number < record.replans)


def poses(animation: Animation) -> dict[str, object]:
    bodies = [
        {
            "name": body.name,
            "part": body.part,
            "solids": list(map(_mesh, body.solids)),
            "keyframes": body.keyframes,
            "labels": [(n, body.label_at(n)) for n in sorted({0, *dict(body.states)})],
        }
        for body in animation.bodies
    ]
    return {
        "framesPerS": animation.frames_per_s,
        "frames": animation.frames,
        "yawRad": yaw_rad(extent_m(animation)),
        "bodies": bodies,
    }


def _mesh(solid: Solid) -> dict[str, object]:
    hull = convex_hull(np.array(solid.vertices_m))
    return {
        "vertices": hull.vertices.round(4).ravel().tolist(),
        "faces": hull.faces.ravel().tolist(),
        "colour": css_colour(solid.colour),
        "isRound": solid.is_round,
    }


@cache
def three_js() -> str:
    """three.js and its camera controls, with their licence, from the viewer that trimesh ships."""
    with zipfile.ZipFile(io.BytesIO(resources.get_bytes("templates/viewer.zip"))) as archive:
        page = archive.read("viewer.html.template").decode()
    start = page.index("<script>") + len("<script>")
    return page[start : page.index(_LIBRARY_END) + len(_LIBRARY_END)]

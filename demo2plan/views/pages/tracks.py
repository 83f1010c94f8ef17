"""What was seen in a demonstration, as the browser draws it over the video."""

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict

import numpy as np

from demo2plan.views.pages.thumbnails import colours_of, source_frame
from demo2plan.workspace.mends.history import StoredDemo
from demo2plan.workspace.sources import is_track_log
from demo2plan.workspace.store import Workspace
from demo_capture.preview.sketches import SIZE_PX, LogRenderer, flattened
from world_model.colours import css_colour
from world_model.recording import places_at
from world_model.tracks import SceneObject

_MOST_SKETCHES = 1500
_JUST_AFTER_S = 1e-3


def tracks_of(workspace: Workspace, demo: StoredDemo) -> dict[str, object]:
    """In pixels of the first frame. A track log has no pictures, so its scene is sketched."""
    recording, shown = workspace.recording(demo), demo.demonstration
    if is_track_log(workspace.folder(demo.name) / demo.source):
        recording, shown = flattened(recording, shown)
        renderer, times_s, size = LogRenderer(recording, shown), recording.times_s, list(SIZE_PX)
        moments_s = times_s[:: math.ceil(len(times_s) / _MOST_SKETCHES)]
        layouts = _layouts(
            moments_s, lambda t: renderer.objects_at(int(np.searchsorted(times_s, t)))
        )
    else:
        frame = source_frame(workspace, f"demos/{demo.name}")
        size = [round(side * frame.scale) for side in frame.image.shape[1::-1]]
        changes_s = [time_s for move in shown.moves for time_s in (move.lift_s, move.land_s)]
        changes_s += [fall.time_s for fall in shown.falls]
        layouts = _layouts(
            [0, *sorted(time_s + _JUST_AFTER_S for time_s in changes_s)],
            lambda t: places_at(shown.objects, shown.moves, t, shown.falls).values(),
        )
    colours = colours_of(shown.first_scene.entities)
    return {
        "size": size,
        "times": recording.times_s,
        "hands": recording.hands,
        "views": recording.views,
        "segments": list(map(asdict, shown.segments)),
        "layouts": layouts,
        "changes": list(map(asdict, shown.events)),
        "objects": {
            item.name: {
                "kind": item.kind,
                "type": item.type,
                "noun": item.noun,
                "colour": css_colour(colours[item.name]),
                "words": item.words,
                "moves": any(move.block == item.name for move in shown.moves),
            }
            for item in shown.objects
        },
    }


def _layouts(
    moments_s: Iterable[float], objects_at: Callable[[float], Iterable[SceneObject]]
) -> list[tuple[float, dict[str, list[int]]]]:
    """Each object's box, at each moment at which one changes."""
    layouts: list[tuple[float, dict[str, list[int]]]] = []
    for time_s in moments_s:
        boxes = {o.name: [round(edge) for edge in o.box] for o in objects_at(time_s) if o.box}
        if not layouts or boxes != layouts[-1][1]:
            layouts.append((time_s, boxes))
    return layouts

"""The sizes and places that a video, a photo or a log showed, in the robot's frame."""

import numpy as np

from executor.motion.poses import Vector
from executor.simulation.dimensions import BLOCK_SIZE_M
from executor.simulation.forms import Form, form_of
from world_model.ontology import Entity, Kind
from world_model.scene import Scene

OBLONG_M = np.array([0.036, 0.11, 0.036])
_LIKE_A_CUBE = 1.5
"""A block whose sides are all within this factor of a cube's is one, as guesses differ so much."""
_DEEPER = 1.2
_LEAST_M = 0.03
_MOST_M = {
    Kind.BLOCK: (0.06, 0.15, 0.1),
    Kind.CONTAINER: (0.24, 0.3, 0.07),
    Kind.SURFACE: (0.3, 0.4, 0.0),
}
"""The shorter side, the longer one and the height. Every gripper goes around such a block."""


def sizes_seen_m(scene: Scene, share: float = 1.0) -> dict[str, Vector]:
    """Of the things that only a picture sized. Containers and surfaces get a share of that."""
    scale = _scale(scene)
    return {
        name: _handy_m(e, np.multiply(e.estimate.size_m, scale), share)
        for name, e in scene.entities.items()
        if e.estimate and not e.size_m
    }


def places_seen_m(scene: Scene) -> dict[str, Vector]:
    """Ahead and to the left, from any origin. The robot takes the viewer's seat."""
    places_m, scale = {}, _scale(scene)
    for name, entity in scene.entities.items():
        pictured_m = entity.estimate and entity.estimate.position_m
        if seen_m := scene.poses[name].centre if name in scene.poses else pictured_m:
            places_m[name] = np.array([seen_m[1], -seen_m[0]]) * (scale if pictured_m else 1)
    return places_m


def lies_lengthways(entity: Entity) -> bool:
    """Whether its longer side points away from the viewer."""
    size_m = entity.size_m or (entity.estimate and entity.estimate.size_m)
    return bool(size_m and size_m[1] > _DEEPER * size_m[0])


def _scale(scene: Scene) -> float:
    """A picture's metres may be out by half, so any cubes in it set the unit."""
    sides_m = [
        np.median(e.estimate.size_m)
        for e in scene.entities.values()
        if e.estimate and not e.size_m and e.kind == Kind.BLOCK and form_of(e) == Form.BOX
        if max(e.estimate.size_m) < _LIKE_A_CUBE * min(e.estimate.size_m)
    ]
    return BLOCK_SIZE_M / float(np.median(sides_m or BLOCK_SIZE_M))


def _handy_m(entity: Entity, size_m: Vector, share: float) -> Vector:
    form, most_m = form_of(entity), _MOST_M[entity.kind]
    if entity.kind != Kind.BLOCK:
        size_m, most_m = share * size_m, share * np.array(most_m)
    elif form == Form.OBLONG:  # However it lay, its length is about the outline's diagonal.
        size_m = OBLONG_M * np.hypot(*size_m[:2]) / OBLONG_M[1]
    elif form == Form.BOX and (np.abs(np.log(size_m / BLOCK_SIZE_M)) < np.log(_LIKE_A_CUBE)).all():
        return np.full(3, BLOCK_SIZE_M)
    # Perspective flattens a circle, so only its width tells its size.
    if form not in (Form.BOX, Form.OBLONG) and size_m[0] < _LIKE_A_CUBE * size_m[1]:
        size_m = np.array([*[min(size_m[0], most_m[0])] * 2, size_m[2]])
    return np.clip([*sorted(size_m[:2]), size_m[2]], _LEAST_M, most_m).round(3)

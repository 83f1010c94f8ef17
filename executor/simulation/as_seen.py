"""The table as a picture showed it, brought within what a robot can grip and reach."""

from dataclasses import dataclass

import numpy as np

from executor.motion.poses import Vector
from executor.simulation.dimensions import BLOCK_SIZE_M, WORK_CENTRE_M
from world_model.ontology import Kind
from world_model.scene import Scene

_LIKE_A_CUBE = 1.5
"""A block whose sides are all within this factor of a cube's is one, as guesses differ so much."""
_LEAST_M = 0.03
_MOST_M = {
    Kind.BLOCK: (0.06, 0.15, 0.1),
    Kind.CONTAINER: (0.18, 0.24, 0.06),
    Kind.SURFACE: (0.24, 0.3, 0.0),
}
"""The shorter side, the longer one and the height. Every gripper goes around such a block."""
_SPREAD_M = (0.12, 0.3)
"""How far from the middle of the reach things are wanted at most."""


@dataclass(frozen=True)
class Seen:
    size_m: Vector
    centre_m: Vector


def as_seen(scene: Scene) -> dict[str, Seen]:
    """A picture shows proportions better than metres, so its middling block is a cube's size."""
    estimates = {n: e.estimate for n, e in scene.entities.items() if e.estimate and not e.size_m}
    if not estimates:
        return {}
    sides_m = [np.median(e.size_m) for n, e in estimates.items() if scene.kinds[n] == Kind.BLOCK]
    scale = BLOCK_SIZE_M / np.median(sides_m or BLOCK_SIZE_M)
    # The robot stands where the camera did.
    offsets_m = scale * np.array([e.position_m[::-1] for e in estimates.values()]) * (1, -1)
    offsets_m -= (offsets_m.min(axis=0) + offsets_m.max(axis=0)) / 2
    offsets_m /= np.maximum(offsets_m.max(axis=0) / _SPREAD_M, 1)
    return {
        name: Seen(_handy_m(scale * np.array(e.size_m), scene.kinds[name]), m + WORK_CENTRE_M)
        for (name, e), m in zip(estimates.items(), offsets_m, strict=True)
    }


def _handy_m(size_m: Vector, kind: Kind) -> Vector:
    if kind == Kind.BLOCK and (np.abs(np.log(size_m / BLOCK_SIZE_M)) < np.log(_LIKE_A_CUBE)).all():
        return np.full(3, BLOCK_SIZE_M)
    return np.clip([*sorted(size_m[:2]), size_m[2]], _LEAST_M, _MOST_M[kind]).round(3)

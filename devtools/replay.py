"""What a run's stored poses show, judged from them alone. A frame is an index into the poses."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from world_model.animation import AnimatedBody, Animation, Part

Floats = NDArray[np.float64]
_STILL_M, _CONTACT_M = 0.001, 0.004


class Replay:
    def __init__(self, animation: Animation, containers: Sequence[str]) -> None:
        self._animation, self._containers = animation, containers
        self._bodies = {b.name: b for b in animation.bodies if b.part == Part.OBJECT}
        self._links = [b for b in animation.bodies if b.part == Part.ROBOT and b.name != b.part]
        self.names = sorted(self._bodies)
        self._poses = {b.name: self._frames(b) for b in (*self._bodies.values(), *self._links)}

    def frame(self, time_s: float) -> int:
        return min(round(time_s * self._animation.frames_per_s), self._animation.frames - 1)

    def centres_m(self, name: str) -> Floats:
        return self._poses[name][0]

    @cached_property
    def carried(self) -> dict[str, NDArray[np.bool_]]:
        """Between each frame and the next: it moves, and keeps its place on a link of the robot."""
        found = {}
        for name in self.names:
            relative = (self._seen_from(k.name, self.centres_m(name)) for k in self._links)
            slip_m = np.min([np.linalg.norm(np.diff(r, axis=0), axis=1) for r in relative], axis=0)
            way_m = self._ways_m(name)
            found[name] = (way_m > _STILL_M) & (slip_m < 0.15 * way_m)
        return found

    def carried_m(self, name: str, start: int = 0, end: int | None = None) -> float:
        return float((self._ways_m(name) * self.carried[name])[start:end].sum())

    def fall_m(self, name: str, start: int = 0, end: int | None = None) -> float:
        """The height that it lost by itself. What is set elsewhere gets there in one frame."""
        ways_m = np.pad(self._ways_m(name), 1)
        is_jump = ways_m[1:-1] > 0.02 + 4 * np.maximum(ways_m[:-2], ways_m[2:])
        is_free = (ways_m[1:-1] > _STILL_M) & ~(is_jump | self.carried[name])
        rises_m = np.diff(self.centres_m(name)[:, 2]) * is_free
        heights_m = np.cumsum([0, *rises_m[start:end]])
        return float((np.maximum.accumulate(heights_m) - heights_m).max())

    def gap_m(self, name: str) -> float:
        """The nearest that a corner of the robot came to it."""
        gaps_m = []
        for link in self._links:
            at_m, turns = self._poses[link.name]
            corners_m = np.einsum("fij,vj->vfi", turns, _vertices_m(link)) + at_m
            local_m = self._seen_from(name, corners_m)
            for solid in self._bodies[name].solids:
                low_m, high_m = np.min(solid.vertices_m, 0), np.max(solid.vertices_m, 0)
                gaps_m.append(np.linalg.norm(local_m - local_m.clip(low_m, high_m), axis=2).min())
        return float(min(gaps_m))

    def place(self, name: str, frame: int) -> tuple[str, str] | None:
        """Such as ("in", "pot"). None in the air, on the floor, on a gap, or when it leans."""
        (low_m, _), centre_m = self._bounds_m(name, frame), self.centres_m(name)[frame]
        if np.abs(self._poses[name][1][frame][2]).max() < 0.99:
            return None
        found = [(0.0, "on", "table")] * bool(abs(low_m[2]) < _CONTACT_M)
        for other in (other for other in self.names if other != name):
            least_m, most_m = self._bounds_m(other, frame)
            if not ((least_m < centre_m) & (centre_m < most_m))[:2].all():
                continue
            if abs(low_m[2] - most_m[2]) < _CONTACT_M:
                found.append((most_m[2] + _CONTACT_M, "on", other))
            elif other in self._containers and least_m[2] < low_m[2] < most_m[2]:
                found.append((low_m[2], "in", other))
        return max(found)[1:] if found else None

    def _bounds_m(self, name: str, frame: int) -> tuple[Floats, Floats]:
        at_m, turns = self._poses[name]
        corners_m = _vertices_m(self._bodies[name]) @ turns[frame].T + at_m[frame]
        return corners_m.min(axis=0), corners_m.max(axis=0)

    def _ways_m(self, name: str) -> Floats:
        return np.linalg.norm(np.diff(self.centres_m(name), axis=0), axis=1)

    def _seen_from(self, name: str, points_m: Floats) -> Floats:
        at_m, turns = self._poses[name]
        return np.einsum("fji,...fj->...fi", turns, points_m - at_m)

    def _frames(self, body: AnimatedBody) -> tuple[Floats, Floats]:
        rows = np.array(body.keyframes)
        rows = rows[np.searchsorted(rows[:, 0], np.arange(self._animation.frames), "right") - 1]
        return rows[:, 1:4], Rotation.from_quat(rows[:, 4:]).as_matrix()


def _vertices_m(body: AnimatedBody) -> Floats:
    return np.vstack([solid.vertices_m for solid in body.solids])

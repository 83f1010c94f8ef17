"""ROS gives each frame's pose in its parent's. Here they are all brought into the root's."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from demo_capture.track_log.log import Body, RawLog, Role, Track, check_size, refusal, unread
from world_model.motion import Floats, interpolated

_DEEPEST = 100
_OTHER_CLOCK_S = 1.0


class TransformTree:
    def __init__(self, path: Path) -> None:
        self._path, self._count = path, 0
        self._poses: dict[str, dict[str, array[float]]] = defaultdict(dict)
        """By child and parent."""

    def add(
        self, child: str, parent: str, times_s: tuple[float, float], pose: Sequence[float]
    ) -> None:
        """The times are of its receipt and its stamp; NaN if it is static.

        `pose` is x, y and z, and then a quaternion with w last.
        """
        child, parent = child.strip("/"), parent.strip("/")
        if parent in ("", child):  # Some drivers name the body there, or nothing.
            parent = "world"
        if child != parent and math.isfinite(sum(pose)):
            self._poses[child].setdefault(parent, array("d")).extend((*times_s, *pose))
            self._count += 1
            check_size(self._path, len(self._poses), self._count)

    def log(self) -> RawLog:
        """Of trees that nothing joins, the one with the most frames is read."""
        edges = {
            child: {parent: _timed(np.reshape(rows, (-1, 9))) for parent, rows in own.items()}
            for child, own in self._poses.items()
        }
        usual = {child: max(own, key=lambda p: len(own[p])) for child, own in edges.items()}
        moving = [c for c, own in edges.items() if not np.isnan(own[usual[c]][0, 0])]
        ways = {frame: self._way_up(frame, usual) for frame in edges}
        roots = Counter(ways[frame][-1] for frame in moving)
        root = max(roots, key=roots.__getitem__, default="")
        links = {link for frame in moving for link in ways[frame][1:]}
        bodies = []
        for frame in (frame for frame in moving if ways[frame][-1] == root):
            pieces = []
            for parent, rows in edges[frame].items():
                way, points = ways.get(parent, [parent]), rows[:, 1:4]
                for link in way[:-1]:
                    points = _in_parent(edges[link][usual[link]], rows[:, 0], points)
                pieces += [np.column_stack([rows[:, 0], points])] * (way[-1] == root)
            table = np.concatenate(pieces)
            role = Role.LINK if frame in links else Role.BODY
            bodies.append(Body(frame, Track.of(table[:, 0], table[:, 1:]), role))
        apart = (frame for frame in moving if ways[frame][-1] != root)
        return RawLog(
            bodies,
            "m",
            doubts=(
                *unread("static frames", (frame for frame in edges if frame not in moving)),
                *unread(f"frames that no transform joins to {root[:64]!r}", apart),
            ),
        )

    def _way_up(self, frame: str, parents: dict[str, str]) -> list[str]:
        way = [frame]
        while way[-1] in parents:
            way.append(parents[way[-1]])
            if len(way) > _DEEPEST:
                cause = f"has frames above {frame[:64]!r} that form a circle, or over {_DEEPEST}"
                raise refusal(self._path, f"{cause}. Record one tree of transforms")
        return way


def _timed(rows: Floats) -> Floats:
    """Stamps are steadier than receipts, but a device may leave them out or have its own clock."""
    received_s, stamps_s = rows[:, 0], rows[:, 1]
    if not stamps_s.all() or np.ptp(stamps_s) == 0:
        stamps_s = received_s
    elif abs(lag_s := np.median(received_s - stamps_s)) > _OTHER_CLOCK_S:
        stamps_s = stamps_s + lag_s
    return np.column_stack([stamps_s, rows[:, 2:]])[np.argsort(stamps_s, kind="stable")]


def _in_parent(poses: Floats, times_s: Floats, points: Floats) -> Floats:
    poses = poses[-1:] if np.isnan(poses[:, 0]).any() else poses
    turns = np.where(poses[:, 4:].any(axis=1, keepdims=True), poses[:, 4:], (0, 0, 0, 1))
    # A quaternion and its negative are one rotation, so neighbours must agree before they blend.
    turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    known_s, times_s = np.nan_to_num(poses[:, 0]), np.nan_to_num(times_s)
    turned = Rotation.from_quat(interpolated(times_s, known_s, turns)).apply(np.array(points))
    return turned + interpolated(times_s, known_s, poses[:, 1:4])

"""Join the markers that are on one body into one track."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np

from demo_capture.track_log.log import Body, Role, Track, some
from demo_capture.track_log.naming import names_a_hand
from world_model.doubts import Concern, Doubt

_RIGID_M = 0.008
_WIDEST_M, _WIDEST_UNMOVED_M = 0.6, 0.12
_MOVED_M = 0.05
_NUMBERED = re.compile(r"(.*?)[\s_-]*(?:marker|m)?[\s_-]*\d+", re.IGNORECASE)


def joined(bodies: Sequence[Body]) -> tuple[list[Body], list[Doubt]]:
    """`box:top` and `box:side` are one body if they keep their distance. So are `box1` to `box3`.

    Names alone do not tell, since `cube1` to `cube3` may as well be three cubes.
    """
    doubts = []
    for owner_of, fewest in (_subject, 2), (_stem, 3):
        groups: dict[str, list[Body]] = defaultdict(list)
        for body in bodies:
            groups[owner_of(body.name) if body.role == Role.MARKER else ""].append(body)
        bodies = groups.pop("", [])
        for name, markers in groups.items():
            if len(markers) >= fewest and (track := _middle(name, markers, owner_of is _subject)):
                bodies.append(Body(name, track))
                details = some(marker.name for marker in markers), name[:64]
                doubts.append(Doubt(Concern.MARKERS_JOINED, details=details))
            else:
                bodies += markers
    return list(bodies), doubts


def _subject(name: str) -> str:
    return name.rpartition(":")[0]


def _stem(name: str) -> str:
    return found[1] if (found := _NUMBERED.fullmatch(name)) else ""


def _middle(name: str, markers: Sequence[Body], is_subject: bool) -> Track | None:
    """In the frames that show every marker that is mostly seen, so that it never shifts."""
    found = [marker.track.without_zeros() for marker in markers]
    most = max(len(track.times_s) for track in found)
    tracks = [track for track in found if len(track.times_s) >= most / 2]
    times_s = reduce(np.intersect1d, (track.times_s for track in tracks))
    if len(tracks) < 2 or not len(times_s):
        return None
    points = np.array([track.points[np.searchsorted(track.times_s, times_s)] for track in tracks])
    middle = points.mean(axis=0)
    low, high = np.percentile(np.linalg.norm(points - middle, axis=2), (5, 95), axis=1)
    has_moved = np.ptp(np.percentile(middle, (2, 98), axis=0), axis=0).max() > _MOVED_M
    widest_m = _WIDEST_M if has_moved or is_subject else _WIDEST_UNMOVED_M
    is_rigid = (high - low).max() < _RIGID_M or (is_subject and names_a_hand(name))
    return Track(times_s, middle) if is_rigid and 2 * high.max() < widest_m else None

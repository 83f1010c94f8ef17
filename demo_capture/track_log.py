"""Read a track log from VR or motion capture: `time,name,kind,x,y,z`, in seconds and metres."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from demo_capture.objects_file import MAX_OBJECTS
from world_model.errors import InputError
from world_model.motion import LONGEST_BRIDGE_S, Floats
from world_model.names import object_name
from world_model.ontology import Kind
from world_model.recording import MAX_DURATION_S
from world_model.tables import Row, read_table

MAX_HANDS = 8
_FRAMES_PER_S = 30
_COLUMNS = ("time", "name", "kind", "x", "y", "z")
_UNTRACKED = ("", "nan", "na", "n/a", "null")


@dataclass(frozen=True)
class TrackLog:
    """Every track at the same even times, from zero. NaN where a device lost it."""

    times_s: Floats
    hands: dict[str, Floats]
    blocks: dict[str, Floats]


def read_track_log(path: Path) -> TrackLog:
    samples: dict[tuple[Kind, str], list[list[float]]] = defaultdict(list)
    for row in read_table(path, _COLUMNS):
        if all(row.cells.get(axis, "").lower() in _UNTRACKED for axis in "xyz"):
            continue
        samples[_identity(row)].append([row.number(column) for column in ("time", *"xyz")])
        if len(samples) > MAX_OBJECTS + MAX_HANDS:
            raise row.error(f"a log may track {MAX_OBJECTS} blocks and {MAX_HANDS} hands at most")
    if not samples:
        raise InputError(f"{path} has a header and no rows.")
    tracks = {key: np.array(sorted(rows)) for key, rows in sorted(samples.items())}
    start_s = min(track[0, 0] for track in tracks.values())
    duration_s = max(track[-1, 0] for track in tracks.values()) - start_s
    if duration_s > MAX_DURATION_S:
        raise InputError(
            f"{path} spans {duration_s:,.0f} s, and the limit is {MAX_DURATION_S}. "
            "Times must be in seconds, not milliseconds."
        )
    times_s = np.arange(0, duration_s + 1e-6, 1 / _FRAMES_PER_S)
    hands, blocks = (
        {
            name: _resampled(track, times_s + start_s)
            for (k, name), track in tracks.items()
            if k == kind
        }
        for kind in (Kind.HAND, Kind.BLOCK)
    )
    for noun, found, most in (("hands", hands, MAX_HANDS), ("blocks", blocks, MAX_OBJECTS)):
        if len(found) > most:
            raise InputError(f"{path} tracks {len(found)} {noun}, and the limit is {most}.")
    return TrackLog(times_s, hands, blocks)


def _identity(row: Row) -> tuple[Kind, str]:
    kind, name = row.text("kind").lower(), row.text("name")
    if kind not in (Kind.HAND, Kind.BLOCK):
        raise row.error(f"kind is {kind[:30]!r}, and must be hand or block")
    try:
        return Kind(kind), _hand_name(name) if kind == Kind.HAND else object_name(name)
    except InputError as error:
        raise row.error(str(error)) from error


def _hand_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w .-]{0,63}", text):
        raise InputError(f"{text[:30]!r} cannot name a hand; use letters and digits, such as left")
    return text.lower()


def _resampled(track: Floats, times_s: Floats) -> Floats:
    path = np.column_stack([np.interp(times_s, track[:, 0], axis) for axis in track[:, 1:].T])
    after = np.searchsorted(track[:, 0], times_s).clip(0, len(track) - 1)
    nearest_s = np.abs(track[[after, np.maximum(after - 1, 0)], 0] - times_s).min(axis=0)
    path[nearest_s > LONGEST_BRIDGE_S / 2] = np.nan
    return path

"""The C3D format, in which systems of markers exchange their points."""

import warnings
from pathlib import Path

import numpy as np

from demo_capture.track_log.formats.columns import one_unit
from demo_capture.track_log.log import Body, RawLog, Role, Track, check_size, refusal, unread
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError

_COMPUTED = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")
"""A model's outputs, which are stored as if they were points."""


def read_c3d(path: Path) -> RawLog:
    import c3d

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            reader = c3d.Reader(file)

            def texts(key: str) -> list[str]:
                found = reader.get(f"POINT:{key}")
                return [text.strip(" \0") for text in found.string_array.flat] if found else []

            count, promised = int(reader.point_used), int(reader.frame_count)
            check_size(path, count, min(count * promised, path.stat().st_size // 8))
            frames = [points for _, points, _ in reader.read_frames()] if count else []
            labels, rate_hz = texts("LABELS") + texts("LABELS2"), float(reader.point_rate)
            computed = {label for key in _COMPUTED for label in texts(key)}
            units = reader.get("POINT:UNITS")
            unit = units.string_value.strip(" \0") if units else None
    except (InputError, OSError):
        raise
    except Exception as error:  # The library has no error of its own for a damaged file.
        raise refusal(path, "is damaged, or is no C3D file. Export it again") from error
    if not frames or not rate_hz > 0 or len(labels) < count:
        raise refusal(path, "has no labelled points at a frame rate. Export it with its markers")
    table, times_s = np.array(frames), np.arange(len(frames)) / rate_hz
    table[table[..., 3] < 0] = np.nan  # A negative residual marks a point that was not seen.
    bodies = [
        Body(label, Track.of(times_s, table[:, n, :3]), Role.MARKER)
        for n, label in enumerate(labels[:count])
        if label not in computed
    ]
    broken = (Doubt(Concern.BROKEN_OFF, details=(float(times_s[-1]),)),) * (len(frames) < promised)
    outputs = unread("outputs of a model", (label for label in labels if label in computed))
    return RawLog(bodies, one_unit(path, [unit]), doubts=(*broken, *outputs))

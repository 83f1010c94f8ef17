"""The topic /tf as `rostopic echo -p` writes it, with times in nanoseconds."""

import re
from pathlib import Path

from demo_capture.track_log.formats.columns import Lines, line_error, moment, number
from demo_capture.track_log.log import RawLog, refusal

_PREFIX = re.compile(r"^field\.(transforms\d+\.)?")
_POSE = (*(f"translation.{axis}" for axis in "xyz"), *(f"rotation.{axis}" for axis in "xyzw"))
_NEEDED = ("header.frame_id", "child_frame_id", *(f"transform.{part}" for part in _POSE[:3]))


def is_tf(cells: list[str]) -> bool:
    return cells[0].lower() == "%time"


def read_tf(path: Path, lines: Lines) -> RawLog:
    """The header fits the first message. A later one may have more transforms, or fewer."""
    from demo_capture.track_log.formats.transforms import TransformTree  # SciPy is slow to import.

    typed = [text.lower() for text in next(lines)[1][1:] if text.lower().startswith("field.")]
    fields = list(dict.fromkeys(_PREFIX.sub("", text) for text in typed))
    if missing := [name for name in _NEEDED if name not in fields]:
        raise refusal(
            path, f"has no column for {missing[0]}. Give the topic /tf, or the bag itself"
        )
    tree, least = TransformTree(path), max(map(fields.index, _NEEDED)) + 1
    for line, cells in (line for line in lines if any(line[1]) and not is_tf(line[1])):
        received_s = moment(path, line, cells[0]) / 1e9
        for first in range(1, len(cells), len(fields)):
            if not any(own := cells[first : first + len(fields)]):
                continue
            if len(own) < least:
                raise line_error(path, line, "it ends in the middle of a transform")
            named = dict(zip(fields, own, strict=False))
            stamp_ns, *pose = (
                number(path, line, name, named.get(name, "0"))
                for name in ("header.stamp", *(f"transform.{part}" for part in _POSE))
            )
            times_s = received_s, stamp_ns / 1e9 if stamp_ns > 0 else 0
            tree.add(named["child_frame_id"], named["header.frame_id"], times_s, pose)
    return tree.log()

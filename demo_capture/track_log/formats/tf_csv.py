"""The topic /tf as `rostopic echo -p` or `ros2 topic echo --csv` writes it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from demo_capture.track_log.formats.bad_rows import BadRows
from demo_capture.track_log.formats.columns import Lines, moment, number
from demo_capture.track_log.log import RawLog, refusal
from world_model.tables import RowError, number_in

_PREFIX = re.compile(r"^field\.(transforms\d+\.)?")
_POSE = (
    *(f"transform.translation.{axis}" for axis in "xyz"),
    *(f"transform.rotation.{axis}" for axis in "xyzw"),
)
_NEEDED = ("header.frame_id", "child_frame_id", *_POSE[:3])
_ROS_2_FIELDS = ("sec", "nanosec", *_NEEDED[:2], *_POSE)


def is_tf(cells: list[str]) -> bool:
    """ROS 2 writes no header, so a first row with one bad cell must not pass for a title."""
    is_number = [number_in(text) is not None for text in cells[: len(_ROS_2_FIELDS)]]
    is_transform = sum(is_number[:2] + is_number[4:]) >= len(_POSE) + 1 and not is_number[3]
    return cells[0].lower() == "%time" or is_transform


def read_tf(path: Path, lines: Lines) -> RawLog:
    """The header fits the first message. A later one may have more transforms, or fewer."""
    from demo_capture.track_log.formats.transforms import TransformTree  # SciPy is slow to import.

    tree, typed, bad, good_rows = TransformTree(path), list[str](), BadRows(), 0
    for line, cells in (line for line in lines if any(line[1])):
        if cells[0].lower() == "%time":
            typed = _fields(path, cells)
            continue
        try:
            for named in _transforms(path, line, cells[bool(typed) :], typed or _ROS_2_FIELDS):
                sec, nanosec, stamp_ns, *pose = (
                    number(path, line, name, named.get(name, "0"))
                    for name in ("sec", "nanosec", "header.stamp", *_POSE)
                )
                stamp_s = max(0, sec + (nanosec + stamp_ns) / 1e9)
                times_s = moment(path, line, cells[0]) / 1e9 if typed else stamp_s, stamp_s
                tree.add(named["child_frame_id"], named["header.frame_id"], times_s, pose)
            good_rows += 1
        except RowError as error:
            bad.add(error)
    bad_rows, log = bad.doubts(lambda _: good_rows), tree.log()
    return replace(log, doubts=(*bad_rows, *log.doubts))


def _fields(path: Path, header: Sequence[str]) -> list[str]:
    fields = list(dict.fromkeys(_PREFIX.sub("", text.lower()) for text in header[1:] if text))
    if missing := [name for name in _NEEDED if name not in fields]:
        raise refusal(
            path, f"has no column for {missing[0]}. Give the topic /tf, or the bag itself"
        )
    return fields


def _transforms(
    path: Path, line: int, cells: Sequence[str], fields: Sequence[str]
) -> Iterator[dict[str, str]]:
    for first in range(0, len(cells), len(fields)):
        if any((named := dict(zip(fields, cells[first:], strict=False))).values()):
            if not named.keys() >= {*_NEEDED}:
                raise RowError(path, line, "it ends in the middle of a transform")
            yield named

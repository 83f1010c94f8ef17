"""A table with a row for each moment, and columns such as `red_x`, `red_y` and `red_z`."""

import re
from pathlib import Path

from demo_capture.track_log.formats.columns import (
    TIME_HEADINGS,
    Lines,
    one_unit,
    read_frames,
    stem_and_unit,
)
from demo_capture.track_log.log import Body, RawLog, unread
from demo_capture.track_log.units import time_unit_in

_NO_POSITION = re.compile(r"(.*_)?(q|r|v|rot|rotation|orientation|quat|euler|vel|velocity|acc)")


def is_wide(cells: list[str]) -> bool:
    stems = [stem_and_unit(text)[0] for text in cells]
    return any(stem in TIME_HEADINGS for stem in stems) and len(_names(stems)) > 1


def read_wide(path: Path, lines: Lines) -> RawLog:
    header = next(lines)[1]
    stems, units = map(list, zip(*map(stem_and_unit, header), strict=True))
    names, time = _names(stems), next(n for n, stem in enumerate(stems) if stem in TIME_HEADINGS)
    tracks, bad_rows = read_frames(path, lines, time, list(names))
    columns = {n for triple in names for n in triple}
    others = (text for n, text in enumerate(header) if text and n not in {time, *columns})
    return RawLog(
        [Body(name, track) for name, track in zip(names.values(), tracks, strict=True)],
        one_unit(path, (units[n] for n in columns)),
        time_unit_in(units[time] or ""),
        is_plain=True,
        doubts=(*bad_rows, *unread("columns", others)),
    )


def _names(stems: list[str]) -> dict[tuple[int, ...], str]:
    """By the columns of each one's x, y and z."""
    columns = {stem: n for n, stem in enumerate(stems)}
    return {
        tuple(columns[stem[:-1] + axis] for axis in "xyz"): re.sub(
            r"_(p|t|pos|position)$", "", name
        )
        for stem in columns
        if stem.endswith("x") and all(stem[:-1] + axis in columns for axis in "yz")
        if (name := stem[:-1].rstrip("_")) and not _NO_POSITION.fullmatch(name)
    }

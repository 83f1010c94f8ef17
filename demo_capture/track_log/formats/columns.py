"""What the text formats share: cells, headings with units, and a row for each frame."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from demo_capture.track_log.formats.bad_rows import BadRows
from demo_capture.track_log.log import BLANK, Track, check_size, refusal
from demo_capture.track_log.options import unit_in
from demo_capture.track_log.units import time_unit_in
from world_model.doubts import Doubt
from world_model.tables import RowError, number_in

Line = tuple[int, list[str]]
Lines = Iterator[Line]
TIME_HEADINGS = ("time", "timestamp", "time_stamp", "stamp", "t", "seconds", "elapsed")


def number(path: Path, line: int, heading: str, text: str) -> float:
    """NaN if the cell is blank."""
    try:
        return float(text)
    except ValueError:
        if (value := math.nan if text.lower() in BLANK else number_in(text)) is None:
            cause = f"{heading} is {text[:30]!r}, which is not a number"
            raise RowError(path, line, cause) from None
        return value


def moment(path: Path, line: int, text: str) -> float:
    """A number, or the seconds of a clock's time or of a date and time."""
    if ":" in text:
        try:
            when = datetime.fromisoformat(text if text[4:5] == "-" else f"2000-01-01T{text:0>8}")
            return when.replace(tzinfo=when.tzinfo or UTC).timestamp()
        except ValueError:
            pass
    if not math.isfinite(value := number(path, line, "time", text)):
        raise RowError(path, line, "it has no time")
    return value


def stem_and_unit(heading: str) -> tuple[str, str | None]:
    """`Pos X (mm)` gives `pos_x` and `mm`."""
    *words, last = re.findall(r"[^\W_]+", heading.lower()) or [""]
    if words and (unit := unit_in(last) or time_unit_in(last)):
        return "_".join(words), unit
    return "_".join([*words, last]), None


def one_unit(path: Path, texts: Iterable[str | None]) -> str | None:
    units = {unit_in(text) or text for text in texts if text}
    if len(units) > 1 or not all(map(unit_in, units)):
        named = " and ".join(sorted(repr(unit[:20]) for unit in units))
        raise refusal(path, f"gives positions in {named}. Export them all in m, cm or mm")
    return units.pop() if units else None


def triples_in(axes: Sequence[str]) -> dict[int, range]:
    """Each three columns that are headed x, y and z, by the first."""
    lower = [axis.lower() for axis in axes]
    return {n: range(n, n + 3) for n in range(len(lower)) if lower[n : n + 3] == ["x", "y", "z"]}


def cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def read_frames(
    path: Path,
    lines: Iterable[Line],
    time: int,
    triples: Sequence[Sequence[int]],
    rate: float = 1.0,
) -> tuple[list[Track], tuple[Doubt, ...]]:
    """A track for the columns of each x, y and z. Times are divided by `rate`."""
    check_size(path, len(triples), 0)
    columns = [(f"column {n + 1}", n) for triple in triples for n in triple]
    times, values, bad = array("d"), array("d"), BadRows()
    for line, cells in (line for line in lines if any(line[1])):
        try:
            when = moment(path, line, cell(cells, time)) / rate
            values.extend([number(path, line, name, cell(cells, n)) for name, n in columns])
            times.append(when)
        except RowError as error:
            bad.add(error)
        check_size(path, 0, len(values) // 3)
    points = np.reshape(values, (len(times), len(triples), 3))
    tracks = [Track.of(np.asarray(times), points[:, n]) for n in range(len(triples))]
    return tracks, bad.doubts(lambda _: len(times))

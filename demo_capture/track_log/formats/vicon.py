"""Vicon's CSV exports: the sections of Nexus and Tracker 3, and the one table of Tracker 4."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path

from demo_capture.track_log.formats.columns import (
    Line,
    Lines,
    cell,
    one_unit,
    read_frames,
    triples_in,
)
from demo_capture.track_log.log import Body, RawLog, Role, refusal, unread
from world_model.doubts import Concern, Doubt
from world_model.tables import RowError, number_in

_ROLES = {"objects": Role.BODY, "segments": Role.BODY, "trajectories": Role.MARKER}
_SECTIONS = (*_ROLES, "devices", "joints", "model outputs", "events")
_USUAL_RATE_HZ = 100


def is_vicon(cells: list[str]) -> bool:
    return _is_title(cells) or [text.lower() for text in cells[:2]] == ["frame", "sub frame"]


def read_vicon(path: Path, lines: Lines) -> RawLog:
    first = next(lines)
    if not _is_title(first[1]):
        plotted = _table(path, chain([first], lines), _USUAL_RATE_HZ, Role.MARKER)
        rate_taken = Doubt(Concern.RATE_TAKEN, details=(_USUAL_RATE_HZ,))
        return replace(plotted, doubts=(rate_taken, *plotted.doubts))
    tables, skipped = list[RawLog](), []
    for title, section in _sections(chain([first], lines)):
        if title not in _ROLES:
            skipped.append(title)
            continue
        line, cells = next(section, (first[0], []))
        if (rate := number_in(cell(cells, 0)) or 0) <= 0:
            raise RowError(path, line, f"the frame rate must follow the title {title!r}")
        tables.append(_table(path, section, rate, _ROLES[title]))
    bodies = [body for table in tables for body in table.bodies]
    # A subject's own pose is steadier than its markers.
    posed = {body.name.partition(":")[0] for body in bodies if body.role == Role.BODY}
    return RawLog(
        [b for b in bodies if b.role == Role.BODY or b.name.partition(":")[0] not in posed],
        one_unit(path, (table.unit for table in tables)),
        doubts=(*chain(*(table.doubts for table in tables)), *unread("sections", skipped)),
    )


def _is_title(cells: list[str]) -> bool:
    return cells[0].lower() in _SECTIONS and not any(cells[1:])


def _sections(lines: Lines) -> Iterator[tuple[str, Lines]]:
    title = ""

    def latest_title(line: Line) -> str:
        nonlocal title
        title = line[1][0].lower() if _is_title(line[1]) else title
        return title

    for name, own in groupby((line for line in lines if any(line[1])), latest_title):
        yield name, islice(own, 1, None)


def _table(path: Path, lines: Lines, rate_hz: float, role: Role) -> RawLog:
    headings = [cells for _, cells in islice((line for line in lines if any(line[1])), 3)]
    if len(headings) < 3 or number_in(headings[2][0]) is not None:
        raise refusal(path, "lacks Vicon's lines of names, axes and units. Export it again")
    names, axes, units = headings
    triples = triples_in([axis.upper().removeprefix("T") for axis in axes])
    firsts = [n for n in triples if cell(units, n).lower() not in ("deg", "rad")]
    firsts = [n for n in firsts if "/" not in cell(units, n)]
    tracks, bad_rows = read_frames(path, lines, 0, [triples[n] for n in firsts], rate_hz)
    # A name stands over the first of its columns, after the name of what is plotted.
    labels = (next(filter(None, reversed(names[: n + 1])), "") for n in firsts)
    bodies = [
        Body(re.sub(r"^(Global Angle( \(.*?\))? |.*? - )", "", label), track, role)
        for label, track in zip(labels, tracks, strict=True)
    ]
    return RawLog(bodies, one_unit(path, (cell(units, n) for n in firsts)), doubts=bad_rows)

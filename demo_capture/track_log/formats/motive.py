"""OptiTrack Motive's CSV export: a line of settings, then several lines of headings."""

from itertools import islice
from pathlib import Path

from demo_capture.track_log.formats.columns import Lines, cell, one_unit, read_frames, triples_in
from demo_capture.track_log.log import Body, RawLog, Role, refusal, unread
from world_model.tables import number_in

_MOST_HEADINGS = 12
_ROLES = {"rigid body": Role.BODY, "bone": Role.LINK, "marker": Role.MARKER}
"""The other types are where a body's or a bone's markers are expected to be."""


def is_motive(cells: list[str]) -> bool:
    return cells[0].lower() == "format version"


def read_motive(path: Path, lines: Lines) -> RawLog:
    first = [text.lower() for text in next(lines)[1]]
    settings, headings = dict(zip(first[::2], first[1::2], strict=False)), []
    for _, cells in islice((line for line in lines if any(line[1])), _MOST_HEADINGS):
        headings.append(cells)
        if cells[0].lower() == "frame":
            break
    if len(headings) < 4 or headings[-1][0].lower() != "frame":
        raise refusal(path, "lacks Motive's headings. Export it again, with the header")
    types, names, *_, quantities, axes = headings
    triples = triples_in(axes)
    found = {
        n: (cell(names, n), role)
        for n in triples
        if cell(quantities, n).lower() == "position"
        if (role := _ROLES.get(cell(types, n).lower()))
    }
    # A body's own pose is steadier than its markers.
    assets = {name.partition(":")[0] for name, role in found.values() if role != Role.MARKER}
    owned = tuple(asset + mark for asset in assets for mark in ":_")
    kept = {
        n: (name, role)
        for n, (name, role) in found.items()
        if not (role == Role.MARKER and name.startswith(owned))
        if not (role == Role.LINK and settings.get("coordinate space") == "local")
    }
    is_timed = cell(axes, 1).lower() in ("time", "time (seconds)")
    if not (rate := 1 if is_timed else number_in(settings.get("export frame rate", ""))):
        raise refusal(path, "has neither times nor a frame rate. Export it again, with the header")
    tracks, bad_rows = read_frames(path, lines, int(is_timed), [triples[n] for n in kept], rate)
    local = (name for n, (name, role) in found.items() if role == Role.LINK and n not in kept)
    return RawLog(
        [
            Body(name, track, role)
            for (name, role), track in zip(kept.values(), tracks, strict=True)
        ],
        one_unit(path, [settings.get("length units")]),
        usual_up="y",
        doubts=(*bad_rows, *unread("bones in local coordinates", local)),
    )

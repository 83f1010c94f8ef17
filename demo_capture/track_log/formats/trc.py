"""Motion Analysis's TRC format, which OpenSim and most systems of markers also write."""

from itertools import islice
from pathlib import Path

from demo_capture.track_log.formats.columns import Lines, one_unit, read_frames
from demo_capture.track_log.log import Body, RawLog, Role, refusal


def is_trc(cells: list[str]) -> bool:
    return cells[0].lower() == "pathfiletype"


def read_trc(path: Path, lines: Lines) -> RawLog:
    filled = (list(filter(None, cells)) for _, cells in lines if any(cells))
    headings = list(islice(filled, 5))
    if len(headings) < 5 or not headings[3][0].lower().startswith("frame"):
        raise refusal(path, "lacks the five lines that begin a TRC file. Export it again")
    _, keys, values, labels, axes = headings
    names = labels[2:]
    if "".join(axis[0] for axis in axes).lower() != "xyz" * len(names):
        raise refusal(
            path, f"names {len(names)} markers, and must have X, Y and Z columns for each"
        )
    settings = dict(zip(map(str.lower, keys), values, strict=False))
    tracks, bad_rows = read_frames(
        path, lines, 1, [range(n, n + 3) for n in range(2, 2 + len(axes), 3)]
    )
    return RawLog(
        [Body(name, track, Role.MARKER) for name, track in zip(names, tracks, strict=True)],
        one_unit(path, [settings.get("units")]),
        usual_up="y",
        doubts=bad_rows,
    )

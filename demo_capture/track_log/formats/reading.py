"""Tell a log's format by its name and its first lines, and read it."""

from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path

from demo_capture.track_log.formats.bag import read_bag
from demo_capture.track_log.formats.c3d_file import read_c3d
from demo_capture.track_log.formats.columns import Lines
from demo_capture.track_log.formats.motive import is_motive, read_motive
from demo_capture.track_log.formats.plain import NEEDED, columns_of, is_plain, read_plain
from demo_capture.track_log.formats.tf_csv import is_tf, read_tf
from demo_capture.track_log.formats.trc import is_trc, read_trc
from demo_capture.track_log.formats.vicon import is_vicon, read_vicon
from demo_capture.track_log.formats.wide import is_wide, read_wide
from demo_capture.track_log.log import RawLog, refusal
from demo_capture.track_log.options import BAG_SUFFIXES
from world_model.progress import Progress, no_progress
from world_model.tables import read_rows

_TEXT_FORMATS: dict[Callable[[list[str]], bool], Callable[[Path, Lines], RawLog]] = {
    is_motive: read_motive,
    is_vicon: read_vicon,
    is_trc: read_trc,
    is_tf: read_tf,
    is_plain: read_plain,
    is_wide: read_wide,
}
_MOST_LINES_ABOVE_HEADER = 30
_LONG_LOG_BYTES, _LINES_SAMPLED = 5 * 10**6, 997


def read_raw_log(path: Path, progress: Progress = no_progress) -> RawLog:
    if path.suffix.lower() in BAG_SUFFIXES:
        return read_bag(path, progress)
    if path.suffix.lower() == ".c3d":
        return read_c3d(path)
    lines, missing = _with_progress(path, progress), list(NEEDED)
    for line, cells in islice(lines, _MOST_LINES_ABOVE_HEADER):
        for fits, read in _TEXT_FORMATS.items() if cells else ():
            if fits(cells):
                return read(path, chain([(line, cells)], lines))
        missing = min(missing, [name for name in NEEDED if name not in columns_of(cells)], key=len)
    raise refusal(
        path,
        f"has no column {', '.join(missing)}. Its header must be like time,name,kind,x,y,z, or be "
        "as Motive, Vicon, a TRC file or `rostopic echo -p /tf` has it",
    )


def _with_progress(path: Path, progress: Progress) -> Lines:
    read_bytes = 0
    for line, cells in read_rows(path):
        if line % _LINES_SAMPLED == 0 and (total_bytes := path.stat().st_size) > _LONG_LOG_BYTES:
            read_bytes += _LINES_SAMPLED * len(",".join(cells))
            progress("Reading the log", min(read_bytes / total_bytes, 1))
        yield line, cells

"""Read several sources at once, on the machine's cores or a Dask cluster."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from demo2plan.workspace.sources import Source, is_track_log
from segmentation.segments import Segmenter
from world_model.errors import InputError
from world_model.progress import Progress, no_progress
from world_model.recording import Recording

_BYTES_A_JOB = 1.2e9


def read_all(
    sources: Sequence[Source],
    segmenter: Segmenter,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Iterator[Recording | InputError]:
    """Read the sources in order. Track logs are read in this process, which is quicker."""
    videos = [source for source in sources if not is_track_log(source.path)]
    workers = _workers(jobs, len(videos)) if len(videos) > 1 else 1
    if not videos or (workers == 1 and not scheduler):
        threads = min(jobs or 0, os.cpu_count() or 1)
        for source in (replace(each, threads=threads) for each in sources):
            yield _named(source, _read(source, segmenter, progress), progress)
        return
    from joblib import Parallel, delayed

    from world_model.workers import on_cluster

    # A cluster's machines need not share this one's disk, so they are sent the files.
    calls = (
        delayed(_read_sent)(replace(video, threads=1), segmenter, video.path.read_bytes())
        if scheduler
        else delayed(_read)(replace(video, threads=1), segmenter, no_progress)
        for video in videos
    )
    with on_cluster(scheduler or None):
        read = Parallel(-1 if scheduler else workers, return_as="generator", batch_size=1)(calls)
        for done, source in enumerate(sources):
            progress(f"Reading {len(sources)} files", done / len(sources))
            seen = (
                _read(source, segmenter, no_progress) if is_track_log(source.path) else next(read)
            )
            yield _named(replace(source, threads=workers), seen, progress)
        next(read, None)  # So that joblib sees its work end.


def _workers(jobs: int | None, videos: int) -> int:
    import psutil
    from joblib import cpu_count

    affordable = max(1, int(psutil.virtual_memory().available / _BYTES_A_JOB))
    return int(min(jobs or affordable, cpu_count(), videos))


def _read(source: Source, segmenter: Segmenter, progress: Progress) -> Recording | InputError:
    try:
        return source.perceived(segmenter, progress)
    except InputError as error:
        return error


def _named(
    source: Source, seen: Recording | InputError, progress: Progress
) -> Recording | InputError:
    try:
        return seen if isinstance(seen, InputError) else source.named(seen, progress)
    except InputError as error:
        return error


def _read_sent(source: Source, segmenter: Segmenter, content: bytes) -> Recording | InputError:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, source.path.name)
        copy.write_bytes(content)
        read = _read(replace(source, path=copy), segmenter, no_progress)
    if isinstance(read, InputError):
        return InputError(
            str(read).replace(str(copy), str(source.path)), read.remedy, path=source.path
        )
    return read

"""Find the moves in a track log: blocks go from rest to rest, with a hand at each end."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from demo_capture.events import NUDGE, End, HandPaths, Transfer, unhanded
from demo_capture.track_log import TrackLog, read_track_log
from world_model.errors import InputError
from world_model.motion import Floats
from world_model.ontology import TABLE, Kind
from world_model.recording import Doubt, Point, Recording, SceneObject, as_points

DEFAULT_BLOCK_SIZE_M = 0.05

# In block widths.
_STILL = 0.22
_SEATED = 0.35
_OVERHANG = 0.75
_SHORTEST_STAY_S = 0.25


@dataclass(frozen=True)
class _Stay:
    block: str
    centre: Point
    start_s: float
    end_s: float
    on: str = TABLE


def read_tracks(path: Path, block_size_m: float = DEFAULT_BLOCK_SIZE_M) -> Recording:
    log = read_track_log(path)
    stays = [s for b, track in log.blocks.items() for s in _stays(b, log, track, block_size_m)]
    _check_units(path, stays, block_size_m)
    stays = _supported(stays, block_size_m)
    hand_paths = HandPaths(log.times_s, log.hands, block_size_m)
    objects, moves, doubts = [], [], []
    for block in log.blocks:
        own = [stay for stay in stays if stay.block == block]
        if not own:
            text = (
                f"{block} never rests on the table or on a block, so it is left out. Check that "
                f"z is up and that the blocks are {block_size_m:g} m wide (--block-size)."
            )
            doubts.append(Doubt(text))
            continue
        objects.append(SceneObject(block, Kind.BLOCK, own[0].on, own[0].centre))
        for transfer in _transfers(own, block_size_m):
            if move := hand_paths.move(transfer):
                moves.append(move)
            else:
                doubts.append(unhanded(block, transfer.destination.earliest_s))
    return Recording(
        tuple(log.times_s.round(4).tolist()),
        block_size_m,
        {hand: as_points(track, decimals=4) for hand, track in log.hands.items()},
        tuple(objects),
        tuple(sorted(moves, key=lambda move: move.release_s)),
        tuple(doubts),
    )


def _stays(block: str, log: TrackLog, track: Floats, size_m: float) -> Iterator[_Stay]:
    """The stretches in which a block keeps its place. One that is not reported has not moved."""
    seen = np.flatnonzero(~np.isnan(track[:, 0]))
    held = track[seen[(np.searchsorted(seen, np.arange(len(track)), "right") - 1).clip(0)]]
    smooth = np.median(sliding_window_view(np.pad(held, ((2, 2), (0, 0)), "edge"), 5, 0), axis=-1)
    start, total = 0, np.zeros(3)
    for index, point in enumerate([*smooth, np.full(3, np.inf)]):
        if index > start and math.dist(point, total / (index - start)) > _STILL * size_m:
            start_s, end_s = log.times_s[[start, index - 1]].tolist()
            if end_s - start_s >= _SHORTEST_STAY_S or start == 0 or index == len(smooth):
                centre = np.median(smooth[start:index], axis=0).round(4)
                yield _Stay(block, tuple(centre.tolist()), start_s, end_s)
            start, total = index, np.zeros(3)
        total += point


def _check_units(path: Path, stays: Sequence[_Stay], size_m: float) -> None:
    spread_m = float(np.ptp([stay.centre for stay in stays], axis=0).max()) if stays else 0
    if spread_m > 150 * size_m:
        raise InputError(
            f"The blocks of {path} are {spread_m:,.0f} apart and {size_m:g} wide. Give positions "
            "in metres, or the blocks' width in the log's own unit with --block-size."
        )


def _supported(stays: Sequence[_Stay], size_m: float) -> list[_Stay]:
    """Each stay with its support. One with none was a pause in mid-air, and is dropped."""
    table_m = min((stay.centre[2] for stay in stays), default=0)
    latest: dict[str, _Stay] = {}
    supported = []
    for stay in sorted(stays, key=lambda stay: (stay.start_s, stay.centre[2])):
        beneath = [
            (math.dist(stay.centre[:2], other.centre[:2]), other.block)
            for other in latest.values()
            if other.block != stay.block
            and other.end_s >= stay.start_s - _SHORTEST_STAY_S
            and abs(stay.centre[2] - other.centre[2] - size_m) < _SEATED * size_m
        ]
        offset_m, below = min(beneath, default=(math.inf, TABLE))
        if offset_m < _OVERHANG * size_m or stay.centre[2] - table_m < _SEATED * size_m:
            latest[stay.block] = replace(stay, on=below if offset_m < _OVERHANG * size_m else TABLE)
            supported.append(latest[stay.block])
    return supported


def _transfers(stays: Sequence[_Stay], size_m: float) -> Iterator[Transfer]:
    for old, new in pairwise(stays):
        nudged = math.dist(old.centre, new.centre) < NUDGE * size_m
        if old.on != new.on or not (nudged or new.on != TABLE):
            origin = End(old.centre, size_m / 2, old.end_s - 0.6, old.end_s)
            destination = End(new.centre, size_m / 2, new.start_s, new.start_s + 0.6)
            yield Transfer(old.block, old.on, new.on, origin, destination)

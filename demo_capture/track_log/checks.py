"""What a log leaves in doubt, and the signs that its axes are not as documented."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from demo_capture.track_log.rows import TrackLog
from demo_capture.track_log.stays import Stay, Trajectory
from demo_capture.track_log.table import Table
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.ontology import GUESSED_WIDTHS, TABLE, Kind
from world_model.scene import Place

# In block widths.
_NESTED = 0.5
_ARCHED = 0.3
_LEVEL_WITH = 0.25

_SETTLING_S = 0.3


def doubts_about(
    log: TrackLog, table: Table, unit: float, stay: Stay, place: Place
) -> Iterator[Doubt]:
    name = stay.block
    time_s = stay.start_s if stay.start_s > _SETTLING_S else 0.0
    entities = log.entities
    are_sized = all(n in entities and entities[n].size_m for n in (name, *place.supports))
    if place == Place() and (rise := table.rise(stay)):
        yield Doubt(Concern.FLOATING, name, time_s, details=(100 * rise,))
    elif place.also_on and not are_sized:
        yield Doubt(Concern.UNSIZED_BRIDGE, name, time_s, place)
    elif (
        place.support != TABLE
        and entities[place.support].kind == Kind.BLOCK
        and _is_nested(log, table, unit, stay, place, are_sized)
    ):
        yield Doubt(Concern.SUNKEN, name, time_s, place)


def _is_nested(
    log: TrackLog, table: Table, unit: float, stay: Stay, place: Place, are_sized: bool
) -> bool:
    if are_sized:
        return table.clearance(stay, place.support) < -table.half_size(place.support)[2] * 1.1
    # Flat things are also close together, but then the lowest lies about as near to z = 0.
    step = stay.centre[2] - table.stay_at(place.support, stay.start_s + _SETTLING_S).centre[2]
    lowest_z = min(track.points[:, 2].min() for track in log.tracks.values())
    return step < _NESTED * unit and not -step < lowest_z < 1.5 * step


def guessed_sizes(log: TrackLog, unit: float) -> Iterator[Doubt]:
    for entity in log.entities.values():
        if entity.kind != Kind.BLOCK and entity.size_m is None:
            width_cm = 100 * GUESSED_WIDTHS[entity.kind] * unit
            yield Doubt(Concern.NO_SIZE, others=(entity.name,), details=(width_cm,))


def check_z_is_up(source: Path, objects: Mapping[str, Trajectory], unit: float) -> None:
    """Game engines and some trackers have y up. Objects then begin at one y, and rise in y."""
    firsts = np.reshape([trajectory.points[0] for trajectory in objects.values()], (-1, 3))
    arches = [
        points.max(axis=0) - points[[0, -1]].max(axis=0)
        for points in (trajectory.points for trajectory in objects.values())
        if np.ptp(points, axis=0).max() > unit
    ]
    if arches and len(firsts) > 1:
        _, along_y, along_z = np.median(arches, axis=0) / unit
        rises = (firsts - firsts.min(axis=0)) / unit
        on_the_ground = (rises < _LEVEL_WITH).sum(axis=0)
        if (
            along_y > _ARCHED > along_z
            and on_the_ground[1] >= max(on_the_ground[2], 2)
            and rises[:, 2].max() > _LEVEL_WITH
        ):
            raise InputError(
                f"In {source}, objects are lifted along y, but z must be up. Swap the "
                "names of the columns y and z.",
                path=source,
            )

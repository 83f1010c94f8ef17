"""What a log leaves in doubt about where its objects rest."""

from collections.abc import Iterator

from demo_capture.track_log.log import TrackLog
from demo_capture.track_log.stays import Stay
from demo_capture.track_log.table import Table
from world_model.doubts import Concern, Doubt
from world_model.ontology import GUESSED_WIDTHS, TABLE, Kind
from world_model.scene import Place

# In block widths.
_NESTED = 0.5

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


def guessed_sizes(log: TrackLog, unit: float, *, is_scale_guessed: bool) -> Iterator[Doubt]:
    if is_scale_guessed:
        yield Doubt(Concern.BLOCK_SIZE_TAKEN, details=(100 * unit,))
    for entity in log.entities.values():
        if entity.kind != Kind.BLOCK and entity.size_m is None:
            width_cm = 100 * GUESSED_WIDTHS[entity.kind] * unit
            yield Doubt(Concern.NO_SIZE, others=(entity.name,), details=(width_cm,))

"""Doubts about work of the hands that no move accounts for."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from demo_capture.hands.tracking import grasp_path
from demo_capture.images import Patch
from demo_capture.objects.discovery import PLAINLY_AN_OBJECT
from demo_capture.objects.regions import Region
from demo_capture.objects.tracking.clip import Clip, Pause
from world_model.doubts import Concern, Doubt
from world_model.tracks import Tracks

_AROUND_A_MOVE_S = 0.6
_SHORTEST_PAUSE_S = 0.13
_LONGEST_PAUSE_S = 4.0
"""A hand that stays longer is at rest."""
_REACHED_SPANS = 0.8
_LASTING_CHANGE = 0.2


def unexplained_work(
    clip: Clip,
    tracks: Tracks,
    names: Mapping[Region, str],
    vanished: Sequence[tuple[Region, int]],
    things: Sequence[Region],
) -> Iterator[Doubt]:
    busy_s = [(old.end_s, new.start_s) for _, old, new in tracks.legs()]
    openings = (opening for region in names for opening in region.openings)
    busy_s += [(clip.times_s[opening.start], clip.times_s[opening.end]) for opening in openings]
    for region, index in vanished:
        if region in names or (
            region in things and region.is_grounded and region.quality > PLAINLY_AN_OBJECT
        ):
            name, time_s = names.get(region), float(clip.times_s[index])
            busy_s.append((time_s, time_s + 2))
            yield Doubt(Concern.NOT_PUT_DOWN, name, time_s)
    for pause in clip.pauses:
        start_s, end_s = (float(clip.times_s[index]) for index in (pause.start, pause.end))
        if not _SHORTEST_PAUSE_S <= end_s - start_s <= _LONGEST_PAUSE_S or any(
            a - _AROUND_A_MOVE_S < end_s and start_s < b + _AROUND_A_MOVE_S for a, b in busy_s
        ):
            continue
        middle = (pause.start + pause.end) // 2
        touched = [
            name
            for region, name in names.items()
            if (stay := region.stay_at(middle))
            and pause.hand in clip.touching(stay.patch, middle, 0.05)
        ]
        if _is_a_reach(clip, pause) and (touched or _left_a_change(clip, pause)):
            busy_s.append((start_s, end_s + 1))
            yield Doubt(
                Concern.UNEXPLAINED_WORK,
                touched[0] if touched else None,
                start_s,
                others=tuple(touched),
                details=(pause.hand,),
            )


def _is_a_reach(clip: Clip, pause: Pause) -> bool:
    """Whether the hand came from elsewhere and went on, and did not return to where it rests."""
    apart = (
        np.linalg.norm(grasp_path(clip.hands, pause.hand) - pause.point, axis=1) / clip.hand_span
    )
    return not (apart[0] < _REACHED_SPANS or apart[-1] < _REACHED_SPANS)


def _left_a_change(clip: Clip, pause: Pause) -> bool:
    reach = 0.2 * clip.hand_span
    spot = Patch.of_box([*(pause.point - reach), *(pause.point + reach)], clip.shape)
    pairs = [(clip.after(pause.start, -s), clip.after(pause.end, s)) for s in (1, 2, 4)]
    return all(clip.changed_share(spot, *pair) > _LASTING_CHANGE for pair in pairs)

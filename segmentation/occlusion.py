"""Fill in a hand's and an object's paths where one of them was not seen.

Each pair is filled in as if that hand were the one at work. For any other hand the two paths then
lie far apart or go different ways, which is for the tree to notice. Lengths are in block widths.
"""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from world_model.motion import Floats, interpolated, runs, speeds
from world_model.tracks import Rest

_EARLY_S, _LATE_S = 0.6, 0.3
"""An object may still, or already, be seen in place while fingers are on it."""
_UNSEEN_COST = 1.5
"""A hand that is lost is as likely to be at a place as one that is seen this far from it."""
_MOST_COST = 6.0
_PASS_COST, _PASS_GAP, _PASS_S = 0.7, 2.0, 0.4
_FASTEST = 6.0
_FIDGET = 0.25
_LONGEST_LOSS_S = 2.5
_UNSEEN_DWELL_S, _BRIEFLY_S = 0.1, 0.3


def gap_to(offsets: Floats, half: Floats) -> Floats:
    """The distance from an object's box to points at `offsets` from its centre."""
    return np.asarray(np.linalg.norm(np.maximum(np.abs(offsets) - half, 0), axis=-1))


def lost_hand_offsets(
    times_s: Floats, offsets: Floats, legs_s: Iterable[tuple[float, float]]
) -> Floats:
    """Interpolate a hand's offset from the object where it is lost briefly, or during a carry."""
    seen_s = times_s[~np.isnan(offsets[:, 0])]
    before, after = (np.searchsorted(seen_s, times_s + s) for s in (-_BRIEFLY_S, _BRIEFLY_S))
    is_near = after > before
    for first, end in runs(np.isnan(offsets[:, 0])):
        # A closed hand is often missed. If it turns up in the same place, it never left.
        if first and end < len(times_s) and times_s[end] - times_s[first] < _LONGEST_LOSS_S:
            is_near[first:end] |= np.linalg.norm(offsets[end] - offsets[first - 1]) < 1
    for left_s, came_s in legs_s:
        is_near[slice(*np.searchsorted(times_s, (left_s - _BRIEFLY_S, came_s + _BRIEFLY_S)))] = True
    return np.where(is_near[:, None], _bridged(times_s, offsets), np.nan)


def _bridged(times_s: Floats, path: Floats) -> Floats:
    seen = ~np.isnan(path[:, 0])
    return interpolated(times_s, times_s[seen], path[seen]) if seen.any() else path


def fill_unseen_leg(
    times_s: Floats, hand: Floats, thing: Floats, leg: tuple[Rest, Rest], ends: Floats, half: Floats
) -> tuple[float, float] | None:
    """Move a hidden object with the hand, between the hand's stops nearest its two rests.

    Both paths are changed in place. Returns when it left and when it arrived, or None if this hand
    cannot have carried it.
    """
    frames = _frames_of(times_s, leg)
    times_s, hand, thing = times_s[frames], hand[frames], thing[frames]
    if len(times_s) < 4 or np.isnan(hand).all():
        return None
    leaving, coming = _costs(times_s, hand, leg, ends, half)
    first, last = _stops(leaving, coming)
    if leaving[first] + coming[last] > _MOST_COST:
        return None
    for stop, end, costs in ((first, ends[0], leaving), (last, ends[1], coming)):
        if np.isnan(hand[stop, 0]):
            lost_s = times_s[costs == _UNSEEN_COST]
            middle_s = np.clip(
                np.median(lost_s) if len(lost_s) else times_s[stop], times_s[first], times_s[last]
            )
            hand[np.isnan(hand[:, 0]) & (np.abs(times_s - middle_s) <= _UNSEEN_DWELL_S)] = end
    hand[first : last + 1] = (path := _bridged(times_s, hand))[first : last + 1]
    first += _dwelling(path[first : last - 1]) - 1
    last -= _dwelling(path[last : first + 1 : -1]) - 1
    way = path[first : last + 1]
    done = np.cumsum(np.linalg.norm(np.diff(way, axis=0, prepend=way[:1]), axis=1) + 1e-3)
    shares = ((done - done[0]) / (done[-1] - done[0]))[:, None]
    thing[:first], thing[last:] = ends
    thing[first : last + 1] = way + (1 - shares) * (ends[0] - way[0]) + shares * (ends[1] - way[-1])
    return float(times_s[first]), float(times_s[last])


def handed_over(
    times_s: Floats, hands: Sequence[Floats], leg: tuple[Rest, Rest], ends: Floats, half: Floats
) -> Floats | None:
    """The path of one hand and then the other, if a handover explains the leg best."""
    frames = _frames_of(times_s, leg)
    own_s, seen = times_s[frames], [hand[frames] for hand in hands]
    if len(own_s) < 4 or len(seen) != 2 or any(np.isnan(hand).all() for hand in seen):
        return None
    costs, ways = [_costs(own_s, hand, leg, ends, half) for hand in seen], []
    for giver, receiver in product(range(2), repeat=2):
        first, last = _stops(leaving := costs[giver][0], coming := costs[receiver][1])
        apart = np.nan_to_num(np.linalg.norm(seen[0] - seen[1], axis=1), nan=np.inf)[first:last]
        meeting = 0 if giver == receiver else _PASS_COST + max(apart.min() - _PASS_GAP, 0)
        met_s = own_s[first + apart.argmin()]
        ways.append((leaving[first] + coming[last] + meeting, giver, receiver, met_s))
    _, giver, receiver, met_s = min(ways)
    if giver == receiver:
        return None
    share = np.clip((times_s - met_s) / _PASS_S + 0.5, 0, 1)[:, None]
    before, after = (_bridged(times_s, hands[number]) for number in (giver, receiver))
    return np.asarray((1 - share) * before + share * after)


def _frames_of(times_s: Floats, leg: tuple[Rest, Rest]) -> slice:
    old, new = leg
    latest_s = new.unseen_s[0] if new.unseen_s else new.start_s
    from_s = max(old.start_s - _LATE_S, min(old.end_s, latest_s) - _EARLY_S)
    return slice(*np.searchsorted(times_s, (from_s, new.start_s + _LATE_S)))


def _costs(
    times_s: Floats, hand: Floats, leg: tuple[Rest, Rest], ends: Floats, half: Floats
) -> list[Floats]:
    """For each frame, the cost of taking the object then, and that of setting it down then."""
    latest_s, earliest_s = leg[1].unseen_s or (leg[1].start_s, leg[0].end_s)
    haste = np.minimum(speeds(times_s, hand) / _FASTEST, 1)
    is_possible = times_s <= max(latest_s, times_s[0]), times_s >= earliest_s
    return [
        np.where(is_open, np.nan_to_num(gap_to(hand - end, half) + haste, nan=_UNSEEN_COST), np.inf)
        for end, is_open in zip(ends, is_possible, strict=True)
    ]


def _stops(leaving: Floats, coming: Floats) -> tuple[int, int]:
    last = 3 + int((np.minimum.accumulate(leaving)[:-3] + coming[3:]).argmin())
    return int(leaving[: last - 2].argmin()), last


def _dwelling(path: Floats) -> int:
    """For how many frames it stays about where it begins."""
    has_left: NDArray[np.bool_] = np.linalg.norm(path - path[0], axis=1) > _FIDGET
    return max(int(has_left.argmax()) - 1, 1)

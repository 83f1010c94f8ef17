"""Link each frame's hands into a left and a right one, and bridge the frames that missed them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from demo_capture.hands.landmarks import Hand
from world_model.motion import LONGEST_BRIDGE_S

NamedHands = dict[str, Hand]

_LONGEST_STILL_BRIDGE_S = 2.5
_SHORTEST_TRACKLET_S = 0.1


@dataclass
class _Tracklet:
    """One hand in consecutive detections. MediaPipe's side flickers, so they vote on it."""

    hands: dict[int, Hand] = field(default_factory=dict)
    lean: float = 0.0
    """Positive for a right hand."""

    @property
    def first(self) -> int:
        return next(iter(self.hands))

    @property
    def last(self) -> int:
        return next(reversed(self.hands))


def name_hands(times_s: Sequence[float], found: Sequence[Sequence[Hand]]) -> list[NamedHands]:
    named: list[NamedHands] = [{} for _ in times_s]
    for tracklet in sorted(_link(times_s, found), key=lambda tracklet: -abs(tracklet.lean)):
        if times_s[tracklet.last] - times_s[tracklet.first] < _SHORTEST_TRACKLET_S:
            continue
        sides = ("right", "left") if tracklet.lean >= 0 else ("left", "right")
        # Only a hand that is somewhere else at the same time proves this to be the other one.
        clashes = [
            sum(
                side in named[i] and _apart(named[i][side], h) > 0.5
                for i, h in tracklet.hands.items()
            )
            for side in sides
        ]
        side = sides[clashes[0] > clashes[1] + len(tracklet.hands) / 5]
        for index, hand in tracklet.hands.items():
            named[index].setdefault(side, hand)
    for side in ("left", "right"):
        _bridge(times_s, named, side)
    return named


def _link(times_s: Sequence[float], found: Sequence[Sequence[Hand]]) -> list[_Tracklet]:
    tracklets: list[_Tracklet] = []
    recent: list[_Tracklet] = []
    for index, hands in enumerate(found):
        recent = [t for t in recent if times_s[index] - times_s[t.last] <= _LONGEST_STILL_BRIDGE_S]
        waiting = list(hands)
        if len(waiting) == 2 and _apart(*waiting) < 0.3:
            del waiting[1]  # One hand, found twice.
        pairs = [
            (_apart(t.hands[t.last], hand), times_s[index] - times_s[t.last], t, hand)
            for t in recent
            for hand in waiting
        ]
        for apart, gap_s, tracklet, hand in sorted(pairs, key=_link_cost):
            reach = 1.2 if gap_s <= LONGEST_BRIDGE_S else 0.6
            if hand in waiting and tracklet.last != index and apart < reach:
                tracklet.hands[index] = hand
                tracklet.lean += hand.rightness - 0.5
                waiting.remove(hand)
        for hand in waiting:
            tracklets.append(_Tracklet({index: hand}, hand.rightness - 0.5))
            recent.append(tracklets[-1])
    return tracklets


def _link_cost(pair: tuple[float, float, _Tracklet, Hand]) -> float:
    """Sides count too, so that hands which cross do not swap."""
    apart, gap_s, tracklet, hand = pair
    return apart + gap_s / 2 + abs(0.5 + tracklet.lean / len(tracklet.hands) - hand.rightness) / 2


def _bridge(times_s: Sequence[float], named: list[NamedHands], side: str) -> None:
    """Fill short gaps. Across a long one the hand may have been anywhere."""
    seen = [index for index, hands in enumerate(named) if side in hands]
    for before, after in pairwise(seen):
        start, end = named[before][side], named[after][side]
        gap_s = times_s[after] - times_s[before]
        if after > before + 1 and gap_s <= LONGEST_BRIDGE_S and _apart(start, end) < 1.2:
            for index in range(before + 1, after):
                share = (times_s[index] - times_s[before]) / gap_s
                between = start.landmarks + share * (end.landmarks - start.landmarks)
                named[index][side] = Hand(between, start.rightness)


def _apart(one: Hand, other: Hand) -> float:
    """In hand spans."""
    return float(np.linalg.norm(one.centre - other.centre)) / max(one.span, other.span)

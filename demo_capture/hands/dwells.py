"""Date a move's grasp, lift-off, landing and release by when a hand dwelt at its two ends."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from world_model.motion import Floats, speeds
from world_model.recording import Box, ObservedMove, Point
from world_model.scene import Move

NUDGE = 0.6
"""Block widths. A block that shifts less on the same support was only set straight."""

_DWELLING_SPEED = 1.0
"""Block widths a second."""
_FIDGET = 0.5
_ONSET_MARKS = (0.3, 0.9)
_LEAST_S = 0.05
_LONGEST_UNSEEN_S = 2.5
# Doubt that a hand was at a place grows with its distance, in block widths, and with its speed.
_UNSEEN = 2.0
_ELSEWHERE = 3.7
_PASSING_PENALTY = 1.0
_TRAVELLED = 2.0


@dataclass(frozen=True)
class End:
    """Where a move starts or finishes, and between which times the hand was there."""

    place: Point
    radius: float
    earliest_s: float
    latest_s: float
    is_landing: bool = False


@dataclass(frozen=True)
class Transfer(Move):
    """A block that was seen to change places; by which hand and exactly when is still open."""

    origin: End
    destination: End
    box: Box | None = None


@dataclass(frozen=True)
class _Dwell:
    start_s: float
    end_s: float
    doubt: float
    offset: Floats
    """From the block to the hand; NaN if the hand was not seen."""


class HandPaths:
    def __init__(self, times_s: Floats, paths: Mapping[str, Floats], block_width: float) -> None:
        """`paths` has each hand's grasp point in each frame, NaN where it was not seen."""
        self._times_s = times_s
        self._paths = {hand: path / block_width for hand, path in paths.items()}
        self._speeds = {hand: speeds(times_s, path) for hand, path in self._paths.items()}
        self._block_width = block_width

    def move(self, transfer: Transfer) -> ObservedMove | None:
        """The transfer as a hand's move; None if no hand was at its ends."""
        if not self._paths:
            return None
        picks, places = (
            {hand: self._dwell(hand, end) for hand in self._paths}
            for end in (transfer.origin, replace(transfer.destination, is_landing=True))
        )

        def doubt(hands: tuple[str, str]) -> float:
            pick, place = picks[hands[0]], places[hands[1]]
            if hands[0] != hands[1]:
                return pick.doubt + place.doubt + self._passing_doubt(*hands, transfer)
            # A hand that only steadies may be near both ends, but does not travel with the block.
            slip = float(np.nan_to_num(np.linalg.norm(pick.offset - place.offset)))
            return pick.doubt + place.doubt + slip / 2

        giver, receiver = min(product(self._paths, self._paths), key=doubt)
        pick, place = picks[giver], places[receiver]
        if min(pick.doubt, place.doubt) > _UNSEEN or max(pick.doubt, place.doubt) > _ELSEWHERE:
            return None
        grasp_s = min(pick.start_s, place.end_s - 3 * _LEAST_S)
        land_s = min(max(place.start_s, grasp_s + 2 * _LEAST_S), place.end_s - _LEAST_S)
        lift_s = min(max(pick.end_s, grasp_s + _LEAST_S), land_s - _LEAST_S)
        return ObservedMove(
            block=transfer.block,
            source=transfer.source,
            onto=transfer.onto,
            hand=receiver,
            grasp_s=round(grasp_s, 3),
            lift_s=round(lift_s, 3),
            land_s=round(land_s, 3),
            release_s=round(place.end_s, 3),
            origin=transfer.origin.place,
            destination=transfer.destination.place,
            box=transfer.box,
            passed_from=None if giver == receiver else giver,
        )

    def _passing_doubt(self, giver: str, receiver: str, transfer: Transfer) -> float:
        frames = self._between(transfer.origin.earliest_s, transfer.destination.latest_s)
        apart = np.linalg.norm(self._paths[giver][frames] - self._paths[receiver][frames], axis=1)
        unmet = max(0.0, float(np.nan_to_num(apart, nan=9).min(initial=9)) - 2)
        # A hand that was at the destination all along more likely steadies the tower.
        place = np.divide(transfer.destination.place, self._block_width)
        came = (np.linalg.norm(self._paths[receiver][frames] - place, axis=1) > _TRAVELLED).any()
        return _PASSING_PENALTY * (1 if came else 2) + unmet

    def _between(self, earliest_s: float, latest_s: float) -> slice:
        first = int(np.searchsorted(self._times_s, earliest_s - 1e-6))
        return slice(first, int(np.searchsorted(self._times_s, latest_s + 1e-6)))

    def _dwell(self, hand: str, end: End) -> _Dwell:
        path, speed = self._paths[hand], self._speeds[hand]
        frames = self._between(end.earliest_s, end.latest_s)
        if np.isnan(path[frames][-1:]).all():
            # Lost from sight by then, it may be found here as it opens.
            later = self._between(end.latest_s, end.latest_s + _LONGEST_UNSEEN_S)
            seen_s = self._times_s[later][~np.isnan(path[later, 0])]
            if end.is_landing and len(seen_s):
                end = replace(end, latest_s=float(seen_s[0]) + 0.2)
                frames = self._between(end.earliest_s, end.latest_s)
        gaps = np.linalg.norm(path[frames] - np.divide(end.place, self._block_width), axis=1)
        gaps = np.maximum(gaps - end.radius / self._block_width, 0)
        doubts = np.nan_to_num(gaps + np.minimum(speed[frames], 6) / 6, nan=np.inf)
        if not (doubts < _UNSEEN).any():
            # Seen elsewhere is worse than not seen.
            middle_s = (end.earliest_s + end.latest_s) / 2
            elsewhere = float(np.mean(np.isfinite(doubts))) if doubts.size else 0
            return _Dwell(
                middle_s - 0.1, middle_s + 0.1, _UNSEEN + 0.1 + 2 * elsewhere, path[0] * np.nan
            )
        anchor = frames.start + int(doubts.argmin())
        start_s, end_s = (self._edge(hand, anchor, step) for step in (-1, 1))
        if start_s > end_s:
            start_s = end_s = (start_s + end_s) / 2
        start_s, end_s = max(start_s, 0), min(end_s, end.latest_s + 0.3)
        offset = path[anchor] - np.divide(end.place, self._block_width)
        return _Dwell(min(start_s, end_s - _LEAST_S), end_s, float(doubts.min()), offset)

    def _edge(self, hand: str, anchor: int, step: int) -> float:
        """When the hand was last slow before it left the anchor's place for good."""
        path, speed = self._paths[hand], self._speeds[hand]
        edge = anchor
        for index in range(anchor + step, len(path) if step > 0 else -1, step):
            if abs(self._times_s[index] - self._times_s[edge]) > _LONGEST_UNSEEN_S:
                break
            away = np.linalg.norm(path[index] - path[anchor])
            # A hand closed around a block is often missed. If it turns up here, it never left.
            if np.isnan(path[index - step, 0]) and away < 2 * _FIDGET:
                edge = index - step
            if away > _FIDGET:
                break
            if speed[index] < _DWELLING_SPEED:
                edge = index
        return self._onset_s(path, anchor, edge, step)

    def _onset_s(self, path: Floats, anchor: int, edge: int, step: int) -> float:
        """A stroke starts too gently to see, with distance growing as the cube of time.

        So its start is reckoned back from the times at which it passed two distances.
        """
        edge_s = float(self._times_s[edge])
        nearby = self._between(edge_s - 1, edge_s + 1)
        frames = np.arange(edge, nearby.stop if step > 0 else nearby.start - 1, step)
        away = np.linalg.norm(path[frames] - path[edge - step * (edge != anchor)], axis=1)
        away = np.fmax.accumulate(np.nan_to_num(away))
        if away[-1] < _ONSET_MARKS[1]:
            return edge_s
        near_s, far_s = np.interp(_ONSET_MARKS, away, self._times_s[frames])
        onset_s = near_s - (far_s - near_s) / (np.cbrt(_ONSET_MARKS[1] / _ONSET_MARKS[0]) - 1)
        earliest_s, latest_s = sorted((edge_s - step * 0.1, edge_s + step * 0.05))
        return float(np.clip(onset_s, earliest_s, latest_s))

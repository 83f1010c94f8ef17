"""Find where a hand pauses at an object without moving it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from demo_capture.track_log.grips import Grips, gap_to
from demo_capture.track_log.rows import TrackLog
from demo_capture.track_log.supports import Table
from world_model.motion import Floats, runs, speeds
from world_model.ontology import Kind
from world_model.recording import ObservedMove, StateChange, Touch

# In block widths.
_AT = 0.25
_NEAR = 3.0
"""A marker on the back of a hand can be this far from what a fingertip changes."""
_NEAR_ANOTHER = 1.0
_PAUSING_SPEED = 2.0

_SHORTEST_S = 0.15
_BEFORE_A_CHANGE_S, _AFTER_A_CHANGE_S = 1.0, 0.3
_LINGERING_S = 3.0


class Touches:
    def __init__(
        self, log: TrackLog, table: Table, grips: Grips, busy: Sequence[ObservedMove | Touch]
    ) -> None:
        self._log, self._table, self._unit = log, table, grips.unit
        self._hands = grips.hands
        self._spans = [_span(each) for each in busy]

    def find(self) -> list[Touch]:
        """The plain ones, and then the likeliest for each change of state that lacks one."""
        touches = [touch for hand in self._hands for touch in self._plain(hand)]
        self._spans += map(_span, touches)
        for event in self._log.events:
            if not self._is_explained(event) and (touch := self._cause_of(event)):
                touches.append(touch)
                self._spans.append(_span(touch))
        return sorted(touches, key=lambda touch: touch.start_s)

    def _plain(self, hand: str) -> Iterator[Touch]:
        own = self._hands[hand]
        entities, events = self._log.entities, self._log.events
        names = [name for name in entities if entities[name].kind != Kind.SURFACE or events]
        nearest = np.full(len(own.times_s), np.inf)
        for name in names:
            nearest = np.minimum(nearest, self._gaps(hand, name, slice(None)))
        is_slow, is_busy = self._is_slow(hand), self._is_busy(hand)
        for first, end in runs(nearest < _AT):
            paused = first + np.flatnonzero(is_slow[first:end])
            if first == 0 or not len(paused) or is_busy[max(first - 1, 0) : end + 1].any():
                continue
            start_s, end_s = own.times_s[paused[[0, -1]]].round(3).tolist()
            changed = {
                e.block
                for e in self._log.events
                if start_s <= e.time_s <= end_s + _BEFORE_A_CHANGE_S
            }
            gaps = {
                name: float(np.median(self._gaps(hand, name, slice(paused[0], paused[-1] + 1))))
                for name in names
            }
            # Of a thing and the container that it is in, the smaller is meant.
            name = min(
                names,
                key=lambda n: (
                    n not in changed or gaps[n] > _AT,
                    gaps[n],
                    self._table.half_size(n).max(),
                ),
            )
            # Hands rest on surfaces, which is worth noting only if something then changes.
            if changed or (end_s - start_s >= _SHORTEST_S and entities[name].kind != Kind.SURFACE):
                yield Touch(name, hand, start_s, max(end_s, start_s + _SHORTEST_S))

    def _is_explained(self, event: StateChange) -> bool:
        return any(
            start_s - _AFTER_A_CHANGE_S
            <= event.time_s
            <= end_s + (_LINGERING_S if event.block in about else _AFTER_A_CHANGE_S)
            for _, about, start_s, end_s in self._spans
        )

    def _cause_of(self, event: StateChange) -> Touch | None:
        candidates = []
        for hand, own in self._hands.items():
            for first, end in runs(self._is_slow(hand) & ~self._is_busy(hand)):
                start_s, end_s = own.times_s[[first, end - 1]].round(3).tolist()
                has_just_come = first > 0 and event.time_s - start_s < _LINGERING_S
                if (
                    has_just_come
                    and start_s - _AFTER_A_CHANGE_S <= event.time_s <= end_s + _BEFORE_A_CHANGE_S
                ):
                    for name in self._log.entities:
                        gap = float(self._gaps(hand, name, slice(first, end)).min())
                        if gap < (_NEAR if name == event.block else _NEAR_ANOTHER):
                            touch = Touch(name, hand, start_s, max(end_s, start_s + _SHORTEST_S))
                            candidates.append(
                                (gap / (_NEAR if name == event.block else _NEAR_ANOTHER), touch)
                            )
        return min(candidates, key=lambda pair: pair[0])[1] if candidates else None

    def _gaps(self, hand: str, name: str, frames: slice) -> Floats:
        """In block widths, from where the object last came to rest."""
        own = self._hands[hand]
        centres = self._table.centres_at(name, own.times_s[frames])
        return gap_to(own.points[frames] - centres, self._table.half_size(name)) / self._unit

    def _is_slow(self, hand: str) -> NDArray[np.bool_]:
        own = self._hands[hand]
        return speeds(own.times_s, own.points) < _PAUSING_SPEED * self._unit

    def _is_busy(self, hand: str) -> NDArray[np.bool_]:
        own = self._hands[hand]
        is_busy = np.zeros(len(own.times_s), bool)
        for hands, _, start_s, end_s in self._spans:
            is_busy[own.during(start_s, end_s)] |= hand in hands
        return is_busy


def _span(contact: ObservedMove | Touch) -> tuple[set[str | None], set[str], float, float]:
    """Its hands, the objects that it is about, and its ends."""
    if isinstance(contact, Touch):
        return {contact.hand}, {contact.block}, contact.start_s, contact.end_s
    about = {contact.block, contact.source, *contact.place.supports}
    return {contact.hand, contact.passed_from}, about, contact.grasp_s, contact.release_s

"""Choose the holds that are touches: those that move nothing, and are no part of other work."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from segmentation.holds import Hold
from segmentation.occlusion import gap_to
from world_model.motion import runs
from world_model.ontology import Kind
from world_model.predicates.states import OPEN
from world_model.recording import ObservedMove, Touch
from world_model.scene import ContactMode
from world_model.tracks import SceneObject, StateChange, Tracks

_BEFORE_A_CHANGE_S, _AFTER_A_CHANGE_S = 1.0, 0.3
_LINGERING_S = 3.0
_SHORTEST_S = 0.15
_APART_S = 0.5
_AT = 0.1
"""A hold's misfit, at a little under a third of a block's width."""
_OVER = 0.5
"""In block widths, from a hand to an outline."""


def touches_among(
    holds: Sequence[Hold], busy: Sequence[ObservedMove | Touch], tracks: Tracks
) -> Iterator[Touch]:
    """The likeliest for each change of state that lacks a cause, and then the plain ones."""
    spans, items = list(map(_span, busy)), {item.name: item for item in tracks.objects}

    def is_free(hold: Hold, margin_s: float) -> bool:
        return not any(
            hold.hand in hands and hold.overlap_s(a, b) > margin_s for hands, _, a, b in spans
        )

    def rank(hold: Hold, event: StateChange | None = None) -> tuple[float, float]:
        """Of a thing and the container that it is in, the smaller is meant."""
        is_changed = event is not None and hold.block == event.block
        return round(hold.misfit - 3 * _AT * is_changed, 2), max(
            items[hold.block].extent(tracks.block_width)
        )

    def taken(hold: Hold) -> Touch:
        end_s = max(hold.end_s, hold.start_s + _SHORTEST_S)
        touch = Touch(hold.block, hold.hand, round(hold.start_s, 3), round(end_s, 3))
        spans.append(_span(touch))
        return touch

    for event in tracks.events:
        causes = (
            hold
            for hold in holds
            if hold.overlap_s(event.time_s - _BEFORE_A_CHANGE_S, event.time_s + _AFTER_A_CHANGE_S)
            > 0
            and is_free(hold, (hold.end_s - hold.start_s) / 2)
        )
        is_explained = any(
            a - _AFTER_A_CHANGE_S
            <= event.time_s
            <= b + (_LINGERING_S if event.block in about else 0)
            for _, about, a, b in spans
        )
        cause = min(causes, key=lambda hold: rank(hold, event), default=None)
        if (
            cause
            and (cause.block == event.block or not is_explained)
            and not _is_within(event, spans)
        ):
            yield taken(cause)
        elif not _is_within(event, spans) and (
            found := next(_at_a_part(event, items[event.block], tracks, spans), None)
        ):
            spans.append(_span(found))
            yield found
    for hold in () if tracks.is_pictured else sorted(holds, key=rank):
        # A hand may lie at an object from the start, and hands rest on surfaces.
        is_meant = hold.start_s > tracks.times_s[0] and items[hold.block].kind != Kind.SURFACE
        is_plain = (
            hold.mode == ContactMode.TOUCH
            and hold.misfit < _AT
            and hold.overlap_s(0, math.inf) >= _SHORTEST_S
        )
        if is_meant and is_plain and is_free(hold, -_APART_S):
            yield taken(hold)


_Span = tuple[set[str | None], set[str], float, float]
"""A contact's hands, the objects that it is about, and its ends."""


def _span(contact: ObservedMove | Touch) -> _Span:
    if isinstance(contact, Touch):
        return {contact.hand}, {contact.block}, contact.start_s, contact.end_s
    about = {contact.block, contact.source, *contact.place.supports}
    hands = {contact.hand, contact.passed_from, contact.helped_by}
    return hands, about, contact.grasp_s, contact.release_s


def _at_a_part(
    event: StateChange, item: SceneObject, tracks: Tracks, spans: Sequence[_Span]
) -> Iterator[Touch]:
    """Each free hand that is over a pictured thing as it opens or shuts.

    The tree finds no hold there, since the hand moves and the thing's outline keeps its place.
    """
    if not (item.box and event.word == OPEN):
        return
    times_s, width = np.array(tracks.times_s), tracks.block_width
    half = np.divide(item.extent(width), 2 * width)
    for hand in tracks.hands:
        is_over = gap_to(tracks.path(hand) - np.divide(item.position, width), half) < _OVER
        for start_s, end_s in (span[2:] for span in spans if hand in span[0]):
            is_over &= (times_s < start_s - _APART_S) | (times_s > end_s + _APART_S)
        for first, end in runs(is_over):
            start_s = max(times_s[first], event.time_s - _BEFORE_A_CHANGE_S)
            end_s = min(times_s[end - 1], event.time_s + _BEFORE_A_CHANGE_S)
            if start_s < event.time_s < end_s and end_s - start_s >= _SHORTEST_S:
                span_s = round(float(start_s), 3), round(float(end_s), 3)
                yield Touch(item.name, hand, *span_s, item.position if item.slide else None)


def _is_within(event: StateChange, spans: Sequence[_Span]) -> bool:
    return any(
        event.block in about and a <= event.time_s <= b + _AFTER_A_CHANGE_S
        for _, about, a, b in spans
    )

"""The places that a hand goes to, in order: to grasp, to put down, or to touch and leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from world_model.motion import Floats, speeds
from world_model.ontology import Kind
from world_model.recording import ObservedMove, Recording

STEP_S = 0.01
"""The shortest segment. It stands in for a pause that a hurried hand skipped."""

_TOUCHING = 0.9
_CLEAR_OF = 1.6
_PAUSING_SPEED = 1.0


@dataclass(frozen=True)
class Visit:
    arrive_s: float
    leave_s: float
    move: int | None = None
    """None for a reach that takes nothing."""
    holding: bool = False
    set_out_s: float = 0.0
    """When a holding hand began to hold."""


def in_sequence(moves: Sequence[ObservedMove]) -> tuple[ObservedMove, ...]:
    """The moves, their events nudged so that each hand and each block does one thing at a time."""
    ordered: list[ObservedMove] = []
    busy_until: dict[str, float] = {}
    for move in sorted(moves, key=lambda move: move.release_s):
        # Named apart from the blocks, since one may be called "left".
        giver, placer = (f"{hand} hand" for hand in (move.passed_from or move.hand, move.hand))
        free_s = max(busy_until.get(name, -STEP_S) for name in (giver, move.block))
        grasp_s = round(max(move.grasp_s, free_s + 2 * STEP_S), 3)
        lift_s = round(max(move.lift_s, grasp_s + STEP_S), 3)
        land_s = round(max(move.land_s, max(lift_s, busy_until.get(placer, 0)) + 3 * STEP_S), 3)
        release_s = round(max(move.release_s, land_s + STEP_S), 3)
        ordered.append(
            replace(move, grasp_s=grasp_s, lift_s=lift_s, land_s=land_s, release_s=release_s)
        )
        busy_until |= {giver: land_s, placer: release_s, move.block: release_s}
    return tuple(sorted(ordered, key=lambda move: move.release_s))


def visits_of(recording: Recording, hand: str) -> list[Visit]:
    visits = []
    for index, move in enumerate(recording.moves):
        handover_s = _handover_s(recording, move)
        if hand == (move.passed_from or move.hand):
            visits.append(Visit(move.grasp_s, move.lift_s, index))
        if hand == move.passed_from:
            visits.append(Visit(handover_s, handover_s, index, True, move.grasp_s))
        if hand == move.hand:
            set_out_s = handover_s if move.passed_from else move.grasp_s
            visits.append(Visit(move.land_s, move.release_s, index, True, set_out_s))
    return sorted([*visits, *_feints(recording, hand, visits)], key=lambda visit: visit.arrive_s)


def _handover_s(recording: Recording, move: ObservedMove) -> float:
    """When the two hands of a pass were last together."""
    if move.passed_from is None:
        return move.lift_s
    freed = (m.release_s for m in recording.moves if m.hand == move.hand and m.land_s < move.land_s)
    earliest_s = max([move.lift_s, *freed]) + 2 * STEP_S
    times_s = np.array(recording.times_s)
    apart = np.linalg.norm(recording.path(move.hand) - recording.path(move.passed_from), axis=1)
    apart[np.isnan(apart) | (times_s < earliest_s) | (times_s > move.land_s)] = np.inf
    together_s = times_s[apart <= apart.min() + 0.5]
    return round(float(np.clip(together_s[-1], earliest_s, move.land_s - STEP_S)), 3)


def _feints(recording: Recording, hand: str, visits: Sequence[Visit]) -> list[Visit]:
    """Times when the empty hand comes up to a block, pauses, and takes nothing."""
    times_s, path = np.array(recording.times_s), recording.path(hand)
    slow = speeds(times_s, path) < _PAUSING_SPEED
    feints: list[Visit] = []
    # Block by block, since among many the hand is never clear of them all.
    for gap in _gaps(recording, path):
        near = np.concatenate([[False], gap < _CLEAR_OF, [False]])
        for start, end in np.flatnonzero(np.diff(near)).reshape(-1, 2):
            paused = times_s[start:end][(slow & (gap < _TOUCHING))[start:end]]
            busy = any(
                (v.set_out_s if v.holding else v.arrive_s) - 0.3 <= times_s[end - 1]
                and times_s[start] <= v.leave_s + 0.3
                for v in (*visits, *feints)
            )
            comes_and_goes = start > 0 and end < len(times_s)
            if comes_and_goes and len(paused) and not busy:
                feints.append(Visit(float(paused[0]), float(paused[-1])))
    return feints


def _gaps(recording: Recording, path: Floats) -> Iterator[Floats]:
    """For each block, its distance from `path` in each frame."""
    for item in recording.objects:
        if item.kind == Kind.BLOCK and len(item.position) == path.shape[1]:
            places = np.tile(item.position, (len(path), 1))
            for move in (move for move in recording.moves if move.block == item.name):
                places[np.searchsorted(recording.times_s, move.land_s) :] = move.destination
            yield np.linalg.norm(path - places / recording.block_width, axis=1)

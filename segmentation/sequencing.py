"""Put what perception measured in an order that hands could have done it in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from world_model.recording import ObservedMove, Recording, Touch

STEP_S = 0.01
"""The least time between two moments of a contact. It stands in for a pause that was skipped."""
_MOMENT_S = 0.05


def in_sequence(recording: Recording) -> Recording:
    """With moments nudged so that each hand and each object does one thing at a time."""
    ordered: list[ObservedMove] = []
    hand_free_s: dict[str, float] = defaultdict(lambda: -STEP_S)
    object_free_s: dict[str, float] = defaultdict(lambda: -STEP_S)
    for move in sorted(_possible(recording), key=lambda move: move.release_s):
        giver = move.passed_from or move.hand
        free_s = max(hand_free_s[giver], object_free_s[move.block])
        grasp_s = round(max(move.grasp_s, free_s + 2 * STEP_S), 3)
        lift_s = round(max(move.lift_s, grasp_s + STEP_S), 3)
        earliest_pass_s = max(lift_s, hand_free_s[move.hand]) + 2 * STEP_S
        land_s = round(max(move.land_s, earliest_pass_s + STEP_S), 3)
        release_s = round(max(move.release_s, land_s + STEP_S), 3)
        move = replace(move, grasp_s=grasp_s, lift_s=lift_s, land_s=land_s, release_s=release_s)
        ordered.append(replace(move, passed_s=_passed_s(recording, move, earliest_pass_s)))
        hand_free_s[giver] = land_s
        hand_free_s[move.hand] = object_free_s[move.block] = release_s
    moves = tuple(sorted(ordered, key=lambda move: move.release_s))
    return replace(recording, moves=moves, touches=_between_moves(recording.touches, moves))


def _possible(recording: Recording) -> Iterator[ObservedMove]:
    """What bears another has landed before that, and what is shut in was let go before."""
    for move in recording.moves:
        limits_s = [load.land_s for load in recording.moves if move.block in load.place.supports]
        if recording.is_pictured:  # There it may have been seen until its drawer was shut.
            limits_s += (e.time_s for e in recording.events if e.block == move.onto and not e.value)
        for limit_s in limits_s:
            if move.lift_s + 3 * _MOMENT_S < limit_s <= move.release_s:
                release_s = round(limit_s - _MOMENT_S, 3)
                move = replace(
                    move, land_s=min(move.land_s, release_s - _MOMENT_S), release_s=release_s
                )
        yield move


def _passed_s(recording: Recording, move: ObservedMove, earliest_s: float) -> float | None:
    """When the two hands of a pass were last together."""
    if move.passed_from is None:
        return None
    times_s = np.array(recording.times_s)
    apart = np.linalg.norm(recording.path(move.hand) - recording.path(move.passed_from), axis=1)
    apart[np.isnan(apart) | (times_s < earliest_s) | (times_s > move.land_s)] = np.inf
    together_s = times_s[apart <= apart.min() + 0.5]
    return round(float(np.clip(together_s[-1], earliest_s, move.land_s - STEP_S)), 3)


def _between_moves(touches: Iterable[Touch], moves: Sequence[ObservedMove]) -> tuple[Touch, ...]:
    """Each cut down to the time in which its hand does nothing else."""
    busy_s = defaultdict(list)
    for move in moves:
        for hand in {move.hand, move.passed_from, move.helped_by}:
            busy_s[hand].append((move.grasp_s, move.release_s))
    kept = []
    for touch in sorted(touches, key=lambda touch: touch.start_s):
        start_s, end_s = max(touch.start_s, STEP_S), touch.end_s
        for from_s, to_s in busy_s[touch.hand]:
            if from_s <= start_s:
                start_s = max(start_s, to_s + 2 * STEP_S)
            else:
                end_s = min(end_s, from_s - 2 * STEP_S)
        if end_s - start_s >= STEP_S:
            kept.append(replace(touch, start_s=round(start_s, 3), end_s=round(end_s, 3)))
            busy_s[touch.hand].append((start_s, end_s))
    return tuple(kept)

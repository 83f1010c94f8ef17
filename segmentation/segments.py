"""Decode the tree's frame labels into the cycle reach, take, put, stack, idle motion.

Grasp, lift-off and release are events that perception found, and boundaries snap to them. Where a
reach begins and where a put becomes a stack, the labels alone decide.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from segmentation.features import features
from segmentation.tree import ACTIVITIES, Tree, probabilities
from segmentation.visits import STEP_S, in_sequence, visits_of
from world_model.demonstration import Demonstration, Segment
from world_model.motion import Floats
from world_model.ontology import Activity
from world_model.recording import Recording

_DOUBT = 0.02
"""Keeps one frame from outvoting a hundred."""


def segment(name: str, recording: Recording, tree: Tree) -> Demonstration:
    recording = replace(recording, moves=in_sequence(recording.moves))
    segments = [s for hand in recording.hands for s in _segments_of(recording, hand, tree)]
    segments.sort(key=lambda segment: (segment.start_s, segment.hand))
    warnings = tuple(doubt.text for doubt in recording.doubts)
    return Demonstration(name, recording.objects, recording.moves, tuple(segments), warnings)


def frame_features(recording: Recording, hand: str) -> Floats:
    """What the tree is shown, for each frame of one hand."""
    recording = replace(recording, moves=in_sequence(recording.moves))
    return features(np.array(recording.times_s), recording.path(hand), visits_of(recording, hand))


def _segments_of(recording: Recording, hand: str, tree: Tree) -> Iterator[Segment]:
    times_s = np.array(recording.times_s)
    rows = frame_features(recording, hand)
    likelihoods = np.log(probabilities(tree, np.nan_to_num(rows)) + _DOUBT)
    # Out of sight, a hand is a little likelier to be idle.
    likelihoods[np.isnan(rows[:, 0])] = [0.3 * (a == Activity.IDLE_MOTION) for a in ACTIVITIES]

    def change_s(first: Activity, second: Activity, earliest_s: float, latest_s: float) -> float:
        """The likeliest moment for `first` to give way to `second`."""
        frames = slice(*np.searchsorted(times_s, (earliest_s, latest_s)))
        odds = likelihoods[frames, ACTIVITIES.index(first)]
        odds = odds - likelihoods[frames, ACTIVITIES.index(second)]
        moments = [earliest_s, *times_s[frames][1:], latest_s]
        return round(float(moments[np.argmax(np.cumsum([0, *odds]))]), 3)

    # Each activity as it begins, with its move. It lasts until the next begins.
    starts: list[tuple[float, Activity, int | None]] = [(0.0, Activity.IDLE_MOTION, None)]
    for visit in visits_of(recording, hand):
        idle_s = starts[-1][0] + (STEP_S if starts[-1][2] is not None else 0)
        if not visit.holding:
            latest_s = max(idle_s, visit.arrive_s - STEP_S)
            reach_s = change_s(Activity.IDLE_MOTION, Activity.REACH, idle_s, latest_s)
            starts.append((reach_s, Activity.REACH, visit.move))
        if visit.move is None:
            starts.append((visit.arrive_s, Activity.IDLE_MOTION, None))
            continue
        move = recording.moves[visit.move]
        if not visit.holding:
            starts.append((move.grasp_s, Activity.TAKE, visit.move))
            starts.append((move.lift_s, Activity.PUT, visit.move))
        elif hand == move.passed_from:
            starts.append((visit.leave_s, Activity.IDLE_MOTION, None))
        else:
            aim_s = visit.set_out_s
            if move.passed_from is None:
                aim_s = change_s(Activity.PUT, Activity.STACK, move.lift_s + STEP_S, move.land_s)
            starts.append((aim_s, Activity.STACK, visit.move))
            starts.append((move.release_s, Activity.IDLE_MOTION, visit.move))

    ends_s = [start[0] for start in starts[1:]]
    ends_s.append(max(recording.times_s[-1], round(starts[-1][0] + STEP_S, 3)))
    for (start_s, activity, index), end_s in zip(starts, ends_s, strict=True):
        if end_s > start_s:
            yield Segment(hand, activity, start_s, end_s, index)

"""Viterbi decoding of the tree's frame labels, with learned transitions and minimum durations."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from world_model.motion import Floats

# As natural logarithms of probabilities.
_UNSEEN_TRANSITION = -14.0
_TOO_SHORT = -3.0
"""A penalty and not a ban, since a hurried hand leaves no time for some activities."""
_SHORTEST_PERCENTILE = 10
_BORROWED_FRAMES = 50


@dataclass(frozen=True)
class Decoder:
    transitions: dict[str, dict[str, int]]
    """How often a frame of one activity was followed by a frame of another, or of the same."""
    shortest_s: dict[str, float]

    def decode(
        self, times_s: Floats, scores: Floats, activities: Sequence[str]
    ) -> list[tuple[str, int]]:
        """The likeliest runs, each with its last frame, given the frames' log-likelihoods."""
        steps = self._log_transitions(activities)
        totals = np.vstack(
            [np.zeros(len(activities)), np.cumsum(scores + steps.diagonal(), axis=0)]
        )
        np.fill_diagonal(steps, -np.inf)
        starts_s = np.concatenate([times_s[:1], times_s[:-1]])
        shortest_s = [self.shortest_s.get(activity, 0) for activity in activities]
        # For a run that ends at each frame, the number of frames that it may start at.
        long_enough = np.searchsorted(starts_s, times_s[:, None] - shortest_s, "right")
        long_enough = np.minimum(long_enough, np.arange(1, len(times_s) + 1)[:, None])

        # Row n of `entered` is the best score with which a run can start before frame n.
        columns, shape = np.arange(len(activities)), totals.shape
        entered, entered_at = np.full(shape, -np.inf), np.zeros(shape, int)
        came_from, began = np.zeros(shape, int), np.zeros(shape, int)
        entering = np.zeros(len(activities))
        for frame in range(len(times_s)):
            fresh = entering - totals[frame]
            entered[frame + 1] = np.maximum(fresh, entered[frame])
            entered_at[frame + 1] = np.where(fresh > entered[frame], frame, entered_at[frame])
            rows = long_enough[frame]
            long, short = entered[rows, columns], entered[frame + 1] + _TOO_SHORT
            began[frame] = np.where(long >= short, entered_at[rows, columns], entered_at[frame + 1])
            ending = totals[frame + 1] + np.maximum(long, short)
            onward = ending[:, None] + steps
            came_from[frame + 1], entering = onward.argmax(axis=0), onward.max(axis=0)

        runs, frame, activity = [], len(times_s) - 1, int(ending.argmax())
        while frame >= 0:
            runs.append((activities[activity], frame))
            first = int(began[frame, activity])
            frame, activity = first - 1, int(came_from[first, activity])
        return runs[::-1]

    def borrowing(self, other: "Decoder", renaming: Mapping[str, str]) -> "Decoder":
        """This decoder with the counts of `other` as a prior, under the activities' new names."""
        rows: dict[str, Counter[str]] = defaultdict(Counter)
        for one, row in other.transitions.items():
            for following, count in row.items():
                share = math.ceil(_BORROWED_FRAMES * count / sum(row.values()))
                rows[renaming.get(one, one)][renaming.get(following, following)] += share
        for one, row in self.transitions.items():
            rows[one].update(row)
        shortest_s = {renaming.get(one, one): own_s for one, own_s in other.shortest_s.items()}
        return Decoder({one: dict(row) for one, row in rows.items()}, shortest_s | self.shortest_s)

    def _log_transitions(self, activities: Sequence[str]) -> Floats:
        rows = (self.transitions.get(activity, {}) for activity in activities)
        counts = np.array([[row.get(following, 0) for following in activities] for row in rows])
        counts += np.eye(len(activities), dtype=int)
        shares = counts / counts.sum(axis=1, keepdims=True)
        return np.log(np.maximum(shares, np.exp(_UNSEEN_TRANSITION)))


def fit_decoder(sequences: Iterable[tuple[Floats, Sequence[str | None]]]) -> Decoder:
    """Count transitions and durations in labelled frames. Unlabelled frames are skipped."""
    transitions: dict[str, Counter[str]] = defaultdict(Counter)
    durations_s = defaultdict(list)
    for times_s, labels in sequences:
        labelled = [
            (time_s, str(label)) for time_s, label in zip(times_s, labels, strict=True) if label
        ]
        for (_, one), (_, following) in pairwise(labelled):
            transitions[one][following] += 1
        for label, run in groupby(labelled, key=lambda pair: pair[1]):
            run_s = [time_s for time_s, _ in run]
            durations_s[label].append(run_s[-1] - run_s[0])
    return Decoder(
        {label: dict(sorted(row.items())) for label, row in sorted(transitions.items())},
        {
            label: round(float(np.percentile(values, _SHORTEST_PERCENTILE)), 3)
            for label, values in sorted(durations_s.items())
        },
    )

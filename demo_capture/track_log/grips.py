"""Tell which hand moves an object: the one that moves as it does.

Nearness alone would not do, since a hand's marker may sit on the wrist and an object's at its end.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from demo_capture.track_log.stays import Stay, Trajectory
from world_model.motion import Floats

# In block widths.
REACH = 6.0
"""The farthest that a hand's marker is from what it holds."""
_TRIAL_DISTANCES = (1.5, 3.0, 5.0)
"""An object that is turned in the hand goes with it only over a longer way."""
_FIDGET = 0.1
_STEADY = 0.5

_MOST_SLIP = 0.75
"""As a share of the distance that the object goes."""
_PASSING_COST = 0.5
_LONGEST_TRIAL_S = 2.0


@dataclass(frozen=True)
class Grips:
    hands: Mapping[str, Trajectory]
    unit: float

    def costs(
        self, stay: Stay, trajectory: Trajectory, half: Floats, *, leaving: bool
    ) -> dict[str, float]:
        """How unlikely it is that each hand took the object away, or brought it, if it may have."""
        moment_s = stay.end_s if leaving else stay.start_s
        span_s = sorted((moment_s, moment_s + (_LONGEST_TRIAL_S if leaving else -_LONGEST_TRIAL_S)))
        frames, step = trajectory.during(*span_s), 1 if leaving else -1
        times_s, points = trajectory.times_s[frames][::step], trajectory.points[frames][::step]
        gone = np.linalg.norm(points - stay.centre, axis=1)
        costs: dict[str, float] = {}
        for (name, hand), distance in product(self.hands.items(), _TRIAL_DISTANCES):
            count = 1 + int(np.argmax(gone >= min(distance * self.unit, gone.max())))
            offsets = hand.at(times_s[:count]) - points[:count]
            seen = ~np.isnan(offsets[:, 0])
            if (
                name in costs
                or seen.sum() < 2
                or np.ptp(gone[:count][seen]) < 2 * _FIDGET * self.unit
            ):
                continue
            offsets = offsets[seen]
            slip = math.dist(offsets[0], offsets[-1]) / np.ptp(gone[:count][seen])
            gap = float(gap_to(offsets[0], half)) / self.unit
            # Further on, the hand must also have kept its distance, which a fall would not let it.
            stretch = np.ptp(np.linalg.norm(offsets, axis=1)) / self.unit
            is_first = distance == _TRIAL_DISTANCES[0]
            if slip < _MOST_SLIP and gap < REACH and (is_first or stretch < 2 * _STEADY):
                costs[name] = 2 * slip + gap / 3 + (0 if is_first else _PASSING_COST)
        return costs

    def escorts(
        self, old: Stay, new: Stay, trajectory: Trajectory, half: Floats
    ) -> dict[str, float]:
        """The hands that rise and sink with an object, and end as far from it as they began."""
        frames = trajectory.during(old.end_s, new.start_s)
        points, found = trajectory.points[frames], {}
        for name, hand in self.hands.items() if len(points) > 2 else ():
            path = hand.at(trajectory.times_s[frames])
            gaps = gap_to(path - points, half) / self.unit
            arches = (own[:, 2].max() - own[[0, -1], 2].max() for own in (points, path))
            if (
                gaps.max() < REACH
                and abs(gaps[-1] - gaps[0]) < 2 * _STEADY
                and min(arches) > self.unit
            ):
                found[name] = float(gaps.mean())
        return found

    def is_held(self, stay: Stay, trajectory: Trajectory, half: Floats) -> bool:
        """For a stay that another follows: whether the hand that brings it is there to the end."""
        brought, taken = (self.costs(stay, trajectory, half, leaving=way) for way in (False, True))
        # At a pass, one hand brings it and the other stays.
        holders = brought | taken if brought and taken else brought or taken
        is_brief = stay.end_s - stay.start_s < _LONGEST_TRIAL_S
        return bool(brought or is_brief) and any(
            self.stays_with(h, stay, trajectory) for h in holders
        )

    def stays_with(self, hand: str, stay: Stay, trajectory: Trajectory) -> bool:
        frames = trajectory.during(stay.start_s, stay.end_s)
        offsets = self.hands[hand].at(trajectory.times_s[frames]) - trajectory.points[frames]
        if np.isnan(offsets).any():
            return False
        return bool(np.ptp(np.linalg.norm(offsets, axis=1)) < _STEADY * self.unit)

    def dwell_edge_s(self, hand: str, moment_s: float, limit_s: float) -> float:
        """How far towards `limit_s` the hand stays where it is at `moment_s`."""
        own, step = self.hands[hand], 1 if limit_s > moment_s else -1
        frames = own.during(*sorted((moment_s, limit_s)))
        times_s, points = own.times_s[frames][::step], own.points[frames][::step]
        if not len(times_s):
            return moment_s
        away = np.linalg.norm(points - points[0], axis=1)
        near = max(_FIDGET * self.unit, 3 * own.noise)
        left = np.flatnonzero(away > max(_STEADY * self.unit, 2 * near))
        return float(times_s[np.flatnonzero(away[: left[0] if len(left) else None] <= near)[-1]])


def likeliest_pair(takers: Mapping[str, float], bringers: Mapping[str, float]) -> tuple[str, str]:
    """The hand that takes an object and the one that brings it, which is usually the same."""

    def cost(pair: tuple[str, str]) -> float:
        return takers[pair[0]] + bringers[pair[1]] + (_PASSING_COST if pair[0] != pair[1] else 0)

    return min(product(takers, bringers), key=cost)


def gap_to(offsets: Floats, half: Floats) -> Floats:
    """The distance from an object's box to points at `offsets` from its centre."""
    return np.linalg.norm(np.maximum(np.abs(offsets) - half, 0), axis=-1)

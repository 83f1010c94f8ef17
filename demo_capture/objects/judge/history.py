"""Choose the support of every stay jointly, by beam search over whole histories."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from demo_capture.objects.judge.pairs import SpatialRelation
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Stay, Thing
from world_model.motion import Floats

Supports = tuple[Stay, ...]
"""The stays that support another: none for the table, and two for a bridge."""
_History = dict[Stay, Supports]


@dataclass(frozen=True)
class Verdict:
    supports: Supports
    chance: float
    inside: float
    """The chance that it is in its support, and not on it."""
    runner_up: Supports


def best_history(
    things: Sequence[Thing], chances: Mapping[Stay, Mapping[Stay, Floats]], settings: Settings
) -> dict[Stay, Verdict]:
    """The best support of each stay, given the chances of its relations to each near stay."""
    stays = sorted((s for t in things for s in t.stays), key=lambda s: (s.since, -s.patch.bottom))
    followers = {old: new for thing in things for old, new in pairwise(thing.stays)}
    beam: list[tuple[float, _History]] = [(0.0, {})]
    for stay in stays:
        options = [(stay.rode_on,)] if stay.rode_on else [*_options(stay, chances[stay], settings)]
        carrier = followers[stay].rode_on if stay in followers else None
        rides = {old for old, new in followers.items() if new is carrier}
        grown = [
            (
                score + _score(stay, option, history, chances[stay], rides, settings),
                {**history, stay: option},
            )
            for score, history in beam
            for option in options
            if stay not in _below(option, history)
        ]
        beam = sorted(grown, key=lambda scored: -scored[0])[: settings.judge.beam_histories]
    verdicts, (top, best) = {}, beam[0]
    for stay, supports in best.items():
        odds = defaultdict[Supports, float](float)
        for score, history in beam:
            odds[history[stay]] += math.exp(score - top)
        own = chances[stay].get(supports[0]) if len(supports) == 1 else None
        inside = 0 if own is None else own[SpatialRelation.IN] / own[: SpatialRelation.BEHIND].sum()
        runner_up = max(odds, key=lambda other: odds[other] * (other != supports))
        verdicts[stay] = Verdict(
            supports, odds[supports] / sum(odds.values()), float(inside), runner_up
        )
    return verdicts


def _options(stay: Stay, chances: Mapping[Stay, Floats], settings: Settings) -> Iterator[Supports]:
    yield ()
    yield from ((lower,) for lower in chances)
    for left, right in combinations(sorted(chances, key=lambda lower: lower.patch.centre), 2):
        one, other = left.patch, right.patch
        is_abreast = abs(one.top - other.top) < min(one.height, other.height)
        is_apart = one.right - other.left < one.width * settings.judge.piers_overlap_widths
        inset = settings.judge.pier_inset_widths
        start, end = one.centre[0] + inset * one.width, other.centre[0] - inset * other.width
        if is_abreast and is_apart and start < stay.patch.centre[0] < end:
            yield left, right


def _below(supports: Supports, history: _History) -> set[Stay]:
    found: set[Stay] = set()
    while supports := tuple(stay for stay in supports if stay not in found):
        found |= set(supports)
        supports = tuple(lower for stay in supports for lower in history.get(stay, ()))
    return found


def _score(
    stay: Stay,
    supports: Supports,
    history: _History,
    chances: Mapping[Stay, Floats],
    rides: set[Stay],
    settings: Settings,
) -> float:
    """The log-likelihood that `stay` has these supports, given the history so far."""
    below, score, judging = _below(supports, history), 0.0, settings.judge
    weights = judging.pier_weights if len(supports) == 2 else judging.support_weights
    unborne = judging.across_weight, 1, 1, 1 if supports else judging.raised_weight
    for lower, own in chances.items():
        if lower in supports:
            score += math.log(own[: SpatialRelation.BEHIND] @ weights + judging.least_chance)
        else:  # What is under its support may look like anything.
            least = judging.lower_in_tower_weight if lower in below else 0
            score += math.log(
                max(least, own[SpatialRelation.ACROSS :] @ unborne) + judging.least_chance
            )
    for lower in () if stay.rode_on else supports:
        leaves_first = (lower.gone_by or np.inf) < (stay.until or np.inf) and lower not in rides
        is_taken = lower.patch.width < settings.roomy_widths * stay.patch.width and any(
            own == (lower,) and other.lasts(stay.since, stay.since)
            for other, own in history.items()
        )
        score += (leaves_first + is_taken) * math.log(judging.least_chance)
    return score

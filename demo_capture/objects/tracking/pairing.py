"""Match departures with arrivals by the Hungarian method, on colour, size and time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from demo_capture.images import Patch
from demo_capture.objects.appearance import alike
from demo_capture.objects.settings import Settings
from demo_capture.objects.settings.carries import CarrySettings
from demo_capture.objects.tracking.changes import Change
from demo_capture.objects.tracking.clip import Clip


@dataclass(frozen=True)
class Leg:
    departure: Change
    arrival: Change
    score: float

    @property
    def ends(self) -> tuple[Change, Change]:
        return self.departure, self.arrival

    @property
    def same_shape(self) -> float:
        """1 if both outlines are as tall for their width."""
        flat, tall = sorted(end.patch.height / end.patch.width for end in self.ends)
        return flat / tall

    @property
    def merit(self) -> float:
        return self.score * self.departure.fit * self.arrival.fit * math.sqrt(self.same_shape)


def pair_up(changes: Iterable[Change], clip: Clip) -> tuple[list[Leg], list[Change]]:
    """The legs in order of arrival, and the changes that no leg accounts for."""
    groups = _rival_groups(changes, clip.settings)
    departures, arrivals = ([g for g in groups if g[0].way == way] for way in (1, -1))
    best = [
        [
            max((_leg(*ends, clip) for ends in product(gone, come)), key=lambda leg: leg.merit)
            for come in arrivals
        ]
        for gone in departures
    ]
    # Squared, so that one plain carry is not given up for two doubtful ones.
    scores = np.reshape([leg.score for row in best for leg in row], (len(best), len(arrivals)))
    gains = np.maximum(scores**2 - clip.settings.carries.least_leg_score**2, 0)
    chosen = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    legs = [best[row][column] for row, column in chosen if gains[row, column]]
    unpaired = (g[0] for g in groups if not any(end in g for leg in legs for end in leg.ends))
    lone = [c for c in unpaired if not any(_accounts_for(leg, c, clip) for leg in legs)]
    return sorted(legs, key=lambda leg: leg.arrival.timing.present), lone


def is_a_nudge(origin: Patch, destination: Patch, clip: Clip) -> bool:
    settings = clip.settings
    least_px = max(settings.nudge_sizes * origin.size, settings.nudge_spans * clip.hand_span)
    return math.dist(origin.centre, destination.centre) < least_px


def _rival_groups(changes: Iterable[Change], settings: Settings) -> list[list[Change]]:
    """Group the outlines of each change, the best first, without its small parts and contents."""
    groups: list[list[Change]] = []
    possible = (c for c in changes if c.chance > settings.carries.least_change_chance)
    for change in sorted(possible, key=lambda change: -change.merit):
        group = next((g for g in groups if _are_rivals(g[0], change, settings.carries)), None)
        if group is None:
            groups.append([change])
        elif change.patch.area > settings.least_part_areas * group[0].patch.area:
            group.append(change)
    return [group[: settings.carries.outlines_tried] for group in groups]


def _are_rivals(one: Change, other: Change, settings: CarrySettings) -> bool:
    """Whether two outlines are of one change. Among like things their times may differ."""
    firsts, lasts = zip(*(sorted((c.seen, c.empty)) for c in (one, other)), strict=True)
    is_meanwhile = max(firsts) < min(lasts)
    is_the_same = is_meanwhile and one.patch.likeness(other.patch) > settings.rival_overlap
    return one.way == other.way and (is_the_same or one.overlaps(other))


def _leg(departure: Change, arrival: Change, clip: Clip) -> Leg:
    left, came, settings = departure.timing, arrival.timing, clip.settings.carries
    likeness = alike(departure.colours, arrival.colours)
    is_in_order = left.present < came.present
    is_covering = likeness < clip.settings.same_likeness and departure.overlaps(arrival)
    if not is_in_order or is_covering or is_a_nudge(departure.patch, arrival.patch, clip):
        return Leg(departure, arrival, 0)
    small, large = sorted((departure.patch.size, arrival.patch.size))
    carry_s = max(clip.seconds(left.absent, came.absent), 0)
    score = (
        math.sqrt(departure.chance * arrival.chance)
        * (1 - settings.colour_weight + settings.colour_weight * likeness)
        * min(1, settings.free_growth_sizes * small / large)
        * math.exp(-carry_s / clip.settings.long_carry_s)
        * math.exp(min(clip.seconds(left.absent, came.present) + settings.hidden_origin_s, 0))
        / settings.held_penalty_ratio ** (departure.is_held + arrival.is_held)
    )
    return Leg(departure, arrival, score)


def _accounts_for(leg: Leg, change: Change, clip: Clip) -> bool:
    """Whether a leg explains a change as a shadow, an occlusion, a pause or a last adjustment."""
    settings = clip.settings.carries
    (first, last), (left, came) = change.timing.span, (end.timing for end in leg.ends)
    is_sure = change.chance > clip.settings.sure_change_chance
    is_its_own = is_sure and change.evidence["repainted"] > clip.settings.nested_share
    if any(change.overlaps(end) if is_its_own else change.adjoins(end) for end in leg.ends):
        return True
    near = leg.arrival.patch.grown(settings.set_straight_sizes * leg.arrival.patch.size)
    is_on_the_way = left.present <= last and first <= came.present and not is_sure
    is_set_straight = came.absent <= last <= clip.after(came.present, clip.settings.search_s)
    is_like = alike(change.colours, leg.arrival.colours) > settings.pause_likeness
    return is_like and (is_on_the_way or (is_set_straight and change.patch.share_in(near) > 0.5))

"""Find each site a place within the robot's reach: where it was seen, or else where suits best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

import numpy as np
from numpy.typing import NDArray

from executor.motion.poses import Vector
from executor.simulation.dimensions import (
    BLOCK_SIZE_M,
    TABLE_NEAR_EDGE_M,
    TABLE_SIZE_M,
    WORK_CENTRE_M,
)
from executor.simulation.sites import Site

REACH_M = (0.40, 0.72, 0.445)
"""The least and the greatest x, and the greatest y either way, at which the gripper works."""
SHOULDER_X_M, FARTHEST_M = 0.09, 0.705
"""The corners of that range are too far from the shoulder."""
_NEAR_ROW_M = 0.52
"""Any nearer, and TIAGo's arm cannot fold enough to fetch a block from behind a tall tower."""
_TALL_M = 0.16
_GAPS_M = (0.12, 0.085, 0.075, 0.06)
"""Between neighbours, from the first that is tried. In that one, a block has room to fall."""
_TIGHT_GAPS_M = (0.06, 0.04, 0.025)
_WIDEST_ROW_GAP_M = 0.10
_LOW_M, _LOW_GAP_M = 0.055, 0.035
"""The palm passes over things so low, so they need room only for the fingers."""
_GRID_M = 0.005
_PUSHING_ROOM_M = 0.06
_SCALES = np.linspace(1, 0.1, 19)


class _Order(Enum):
    AS_SEEN = auto()
    ROWS = auto()
    CENTRED = auto()
    CORNERED = auto()
    """From the far left, which wastes least room."""


@dataclass(frozen=True)
class Preferences:
    given_m: Mapping[Site, Vector]
    """Centres that are not to be changed."""
    seen_m: Mapping[Site, Vector]
    """Centres from any origin."""
    pushes: Mapping[Site, Site | None]
    """Each with the site that it is pushed to, unless that is the bare table."""


def packed_as_seen(
    sites: Sequence[Site], preferences: Preferences, room_m: float
) -> dict[Site, Vector] | None:
    """A thing is moved only as far as the gripper needs, which is `room_m` beside a taller one."""
    return _Packer(sites, preferences, _Order.AS_SEEN, room_m + _GRID_M).centres_m()


def packed(sites: Sequence[Site], preferences: Preferences) -> dict[Site, Vector] | None:
    ways = [
        *product(_GAPS_M, (_Order.ROWS, _Order.CENTRED)),
        *product(_TIGHT_GAPS_M, [_Order.CORNERED]),
    ]
    found = (_Packer(sites, preferences, order, gap_m).centres_m() for gap_m, order in ways)
    return next((centres_m for centres_m in found if centres_m is not None), None)


class _Packer:
    def __init__(
        self, sites: Sequence[Site], preferences: Preferences, order: _Order, gap_m: float
    ) -> None:
        self._sites, self._preferences, self._order = sites, preferences, order
        self._gaps_m = np.array([min(gap_m, _WIDEST_ROW_GAP_M), gap_m])
        is_tall = order == _Order.AS_SEEN and any(s.height_m > _TALL_M for s in sites)
        self._nearest_m = _NEAR_ROW_M if is_tall else REACH_M[0]
        self._wanted_m = self._within_reach_m()
        self._taken: list[tuple[Vector, Site]] = []

    def centres_m(self) -> dict[Site, Vector] | None:
        """Each site takes the best place that is free. The largest and tallest choose first."""
        preferences, centres_m = self._preferences, dict[Site, Vector]()
        rows_m = (_NEAR_ROW_M, _NEAR_ROW_M + BLOCK_SIZE_M + self._gaps_m[0])
        xs = rows_m if self._order == _Order.ROWS else np.arange(*REACH_M[:2], 2 * _GRID_M)
        grid_m = np.array(list(product(xs, np.arange(-0.44, 0.441, _GRID_M)))).round(4)
        for site in sorted(self._sites, key=self._priority):
            target = preferences.pushes.get(site)
            goal_m = centres_m.get(target) if target else None
            centre_m = preferences.given_m.get(site)
            if centre_m is None:
                centre_m = self._best_m(site, grid_m, goal_m)
            elif site.has_closure and not self._is_free(centre_m[None], site)[0]:
                return None
            if centre_m is None:
                return None
            centres_m[site] = centre_m
            self._taken.append((centre_m, site))
            if goal_m is not None:
                behind_m = _PUSHING_ROOM_M * np.array([self._is_seen(site), 1])
                lane = Site(np.abs(centre_m - goal_m) + site.size_m + behind_m, height_m=np.inf)
                self._taken.append(((centre_m + goal_m) / 2, lane))
        return centres_m

    def _best_m(self, site: Site, grid_m: Vector, goal_m: Vector | None) -> Vector | None:
        origin_m, weights = self._wanted_m.get(site, np.array(WORK_CENTRE_M)), (1.0, 0.4)
        if self._is_seen(site):
            grid_m, weights = np.vstack([origin_m, grid_m]), (1, 1)
        elif goal_m is not None:  # What is to be pushed goes in line with where it is pushed to.
            origin_m, weights = goal_m, (3, 1)
        elif self._order == _Order.CORNERED:
            origin_m, weights = np.full(2, 2.0), (1, 0.2)
        if not len(free_m := grid_m[self._is_free(grid_m, site)]):
            return None
        return free_m[np.linalg.norm((free_m - origin_m) * weights, axis=1).round(6).argmin()]

    def _is_seen(self, site: Site) -> bool:
        return self._order == _Order.AS_SEEN and site in self._wanted_m

    def _priority(self, site: Site) -> tuple[object, ...]:
        preferences = self._preferences
        return (
            site not in preferences.given_m,
            site in preferences.given_m and site.has_closure,
            site not in preferences.pushes.values(),
            site not in preferences.pushes,
            not self._is_seen(site),
            -round(float(np.prod(site.size_m)), 5),
            -site.height_m,
        )

    def _worked_m(self, site: Site) -> Vector:
        """A thing is pushed from behind."""
        if self._order == _Order.AS_SEEN and site in self._preferences.pushes:
            return np.outer((-1.0, 1.0), site.size_m / 2 + _LOW_GAP_M)
        return site.worked_m

    def _is_free(self, grid_m: Vector, site: Site) -> NDArray[np.bool_]:
        x, y = (grid_m[:, None] + self._worked_m(site)).transpose(2, 0, 1)
        nearest_m = REACH_M[0] if site.has_closure else self._nearest_m
        reached = (x >= nearest_m - 1e-6) & (x <= REACH_M[1] + 1e-6) & (np.abs(y) <= REACH_M[2])
        free = (reached & (np.hypot(x - SHOULDER_X_M, y) <= FARTHEST_M)).all(axis=1)
        least_m, most_m = grid_m - site.size_m / 2, grid_m + site.size_m / 2
        free &= (least_m[:, 0] > TABLE_NEAR_EDGE_M) & (least_m[:, 1] > -TABLE_SIZE_M[1] / 2)
        free &= most_m[:, 1] < TABLE_SIZE_M[1] / 2
        if site.has_closure:
            free &= most_m[:, 0] < TABLE_NEAR_EDGE_M + TABLE_SIZE_M[0]
        for centre_m, other in self._taken:
            is_low = self._is_seen(site) and max(site.height_m, other.height_m) <= _LOW_M
            apart_m = np.abs(grid_m - centre_m) - (other.size_m + site.size_m) / 2
            free &= (apart_m >= (_LOW_GAP_M if is_low else self._gaps_m) - 1e-6).any(axis=1)
        return free

    def _within_reach_m(self) -> dict[Site, Vector]:
        """The seen places about the middle of the reach, drawn together only if they must be."""
        if not (seen_m := self._preferences.seen_m):
            return {}
        places_m = np.array(list(seen_m.values()))
        places_m -= (places_m.min(axis=0) + places_m.max(axis=0)) / 2
        worked_m = [self._worked_m(site) for site in seen_m]
        least_m = (self._nearest_m, -REACH_M[2]) - np.array([m.min(axis=0) for m in worked_m])
        most_m = REACH_M[1:] - np.array([m.max(axis=0) for m in worked_m])
        axes = zip(places_m.T, least_m.T, most_m.T, WORK_CENTRE_M, strict=True)
        return dict(zip(seen_m, np.array([next(_fits_m(*axis)) for axis in axes]).T, strict=True))


def _fits_m(places_m: Vector, least_m: Vector, most_m: Vector, middle_m: float) -> Iterator[Vector]:
    """Along one axis, the places at each scale at which one shift brings all within bounds."""
    for scale in _SCALES:
        low_m, high_m = (least_m - scale * places_m).max(), (most_m - scale * places_m).min()
        if low_m <= high_m or scale == _SCALES[-1]:
            yield scale * places_m + np.clip(middle_m, low_m, high_m)

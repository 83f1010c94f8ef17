"""The features from which the judge classifies the spatial relation of two outlines.

The constants here define those numbers, so run `make judges` after changing any.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.settings.judging import JudgeSettings
from world_model.motion import Floats
from world_model.poses import Point

_COLUMNS = np.array([0.06, 0.28, 0.5, 0.72, 0.94])
"""Shares of an outline's width at which its top and foot are read."""
_FOOT_HEIGHTS, _TOP_HEIGHTS = 0.15, 0.3


class SpatialRelation(IntEnum):
    ON = 0
    IN = 1
    ACROSS = 2
    """It rests on the other with its middle off it, as a bridge does on one pier."""
    BEHIND = 3
    BESIDE = 4
    """Or in front."""
    RAISED = 5
    """It is higher up, on something else."""


@dataclass(frozen=True)
class Pair:
    """Two outlines. A photo gives only those, and a video or the user may add the other fields."""

    upper: Patch
    lower: Patch
    is_bare: bool = False
    """Whether `lower` was outlined while the place of `upper` was empty."""
    elsewhere: Patch | None = None
    """The outline of `upper` at another place, which shows how much of it is hidden here."""
    let_go_at: Point | None = None
    """Where the hand went, if `upper` is only the last detection before it went out of sight."""
    repainted: float | None = None
    """The share of the top of `lower` that looks different with `upper` there and away."""
    foot_on_lower: float | None = None
    """Near 1 if the empty place of the foot has the colours of `lower`, and 0 if the ground's."""
    is_hollow: bool | None = None
    """Whether `lower` is hollow, if that is known."""
    are_alike: bool = False
    """Whether their colours are alike. The outline of the upper one may then stop short."""

    def features(self) -> Floats:
        upper, lower, hull = self.upper, self.lower, self.lower.hull
        across = upper.centre[0] - lower.centre[0]
        shares = _COLUMNS if across >= 0 else _COLUMNS[::-1]  # A mirror changes nothing.
        own, other = (patch.left + shares * patch.width for patch in (upper, lower))
        tops, feet = _ends(upper, own)
        rims, bases = _ends(lower, own)
        height = min(upper.height, lower.height)
        lower_tops, lower_feet = _ends(lower, other)
        sides = np.array([upper.width, upper.height, lower.width, lower.height])
        gaps = [
            upper.bottom - lower.top,
            lower.bottom - upper.bottom,
            upper.top - lower.top,
            abs(across),
        ]
        outlines = [
            *np.log(sides[1:] / sides[0]),
            *(np.divide.outer(gaps, sides).ravel() / 2),
            *(share for p in (upper, lower) for share in (p.solidity, p.hull.mask.mean())),
            upper.share_in(lower),
            upper.share_in(hull),
            lower.share_in(upper),
            lower.share_in(upper.hull),
            3 * upper.without(lower).share_in(hull) * (1 - upper.share_in(lower)),
            3 * (lower.share_in(upper.hull) - lower.share_in(upper)) * lower.area / upper.area,
            foot_of(upper).share_in(hull),
            foot_of(upper).share_in(lower.grown(2)),
            *np.nan_to_num(2 * (feet - rims) / height, nan=-1),
            *np.nan_to_num((bases - feet) / height, nan=-1),
            *np.nan_to_num(
                2 * np.array([upper.bottom - feet, tops - upper.top]) / upper.width
            ).ravel(),
            *np.nan_to_num(
                2 * np.array([lower.bottom - lower_feet, lower_tops - lower.top]) / lower.width
            ).ravel(),
        ]
        return np.tanh([*outlines, *self._video_features()])

    def _video_features(self) -> list[float]:
        upper, lower, other = self.upper, self.lower, self.elsewhere
        found = [
            float(self.is_bare),
            float(self.are_alike),
            0.0 if self.is_hollow is None else 2.0 * self.is_hollow - 1,
        ]
        for share in (self.repainted, self.foot_on_lower):
            found += [0, 0] if share is None else [1, 2 * share - 1]
        if other is None:
            found += [0] * 5
        else:
            ratios = upper.width / other.width, upper.height / other.height, upper.size / other.size
            found += [1, *(3 * np.log(ratios)), (upper.bottom - other.bottom) / other.size / 4]
        if self.let_go_at is None:
            return [*found, 0, 0, 0]
        x, y = np.subtract(self.let_go_at, (lower.centre[0], lower.top))
        return [*found, 1, 2 * abs(x) / lower.width, y / lower.height]


def are_near(upper: Patch, lower: Patch, settings: JudgeSettings) -> bool:
    """Whether the one may rest on the other at all."""
    reach = settings.near_px + settings.near_sizes * min(upper.size, lower.size)
    if (lower.distances_to(np.array(upper.centre)) > max(upper.width, upper.height) + reach).any():
        return False
    return upper.grown(reach).share_in(lower.hull) > 0


def foot_of(patch: Patch) -> Patch:
    """The lowest pixels of each column."""
    return patch.lowest(_FOOT_HEIGHTS + 2 / patch.height)


def top_of(lower: Patch, under: Patch) -> Patch:
    """The highest pixels of `lower` in the columns that it shares with `under`. It may be empty."""
    rows, columns = np.cumsum(lower.mask, axis=0), np.arange(lower.left, lower.right)
    shared = (columns >= under.left) & (columns < under.right)
    return Patch(lower.left, lower.top, lower.mask & (rows <= _TOP_HEIGHTS * lower.height) & shared)


def _ends(patch: Patch, xs: Floats) -> tuple[Floats, Floats]:
    """The top and the bottom of some columns of the picture; NaN where the patch has none."""
    offsets = np.floor(xs).astype(int) - patch.left
    columns = patch.mask[:, np.clip(offsets, 0, patch.width - 1)]
    filled = np.where(columns.any(axis=0) & (offsets >= 0) & (offsets < patch.width), 0, np.nan)
    return patch.top + columns.argmax(0) + filled, patch.bottom - columns[::-1].argmax(0) + filled

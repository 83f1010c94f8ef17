"""Places side by side on a surface or in a container, in its own frame."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from executor.motion.poses import Vector
from executor.simulation.shapes import KNOB_M

Spot = tuple[float, float]

FINGER_GAP_M = 0.028
"""Around each thing in a container of unknown size."""
_DEEPEST_M, _WIDEST_M = 0.3, 0.45
"""A support of unknown size gets the proportions that fit these best."""
_GAPS_TRIED_M = np.arange(0.002, 0.08, 0.002)
_RING = np.exp(1j * np.linspace(0, math.tau, 32, endpoint=False))


@dataclass(frozen=True)
class Slots:
    centres_m: Vector
    gap_m: float
    """The least between a thing and a neighbour or the edge. It is negative if they do not fit."""


@dataclass(frozen=True)
class _Grid:
    counts: Vector
    """Rows and columns."""
    strip_m: Vector
    """Kept free between the halves of one of them, for a post."""

    def span_m(self, cell_m: Vector, gap_m: float) -> Vector:
        return cell_m * self.counts + gap_m * (self.counts + 1) + self.strip_m

    def centres_m(self, pitch_m: Vector) -> Vector:
        indices = np.array(list(np.ndindex(*self.counts))) - (self.counts - 1) / 2
        return indices * pitch_m + np.sign(indices) * self.strip_m / 2


@dataclass(frozen=True)
class Load:
    """What a support is to carry at once."""

    count: int
    cell_m: Vector
    """The depth and width that each thing needs."""
    is_round: bool = False
    has_post: bool = False

    def in_box(self, inner_m: Vector, least_gap_m: float = 0.0) -> Slots:
        def gaps_m(grid: _Grid) -> Vector:
            return (inner_m - grid.span_m(self.cell_m, 0)) / (grid.counts + 1)

        grid = max(self._grids(), key=lambda grid: round(gaps_m(grid).min(), 6))
        centres_m = grid.centres_m(self.cell_m + gaps_m(grid).clip(least_gap_m))
        return Slots(centres_m, float(gaps_m(grid).min()))

    def in_ellipse(self, inner_m: Vector) -> Slots:
        ways = []
        for grid in self._grids():
            for gap_m in _GAPS_TRIED_M if grid.counts.prod() > 1 else _GAPS_TRIED_M[-1:]:
                centres_m = self._innermost_m(grid, gap_m)
                filled = np.linalg.norm(self._outlines_m(centres_m) / (inner_m / 2), axis=1).max()
                ways.append(Slots(centres_m, min(gap_m, (1 - filled) * inner_m.min() / 2)))
        return max(ways, key=lambda slots: round(slots.gap_m, 6))

    def box_m(self, gap_m: float) -> Vector:
        """The depth and width that leave such gaps."""
        spans_m = (grid.span_m(self.cell_m, gap_m) for grid in self._grids())
        span_m = min(spans_m, key=lambda m: max(m[0] / _DEEPEST_M, m[1] / _WIDEST_M))
        return np.array([span_m[0], span_m.max()])

    def circle_m(self, gap_m: float) -> Vector:
        outlines_m = (self._outlines_m(self._innermost_m(grid, gap_m)) for grid in self._grids())
        radius_m = min(np.linalg.norm(points_m, axis=1).max() for points_m in outlines_m)
        return np.full(2, 2 * (radius_m + gap_m))

    def _grids(self) -> Iterator[_Grid]:
        for rows in range(1, self.count + 1):
            counts = np.array([rows, math.ceil(self.count / rows)])
            for axis in np.eye(2, dtype=int) if self.has_post else np.zeros((1, 2), int):
                yield _Grid(counts + axis * (counts % 2), (KNOB_M + FINGER_GAP_M) * axis)

    def _innermost_m(self, grid: _Grid, gap_m: float) -> Vector:
        centres_m = grid.centres_m(self.cell_m + gap_m)
        return centres_m[np.linalg.norm(centres_m, axis=1).argsort(kind="stable")[: self.count]]

    def _outlines_m(self, centres_m: Vector) -> Vector:
        unit = np.column_stack([_RING.real, _RING.imag])
        outline_m = (unit if self.is_round else np.sign(unit[4::8])) * self.cell_m / 2
        return (centres_m[:, None] + outline_m).reshape(-1, 2)

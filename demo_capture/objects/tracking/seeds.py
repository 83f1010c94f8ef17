"""Find the intervals in which each thumbnail cell keeps one colour. Changes lie between them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from demo_capture.images import Patch
from demo_capture.objects.appearance import colour_distance
from demo_capture.objects.tracking.clip import Clip
from demo_capture.video.footage import CELL_PX
from world_model.motion import Floats


@dataclass(frozen=True)
class Seed:
    """One end of a stable interval: a hint that something came to its cell, or went."""

    cell: tuple[int, int]
    since: int
    until: int
    beyond: int
    """The nearest frame of the neighbouring interval."""

    @property
    def is_arrival(self) -> bool:
        return self.beyond < self.since

    @property
    def edge(self) -> int:
        return self.since if self.is_arrival else self.until

    def around(self, reach_px: float, shape: tuple[int, ...]) -> Patch:
        point = (np.array(self.cell[::-1]) + 0.5) * CELL_PX
        return Patch.of_box([*(point - reach_px), *(point + reach_px)], shape)


class Seeds:
    """A queue of seeds. Strong, lasting changes of a quiet cell near a hand's stop come first."""

    def __init__(self, clip: Clip) -> None:
        settings = clip.settings.hints
        self._clip, ends = clip, _interval_ends(clip)
        rows, columns, since, until, _ = ends[:, :5].astype(int).T
        gaps, contrasts = ends[:, 5:].T
        is_bounded = (since == 0) | (until == clip.last)
        lasting_s = clip.times_s[until] - clip.times_s[since] + is_bounded * settings.unfilmed_s
        unrest = cv2.blur(clip.restlessness, (settings.unrest_cells,) * 2)[rows, columns]
        worth = np.minimum(lasting_s, settings.full_worth_s)
        worth[is_bounded] *= settings.clip_end_weight
        worth *= np.sqrt(np.minimum(contrasts, settings.full_worth_levels))
        worth /= (settings.half_worth_spans + gaps) * (settings.half_worth_unrest_share + unrest)
        order = np.argsort(-worth, kind="stable")
        order = order[worth[order] >= settings.least_hint_share * worth.max(initial=0)]
        self._left = ends[order, :5].astype(int)

    def pop(self) -> Seed | None:
        if not len(self._left):
            return None
        (row, column, *moments), self._left = self._left[0].tolist(), self._left[1:]
        return Seed((row, column), *moments)

    def drop(self, patch: Patch, is_arrival: bool, seen: int, first: int, last: int) -> None:
        """Remove the seeds that one change of a patch between two frames explains."""
        clip, (rows, columns, since, until, beyond) = self._clip, self._left.T
        cells = clip.cells_of(patch.grown(CELL_PX / 2))
        if is_arrival:
            is_meanwhile = (beyond < since) & (beyond <= last) & (since >= first)
        else:
            is_meanwhile = (beyond > until) & (beyond >= first) & (until <= last)
        self._left = self._left[
            ~(cells[rows, columns] & is_meanwhile & (since <= seen) & (seen <= until))
        ]


def _interval_ends(clip: Clip) -> Floats:
    """A row for each: a seed's fields, the least gap of a hand meanwhile, and the contrast."""
    settings, times_s = clip.settings, clip.times_s
    settled, anchor = clip.cells(0).copy(), clip.cells(0).copy()
    shape = settled.shape[:2]
    centres = (np.moveaxis(np.indices(shape)[::-1], 0, -1) + 0.5).astype(np.float32) * CELL_PX
    since, until, steady_since = np.zeros((3, *shape), int)
    far_spans, lost_spans = settings.hints.far_hand_spans, settings.hints.lost_hand_spans
    is_known, gaps = np.zeros(shape, np.bool_), np.full(shape, far_spans)
    # Of the change that began each cell's interval: the frame before, the hand's gap, the contrast.
    opening, found = np.full((*shape, 3), -1.0), list[Floats]()

    def close(cells: NDArray[np.bool_], closing: Floats) -> None:
        intervals = np.column_stack([*np.nonzero(cells), since[cells], until[cells]])
        found.extend(np.hstack([intervals, change[cells]]) for change in (opening, closing))

    for index in range(clip.last + 1):
        cells = clip.cells(index)
        if index < clip.last and clip.is_idle[index]:
            until[until == index - 1] = index
            continue
        is_free = ~(clip.arm_cells(index) & clip.is_skin(cells))
        stirs = (colour_distance(cells, anchor) > settings.steady_levels) | ~is_free
        anchor[stirs], steady_since[stirs] = cells[stirs], index
        lasts = times_s[index] - times_s[steady_since] >= settings.steady_s
        is_steady = is_free & (lasts | (index in (0, clip.last)))
        gap = np.full(shape, far_spans if clip.hands[index] else lost_spans)
        for side, hand in clip.hands[index].items():
            apart = np.hypot(*(centres - hand.grasp_point).T).T / clip.hand_span
            gap = np.minimum(gap, apart + clip.haste_spans[side][index])
        gaps, contrast = np.minimum(gaps, gap), colour_distance(cells, settled)
        is_same = is_free & is_known & (contrast <= settings.changed_levels)
        if (is_new := is_steady & ~is_same).any():
            close(is_new & is_known, np.dstack([steady_since, gaps, contrast]))
            opening[is_new] = np.dstack([np.where(is_known, until, -1), gaps, contrast])[is_new]
            settled[is_new], since[is_new] = cells[is_new], steady_since[is_new]
            is_known |= is_new
        until[is_steady], gaps[is_steady] = index, gap[is_steady]
    close(is_known, np.full_like(opening, -1))
    ends = np.vstack(found)
    return np.asarray(ends[ends[:, 4] >= 0])

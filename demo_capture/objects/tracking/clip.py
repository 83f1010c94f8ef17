"""Cached measurements of footage for tracking: colours, hands, and differences between frames."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

import cv2
import numpy as np

from demo_capture.hands.landmarks import hand_mask
from demo_capture.hands.tracking import name_hands
from demo_capture.images import Image, Mask, Patch, Window
from demo_capture.objects import appearance
from demo_capture.objects.appearance import colour_distance, histogram, to_lab
from demo_capture.objects.settings import Settings
from demo_capture.video.footage import CELL_PX, Footage
from demo_capture.video.stabilisation import transformed
from world_model.motion import Floats, speeds

_FRAMES_KEPT, _THUMBNAILS_KEPT, _DIFFERENCES_KEPT = 48, 600, 8
_JITTER_S = 0.01
"""Frames' times are rounded by less than this."""
_RESTLESS_STEP = 3
"""In frames. It defines a feature of the fitted model of changes."""


class Clip:
    """Times are frame numbers. A cell is one pixel of a frame's thumbnail."""

    def __init__(self, footage: Footage, settings: Settings, frames: int | None = None) -> None:
        self.footage, self.settings, self.shape = footage, settings, footage.shape
        self.times_s: Floats = np.array(footage.times_s[:frames])
        self.hands = name_hands(footage.times_s[:frames], footage.hands[:frames])
        spans = [hand.span for hands in self.hands for hand in hands.values()]
        usual_px = max(self.shape) * settings.hands.usual_span_share
        self.hand_span = float(np.percentile(spans or usual_px, settings.hands.span_percentile))
        self.last = len(self.times_s) - 1
        self.corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self.shape[::-1]
        self.image = footage.image
        self.lab = lru_cache(_FRAMES_KEPT)(lambda index: to_lab(footage.image(index)))
        self.cells = lru_cache(_THUMBNAILS_KEPT)(lambda index: to_lab(footage.thumbnails[index]))
        self.arms = lru_cache(_FRAMES_KEPT)(self._arms)
        self.arm_cells = lru_cache(_THUMBNAILS_KEPT)(lambda i: self._cells_under(self.arms(i)))
        self.fingers = lru_cache(_FRAMES_KEPT)(self._fingers)
        self.difference = lru_cache(_DIFFERENCES_KEPT)(self.difference_in)

    @cached_property
    def is_idle(self) -> list[bool]:
        """For each frame, whether it only repeats the one before."""
        return [False, *(a is b for a, b in pairwise(self.footage.thumbnails[: self.last + 1]))]

    @property
    def stirring_s(self) -> float:
        return self.seconds(0, self.last) * (1 - float(np.mean(self.is_idle)))

    def after(self, index: int, seconds: float) -> int:
        """The frame so much later, or earlier if negative; at least one away, if there is one."""
        found = int(np.searchsorted(self.times_s, self.times_s[index] + seconds - _JITTER_S))
        found = max(found, index + 1) if seconds > 0 else min(found, index - 1)
        return min(max(found, 0), self.last)

    def seconds(self, start: int, end: int) -> float:
        return float(self.times_s[end] - self.times_s[start])

    def camera_travel_px(self, one: int, other: int) -> float:
        then, now = (transformed(self.corners, self.footage.views[i]) for i in (one, other))
        return float(np.abs(then - now).max())

    def slack_px(self, one: int, other: int) -> int:
        """How far a still thing may seem to shift: stabilising cannot undo parallax."""
        travel = min(1, self.camera_travel_px(one, other) / self.settings.far_camera_px)
        return 1 + int(self.settings.changes.most_parallax_px * travel)

    def difference_in(self, index: int, other: int, window: Window = np.s_[:, :]) -> Floats:
        pictures = self.lab(index)[window], self.lab(other)[window]
        slack_px = self.slack_px(index, other)
        return appearance.difference(*pictures, slack_px, self.settings.changed_levels)

    def changed_share(self, patch: Patch, index: int, other: int) -> float:
        return float(self.difference_in(index, other, patch.window())[patch.mask].mean())

    def touches_edge(self, patch: Patch) -> bool:
        return bool(patch.edges_touched(self.shape, self.settings.edge_px))

    def cells_of(self, patch: Patch) -> Mask:
        return self._cells_under(patch.on_canvas(self.shape))

    @cached_property
    def restlessness(self) -> Floats:
        """For each cell, the share of the time in which it changes, as a person's body does."""
        steps = pairwise(map(self.cells, range(0, self.last + 1, _RESTLESS_STEP)))
        stirs = (colour_distance(*step) > self.settings.steady_levels for step in steps)
        counts = sum(stirs, np.zeros(self.cells(0).shape[:2]))
        return np.asarray(counts / max(self.last // _RESTLESS_STEP, 1))

    @cached_property
    def skin(self) -> Floats:
        """The histogram of the hands' colours."""
        settings = self.settings.hands
        if not (samples := self.footage.skin()[None]).size:
            return np.zeros(1)
        lab = to_lab(samples)
        # Landmarks also fall on what is in front of a hand.
        apart = np.linalg.norm(lab[..., 1:] - np.median(lab[0, :, 1:], axis=0), axis=-1)
        most = settings.skin_spread_medians * np.median(apart) + settings.skin_spread_levels
        return histogram(lab, Patch(0, 0, apart <= most))

    def is_skin(self, colours: Image) -> Mask:
        chances = appearance.back_projection(colours, self.skin, self._room)
        return chances > self.settings.hands.skin_chance

    @cached_property
    def tips(self) -> dict[str, Floats]:
        """For each hand and frame, the grasp point and the five fingertips; NaN if it is unseen."""
        found = {side: np.full((self.last + 1, 6, 2), np.nan) for side in ("left", "right")}
        for index, hands in enumerate(self.hands):
            for side, hand in hands.items():
                found[side][index] = np.vstack([hand.grasp_point, hand.landmarks[4::4]])
        return found

    @cached_property
    def speeds(self) -> dict[str, Floats]:
        """Each hand's speed in each frame, in hand spans a second."""
        paths = {side: tips[:, 0] / self.hand_span for side, tips in self.tips.items()}
        return {side: np.nan_to_num(speeds(self.times_s, path)) for side, path in paths.items()}

    @cached_property
    def haste_spans(self) -> dict[str, Floats]:
        """A penalty for each hand's speed, as the distance that would make a grasp as unlikely."""
        settings = self.settings.hands
        slow, haste_s, most = settings.slow_spans_per_s, settings.haste_s, settings.most_haste_spans
        return {side: np.clip(haste_s * (own - slow), 0, most) for side, own in self.speeds.items()}

    def gaps_spans(self, patch: Patch, frames: Sequence[int]) -> Floats:
        """Each frame's distance from the patch's box to the nearest fingertip; infinite if none."""
        gaps = patch.distances_to(np.hstack([tips[frames] for tips in self.tips.values()]))
        return np.asarray(np.nan_to_num(gaps, nan=np.inf).min(axis=1) / self.hand_span)

    def clearest(self, patch: Patch, frames: Sequence[int]) -> int:
        """The first of the frames in which the hands are well away from a patch, or farthest."""
        gaps = np.minimum(self.gaps_spans(patch, frames), self.settings.hands.away_spans)
        return frames[int(gaps.argmax())]

    def is_held(self, patch: Patch, frames: Sequence[int], empty: Sequence[int]) -> bool:
        """Whether a hand is at the patch in all `frames`, and not resting there in `empty`."""
        paths = np.array([tips[:, 0] for tips in self.tips.values()])
        grasps, idle = paths[:, list(frames)], paths[:, list(empty)].reshape(-1, 2)
        apart_spans = np.linalg.norm(grasps[:, :, None] - idle, axis=-1) / self.hand_span
        rests = (apart_spans < self.settings.nudge_spans).any(axis=-1)
        is_near = patch.distances_to(grasps) < self.settings.reach_spans * self.hand_span
        return bool((is_near & ~rests).any(axis=0).all())

    def stop_gap_spans(self, patch: Patch, first: int, last: int) -> float:
        """How near a hand comes to stopping at a patch between two frames."""
        settings = self.settings.hands
        frames, found = slice(first, last + 1), []
        for side, tips in self.tips.items():
            gaps = patch.distances_to(tips[frames]) / self.hand_span
            found.append((gaps[:, 0] + gaps.min(axis=1)) / 2 + self.haste_spans[side][frames])
        is_lost = np.isnan(found).all(axis=0).mean() > settings.lost_frames_share
        nearest = float(np.nan_to_num(found, nan=np.inf).min())
        return min(nearest, settings.unseen_hand_spans) if is_lost else nearest

    @cached_property
    def _room(self) -> Floats:
        return histogram(self.lab(0)) + 1e-4

    def _cells_under(self, mask: Mask) -> Mask:
        rows, columns = self.footage.thumbnails[0].shape[:2]
        middles = mask[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
        return np.pad(middles, ((0, 1), (0, 1)))[:rows, :columns]

    def _fingers(self, index: int) -> Mask:
        """The mask of the hands' visible skin. Landmarks alone would include what hides them."""
        mask = hand_mask(list(self.hands[index].values()), self.shape)
        if mask.any():
            mask[mask] = self.is_skin(self.lab(index)[mask])
        return mask

    def _arms(self, index: int) -> Mask:
        """Roughly where the hands and forearms are, and what the camera no longer sees."""
        settings = self.settings.hands
        canvas = np.zeros(self.shape, np.uint8)
        if self.slack_px(0, index) > 1:
            in_view = transformed(self.corners, self.footage.views[index]).astype(np.int32)
            canvas = cv2.fillConvexPoly(canvas + 1, in_view, (0,))
        for hand in self.hands[index].values():
            hand.paint(canvas, 1)
            wrist = hand.landmarks[0]
            way = (wrist - hand.centre) / (np.linalg.norm(wrist - hand.centre) + 1e-6)
            ends = np.rint([wrist, wrist + way * settings.forearm_spans * hand.span])
            width_px = max(2, round(settings.forearm_width_spans * hand.span))
            cv2.line(canvas, *ends.astype(int).tolist(), 1, width_px)
        return canvas.view(np.bool_)

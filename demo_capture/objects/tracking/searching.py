"""Find one object in one frame.

The network looks only at a window, which the hand and the object's colours place. Its masks are
then weighed against plain evidence, since alone it drifts onto the hand, jumps to a look-alike, or
takes a whole tower for the block on top.
"""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from demo_capture.hands.landmarks import hand_mask
from demo_capture.images import Mask, Patch, blobs, reshaped
from demo_capture.objects.appearance import alike, back_projection, histogram
from demo_capture.objects.masks import window_around, without_specks
from demo_capture.objects.networks.sam import Embedding, Memory, Proposal, Sam
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.trails import Sighting, Trail
from demo_capture.objects.tracking.watching import Watch
from world_model.motion import Floats
from world_model.poses import Point

STEP_S = 0.2
"""Between two looks of the network. A hand seldom leaves the window in this time."""
_LEAST_SCORE, _MEMORABLE_SCORE = 0.2, 0.35
_UNRECALLED = 0.8
"""What a mask keeps of its score if it comes from a prompt, not from the network's memory."""
_SIZE_RANGE = (0.7, 1.5)
"""Beside the smallest and the largest areas so far, what costs a mask nothing."""
_RIVAL_AREAS = (0.3, 3)
_STANDING, _PLAINLY_STANDING = 0.45, 0.7
"""Shares of another object's edges that are in place."""
_PROMISING = 0.12
"""The likelihood of a spot, by colour and change, at which it is worth a look."""
_HINTS = 5
_LEAST_AREA_PX = 8


class Searcher:
    def __init__(
        self, sam: Sam, clip: Clip, watch: Watch, others: Sequence[Watch], trails: Sequence[Trail]
    ) -> None:
        """`others` watch what rests meanwhile, and `trails` are of what else is on its way."""
        self._sam, self._clip, self._others = sam, clip, others
        self._trails = [trail for trail in trails if trail.last.index > watch.plain]
        self.start = Sighting(watch.plain, watch.patch)
        embedding = self._embed(watch.plain, watch.patch.centre)
        self.start = Sighting(watch.plain, self._in_full(embedding, watch.stay.seen))
        lab = clip.lab(watch.plain)
        self._background = histogram(lab)
        self._colours = self._colours_lately = histogram(lab, self.start.patch)
        self._most_area = self._least_area = float(self.start.patch.area)
        self._given = sam.memorise(embedding, self.start.patch)
        self._recent: list[Memory] = []

    def find(self, last: Sighting, index: int, centre: Point | None = None) -> Sighting | None:
        clip = self._clip
        novel = clip.changed(self.start.index, index)
        hands = hand_mask(list(clip.hands[index].values()), clip.shape)
        expected, spread = self._expected(last, index)
        nearness = _bell(clip.shape, expected, spread)
        side = max(3, round(self.start.patch.size * 0.6))
        peaks = cv2.blur(self._likelihood(index, novel, hands), (side, side)) * nearness
        _, strongest, _, peak = cv2.minMaxLoc(peaks)
        if last.index < clip.after(index, -2 * STEP_S) and strongest < _PROMISING:
            return None
        embedding = self._embed(index, centre or (peak if strongest > _PROMISING else expected))
        rivals = self._rivals(embedding, index)
        recalled, pointer = self._sam.recall(embedding, self._given, self._recent)
        prompted = list(self._sam.at_points(embedding, _hints(peaks, embedding, side)))
        for proposal in recalled[:1]:
            prompted += self._trimmed(embedding, proposal.patch, novel, rivals)
        scores = {
            proposal: (1 if proposal in recalled else _UNRECALLED)
            * (0.4 + 0.6 * proposal.quality)
            * (0.4 + 0.6 * float(nearness[int(patch.centre[1]), int(patch.centre[0])]))
            * self._resemblance(patch, index)
            * self._freedom(patch, novel, hands, rivals)
            for proposal in (*recalled, *prompted)
            if (patch := proposal.patch).area > _LEAST_AREA_PX
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < _LEAST_SCORE:
            return None
        patch = without_specks(best.patch)
        if scores[best] > _MEMORABLE_SCORE:
            self._recent = [*self._recent[-1:], self._sam.memorise(embedding, patch, pointer)]
            self._adapt(patch, index, is_recalled=best in recalled)
        return Sighting(index, patch, scores[best])

    def _resemblance(self, patch: Patch, index: int) -> float:
        too_small = (patch.area / self._least_area / _SIZE_RANGE[0]) ** 0.7
        too_large = (_SIZE_RANGE[1] * self._most_area / patch.area) ** 2
        own = histogram(self._clip.lab(index), patch)
        colours = max(alike(self._colours, own), 0.8 * alike(self._colours_lately, own))
        return min(1.0, too_small, too_large) * colours**1.5

    def _freedom(self, patch: Patch, novel: Mask, hands: Mask, rivals: dict[Patch, float]) -> float:
        """Low for pixels that are a hand's or another object's, or that have not changed."""
        fresh = (patch.pixels(novel) | patch.overlap(self.start.patch)[patch.mask]).mean()
        shares = (
            max(rival.share_in(patch), patch.share_in(rival) * (match > _PLAINLY_STANDING))
            for rival, match in rivals.items()
        )
        unclaimed = np.interp(max(shares, default=0), (0.3, 1), (1, 0.1))
        return float(unclaimed * min(1, 0.1 + 1.2 * fresh) * (1 - 0.8 * patch.pixels(hands).mean()))

    def _adapt(self, patch: Patch, index: int, *, is_recalled: bool) -> None:
        """Little by little, as the object turns and comes nearer or goes away."""
        self._most_area = max(self._most_area, min(patch.area, 1.1 * self._most_area))
        if is_recalled:
            self._least_area = min(self._least_area, max(patch.area, 0.8 * self._least_area))
            colours = histogram(self._clip.lab(index), patch)
            self._colours_lately = (self._colours_lately + colours) / 2

    def _rivals(self, embedding: Embedding, index: int) -> dict[Patch, float]:
        """Other objects of its size in the window, each with how plainly it is there."""
        window = Patch.of_box(embedding.window, self._clip.shape)

        def is_like(patch: Patch) -> bool:
            return _RIVAL_AREAS[0] < patch.area / self._most_area < _RIVAL_AREAS[1]

        rivals: dict[Patch, float] = {}
        for other in self._others:
            is_near = other.stay.since <= index and window.holds(other.patch.centre)
            if is_near and is_like(other.patch) and other.patch.share_in(self.start.patch) < 0.3:
                match = max(other.match(index), min(0.6, other.match_foot(index)))
                rivals |= {other.patch: match} if match > _STANDING else {}
        for trail in self._trails:
            seen = min(trail.sightings[1:], key=lambda seen: abs(seen.index - index))
            if abs(self._clip.seconds(seen.index, index)) < STEP_S and is_like(seen.patch):
                rivals[seen.patch] = 1.0
        return rivals

    def _in_full(self, embedding: Embedding, outlined: int) -> Patch:
        """With whatever of it has been uncovered since it was outlined."""
        clip, patch, index = self._clip, self.start.patch, self.start.index
        fuller = {}
        for found in self._sam.at_points(embedding, np.array([patch.innermost])):
            added = found.patch.without(patch.grown(1))
            if (
                found.quality > 0.8
                and patch.share_in(found.patch) > 0.85
                and 0.15 < added.area / patch.area < 1.3
                and clip.changed_share(added, outlined, index) > 0.6
                and added.pixels(clip.arms(index)).mean() < 0.2
            ):
                fuller[found.patch] = found.quality
        return max(fuller, key=fuller.__getitem__, default=patch)

    def _likelihood(self, index: int, novel: Mask, hands: Mask) -> Floats:
        """For each pixel, from its colour and from whether it has changed."""
        lab, arms = self._clip.lab(index), Patch.around(self._clip.arms(index))
        others = (self._background + histogram(lab, arms)) / 2 if arms.area else self._background
        own = self.start.patch.on_canvas(novel.shape)
        weights = np.where(novel, np.float32(1), np.where(own, np.float32(0.5), np.float32(0.05)))
        weights[hands] *= 0.5
        return np.asarray(back_projection(lab, self._colours, others) * weights, np.float32)

    def _expected(self, last: Sighting, index: int) -> tuple[Point, float]:
        """Where the object would be if it kept its place in the hand, and how far off it may be."""
        clip = self._clip
        then, now = clip.hands[last.index], clip.hands[index]
        size = max(self.start.patch.size, 0.3 * clip.hand_span)
        near = [side for side in clip.touching(last.patch, last.index, 0.4) if side in now]
        if not near:
            gap_s = min(clip.seconds(last.index, index), 1)
            return last.patch.centre, size + gap_s * 5 * clip.hand_span
        shifts = (now[side].grasp_point - then[side].grasp_point for side in near)
        shift = 0.7 * max(shifts, key=lambda shift: math.hypot(*shift))
        return tuple(last.patch.centre + shift), size + math.hypot(*shift)

    def _trimmed(
        self, embedding: Embedding, patch: Patch, novel: Mask, rivals: Iterable[Patch]
    ) -> list[Proposal]:
        """Masks for the part of `patch` that is new, in case it has spread over a support."""
        parts = [reshaped(patch.mask & novel[patch.window()], cv2.MORPH_OPEN, 1)]
        parts += [patch.mask & ~patch.overlap(r) for r in rivals if r.share_in(patch) > 0.5]
        pieces = (blobs(part, 0.2 * self._most_area, patch.left, patch.top)[:1] for part in parts)
        boxes = [piece.box for largest in pieces for piece in largest][:3]
        # Between two of a kind there is no edge to find, but the object's own shape is known.
        height = patch.width * self.start.patch.height / self.start.patch.width
        if abs(height / patch.height - 1) > 0.2:
            boxes.append((patch.left, patch.top, patch.right, round(patch.top + height)))
        found = [found for box in boxes for found in self._sam.in_box(embedding, box)]
        if height < 0.8 * patch.height:
            top = Patch.around(patch.mask[: round(height)], patch.left, patch.top)
            found.append(Proposal(top, quality=0.7, stability=1))
        return found

    def _embed(self, index: int, centre: Point) -> Embedding:
        window = window_around(self.start.patch, centre, self._clip.shape)
        return self._sam.embed(self._clip.image(index), window, (1, 1))


def _bell(shape: tuple[int, ...], centre: Point, spread: float) -> Floats:
    down, across = (
        np.exp(-0.5 * ((np.arange(side, dtype=np.float32) - middle) / spread) ** 2)
        for side, middle in zip(shape, centre[::-1], strict=True)
    )
    return np.asarray(np.outer(down, across), np.float32)


def _hints(peaks: Floats, embedding: Embedding, apart_px: int) -> Floats:
    """The likeliest points of the window."""
    left, top, right, bottom = embedding.window
    left_over, points = peaks[top:bottom, left:right].copy(), []
    for _ in range(_HINTS):
        _, strength, _, point = cv2.minMaxLoc(left_over)
        if strength > 0.05:
            points.append(point)
            cv2.circle(left_over, point, apart_px, 0, -1)
    return np.add(np.reshape(points, (-1, 2)), (left + 0.5, top + 0.5))

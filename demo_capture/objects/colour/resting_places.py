"""Follow blocks from one resting place to the next, since a carried block cannot be followed.

A block stays where it is until its colour vanishes there and a like blob comes to rest elsewhere,
brought by a hand that then lets go.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from demo_capture.hands.landmarks import Hand
from demo_capture.images import Mask, Patch, blobs, reshaped
from demo_capture.objects.colour.palette import BACKGROUND
from demo_capture.objects.colour.stays import Stay
from demo_capture.objects.colour.views import View, grips
from demo_capture.objects.settings.colour import RestSettings

_Blobs = dict[int, list[Patch]]


class RestingPlaces:
    def __init__(
        self, first: View, patches: Sequence[Patch], labels: Sequence[int], settings: RestSettings
    ) -> None:
        self._labels, self._settings = labels, settings
        self._areas = [patch.area for patch in patches]
        self.current = [Stay(n, patch, 0, 0, let_go=True) for n, patch in enumerate(patches)]
        self.stays = list(self.current)
        """Every stay so far, in order of arrival."""
        self._recent: deque[tuple[View, _Blobs]] = deque()
        self._hands: list[Sequence[Hand]] = []
        self._redrawn_s = first.time_s
        self._clutter = {label: self._unclaimed(first, label) for label in set(labels)}
        self._first_clutter = dict(self._clutter)

    def update(self, view: View) -> None:
        self._hands.append(view.hands)
        for stay in self.current:
            self._look_at(stay, view)
        sought = {self._labels[stay.block] for stay in self.current if stay.missing}
        fresh = {label: self._fresh(view, label) for label in sorted(sought)}
        self._recent.append((view, fresh))
        while view.time_s - self._recent[0][0].time_s > self._settings.memory_s:
            self._recent.popleft()
        # Lowest first, so that a tower that is moved whole keeps its order.
        for label, blob in sorted(_each(fresh), key=lambda found: -found[1].bottom):
            still = self._while_still(label, blob, self._coincides)
            if view.time_s - still[0].time_s >= self._settings.still_s and self._released(
                blob, still
            ):
                self._settle(label, blob, view, sure=True)
        if view.time_s - self._redrawn_s >= self._settings.redraw_s:
            self._redraw(view)

    def finish(self) -> None:
        """Accept a block that the hand is just leaving as the video ends."""
        view, fresh = self._recent[-1]
        for label, blob in _each(fresh):
            still = self._while_still(label, blob, self._lies_within)
            held = view.gripping(blob) and not self._hand_withdrew(blob, still)
            if len(still) > 1 and not held and not view.unfound_hand_at(blob):
                self._settle(label, blob, view, sure=False)

    def _look_at(self, stay: Stay, view: View) -> None:
        exposed = stay.patch.mask.copy()
        for other in self.current:
            if other.since > stay.since:
                exposed &= ~stay.patch.overlap(other.patch)
        if np.count_nonzero(exposed) < self._settings.least_exposed_share * stay.patch.area:
            return
        window = stay.patch.window()
        present = view.labels[window][exposed] == self._labels[stay.block]
        stay.emptiness = float(np.mean(~present & ~view.hidden[window][exposed]))
        stay.missing = bool(present.mean() < self._settings.present_share)
        if not stay.missing:
            stay.last_seen, stay.vacated = view.index, None
            stay.let_go = stay.let_go or view.clear_of_hands(stay.patch)
        elif stay.vacated is None and stay.emptiness > self._settings.vacated_share:
            stay.vacated = view.index
        if stay.vacated is None:
            for hand in view.gripping(stay.patch):
                stay.taker_rightness = hand.rightness

    def _unclaimed(self, view: View, label: int) -> Mask:
        """Pixels of a block's colour that are no block."""
        return np.asarray(
            reshaped(view.labels == label, cv2.MORPH_DILATE, 1)
            & ~self._claimed(view, self._alike(label), margin=self._settings.claim_margin_px)
        )

    def _alike(self, label: int) -> list[Stay]:
        return [stay for stay in self.current if self._labels[stay.block] == label]

    def _claimed(self, view: View, stays: Sequence[Stay], margin: int = 0) -> Mask:
        claimed = np.zeros(view.labels.shape, np.bool_)
        for stay in stays:
            stay.patch.paint(claimed, True)
        return reshaped(claimed, cv2.MORPH_DILATE, margin) if margin else claimed

    def _fresh(self, view: View, label: int) -> list[Patch]:
        """Blobs of a missing block's colour and size that were not there before."""
        alike = self._alike(label)
        areas = [self._areas[stay.block] for stay in alike if stay.missing]
        mask = (view.labels == label) & ~self._clutter[label] & ~self._claimed(view, alike)
        # What a departed block uncovers of its neighbour is no arrival.
        uncovering = [
            gone
            for gone in self.current
            if gone.emptiness > self._settings.uncovering_share
            and any(s is not gone and not s.missing and s.patch.adjoins(gone.patch) for s in alike)
        ]
        least = self._settings.least_blob_areas * min(areas)
        uncovered = self._claimed(view, uncovering, margin=self._settings.uncovered_margin_px)
        return [
            blob
            for blob in blobs(self._tidied(mask, min(areas) ** 0.5), least)
            if np.count_nonzero(~blob.pixels(uncovered) & ~blob.pixels(view.hidden)) >= least
            and blob.area <= self._settings.most_blob_areas * max(areas)
            and blob.solidity > self._settings.least_blob_solidity
        ]

    def _while_still(
        self, label: int, blob: Patch, same: Callable[[Patch, Patch], bool]
    ) -> list[View]:
        """The latest run of views that have `blob` where it is now."""
        views: list[View] = []
        for view, fresh in reversed(self._recent):
            if not any(same(other, blob) for other in fresh.get(label, ())):
                break
            views.append(view)
        return views[::-1]

    def _released(self, blob: Patch, still: Sequence[View]) -> bool:
        now = still[-1]
        if now.gripping(blob):
            return False
        if now.unfound_hand_at(blob):
            return now.time_s - still[0].time_s > self._settings.still_under_skin_s
        return True

    def _settle(self, label: int, blob: Patch, view: View, sure: bool) -> None:
        if not any(earlier.touches(blob) for earlier, _ in self._recent):
            return
        old = self._likeliest_mover(label, blob, sure)
        if old is None:
            return
        old.until = view.index
        others = [stay for stay in self._alike(label) if stay is not old]
        whole = (view.labels == label) & ~self._clutter[label] & ~self._claimed(view, others)
        least_px = blob.area * self._settings.least_redrawn_areas
        patch = max(
            blobs(self._tidied(whole, blob.size), least_px), key=blob.likeness, default=blob
        )
        self.current[old.block] = Stay(
            old.block, patch, view.index, view.index, cut_short=not sure and view.touches(blob)
        )
        self.stays.append(self.current[old.block])
        for stay in self.current:
            if stay.since < view.index and stay.patch.adjoins(old.patch):
                self._outline_again(stay, view)
        for colour, clutter in self._clutter.items():
            uncovered = self._unclaimed(view, colour) & old.patch.on_canvas(clutter.shape)
            self._clutter[colour] = clutter | uncovered

    def _likeliest_mover(self, label: int, blob: Patch, sure: bool) -> Stay | None:
        alike = self._alike(label)
        missing = [stay for stay in alike if stay.missing]
        gone = [stay for stay in missing if stay.vacated is not None]
        if not gone:
            # The hand may hide the old place. That is no proof if there is a twin, or a mere scrap.
            least = self._settings.whole_areas
            whole = [stay for stay in missing if blob.area > least * self._areas[stay.block]]
            return whole[0] if len(whole) == 1 and (len(alike) == 1 or not sure) else None
        return max(gone, key=lambda stay: self._frames_gripped(blob, stay) + stay.emptiness)

    def _frames_gripped(self, blob: Patch, gone: Stay) -> int:
        """How long the hand that took `gone` was at `blob`, before it took anything else."""
        start, settings = gone.vacated or 0, self._settings
        took_next = [
            stay.vacated
            for stay in self.stays
            if stay.vacated is not None
            and stay.vacated > start
            and abs(stay.taker_rightness - gone.taker_rightness) < settings.same_taker_rightness
        ]
        meanwhile = self._hands[start : min(took_next, default=None)]
        return sum(
            grips(hand, blob, settings)
            and abs(hand.rightness - gone.taker_rightness) < settings.same_hand_rightness
            for hands in meanwhile[-settings.most_carried_frames :]
            for hand in hands
        )

    def _redraw(self, view: View) -> None:
        """Keep up with nudges, drift and light, for colours of which no block is under way."""
        self._redrawn_s = view.time_s
        for label, clutter in self._clutter.items():
            alike = self._alike(label)
            if any(stay.missing for stay in alike):
                continue
            untouched = [stay for stay in alike if not view.touches(stay.patch)]
            for stay in untouched:
                self._outline_again(stay, view)
            if len(untouched) == len(alike):
                seen = np.where(view.hidden, clutter, self._unclaimed(view, label))
                self._clutter[label] = seen | self._first_clutter[label]

    def _outline_again(self, stay: Stay, view: View) -> None:
        label, patch = self._labels[stay.block], stay.patch
        window = patch.window(self._settings.redraw_sizes * self._areas[stay.block] ** 0.5)
        labels, before = view.labels[window], patch.on_canvas(view.labels.shape)[window]
        twins = self._claimed(view, [other for other in self._alike(label) if other is not stay])
        gained = (labels == label) & ~self._first_clutter[label][window] & ~view.hidden[window]
        gained &= _distance_to(before) < _distance_to(twins[window])
        kept = before & ((labels != BACKGROUND) | view.hidden[window])
        mask = self._tidied(gained | kept, patch.size)
        least_px = patch.area * self._settings.least_redrawn_areas
        parts = blobs(mask, least_px, window[1].start, window[0].start)
        best = max(parts, key=patch.likeness, default=patch)
        if best.area < self._settings.most_uncovered_areas * self._areas[stay.block]:
            stay.patch = best

    def _coincides(self, earlier: Patch, blob: Patch) -> bool:
        return earlier.likeness(blob) > self._settings.still_overlap

    def _lies_within(self, earlier: Patch, blob: Patch) -> bool:
        """As it does when a hand uncovers a block that keeps still."""
        of_earlier, of_blob = self._settings.uncovered_shares
        least = max(of_earlier * earlier.area, of_blob * blob.area)
        return np.count_nonzero(earlier.overlap(blob)) > least

    def _tidied(self, mask: Mask, block_px: float) -> Mask:
        """Without specks, threads and small holes."""
        closed = reshaped(mask, cv2.MORPH_CLOSE, block_px * self._settings.hole_sizes)
        return reshaped(closed, cv2.MORPH_OPEN, block_px * self._settings.thread_sizes)

    def _hand_withdrew(self, blob: Patch, still: Sequence[View]) -> bool:
        """Whether the hand has drawn away or opened while the block kept still."""
        hands = [hand for view in still for hand in view.gripping(blob)]
        gaps = [np.linalg.norm(hand.fingertips - blob.centre, axis=1).mean() for hand in hands]
        gripping = np.quantile(gaps, self._settings.grip_quantile)
        return bool(gaps[-1] - gripping > self._settings.withdrawn_spans * hands[-1].span)


def _each(fresh: _Blobs) -> Iterator[tuple[int, Patch]]:
    return ((label, blob) for label, found in fresh.items() for blob in found)


def _distance_to(mask: Mask) -> np.typing.NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3))

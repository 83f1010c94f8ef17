"""A site: a place with two frames, of which one may show an object there and one does not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from demo_capture.images import Mask, Patch, blobs, reshaped
from demo_capture.objects.appearance import alike, colour_distance, histogram, outline_contrast
from demo_capture.objects.networks.sam import Proposal
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.seeds import Seed
from demo_capture.video.footage import CELL_PX
from world_model.motion import Floats
from world_model.poses import Point
from world_model.tracks import Box


@dataclass(frozen=True, eq=False)
class Site:
    clip: Clip
    outliner: Outliner
    seen: int
    empty: int
    blob: Patch
    """What has changed there."""
    boxes: tuple[Box, ...] = ()
    points: tuple[Point, ...] = ()
    """Further prompts."""
    with_shade: Patch | None = None
    like: Patch | None = None
    """The thing's outline at another place."""

    @cached_property
    def difference(self) -> Floats:
        return self.clip.difference(self.seen, self.empty)

    @cached_property
    def reaching_in(self) -> list[Patch]:
        """What has changed all the way to an edge of the picture."""
        least_px = self.blob.area * self.clip.settings.sites.least_arm_areas
        pieces = blobs(reshaped(self.difference == 1, cv2.MORPH_OPEN, 1), least_px)
        return [piece for piece in pieces if self.clip.touches_edge(piece)]

    @cached_property
    def window(self) -> Patch:
        settings, blob, wider = self.clip.settings.sites, self.blob, self.with_shade
        frame = wider if wider and wider.size < settings.most_shade_sizes * blob.size else blob
        return self.outliner.window_around(frame, self.clip.shape, closeness=settings.closeness)

    @property
    def may_show_a_thing(self) -> bool:
        """A quick test before SAM is run. The frame with the object should have stronger edges."""
        clip, blob, settings = self.clip, self.blob, self.clip.settings
        if blob.size < max(CELL_PX + 1, settings.smallest_spans * clip.hand_span):
            return False
        here, there = (outline_contrast(clip.lab(i), blob)[0] for i in (self.seen, self.empty))
        is_shade = clip.changed_share(blob, self.seen, self.empty) < settings.sites.shade_share
        is_weaker = here <= settings.sites.weaker_edge_ratio * there
        if here <= settings.faint_edge_levels and (is_weaker or is_shade):
            return False
        colours = histogram(clip.lab(self.seen), blob)
        is_skin = alike(clip.skin, colours) > settings.sites.skin_likeness
        is_an_arm = is_skin and any(blob.share_in(arm) > 0.5 for arm in self.reaching_in)
        gap_spans = clip.stop_gap_spans(blob, *sorted((self.seen, self.empty)))
        return not is_an_arm and gap_spans < settings.sites.farthest_hand_spans

    def outlines(self) -> tuple[list[Proposal], list[Proposal]]:
        """SAM's masks from point prompts, and those from box prompts."""
        settings = self.clip.settings.sites
        blob, image = self.blob, self.clip.image(self.seen)
        points = np.unique(np.array([blob.innermost, *self.points]), axis=0)
        # Where a block covers another of its colour, nothing changes.
        covered_px = settings.covered_widths * blob.width
        boxes = [np.add(blob.box, (-1, -1, 1, down)) for down in (1, covered_px)]
        shaped = [self.like.stretched(blob.width / self.like.width)] if self.like else []
        shaped = [
            Patch.around(Patch(blob.left, blob.top, own.mask).on_canvas(image.shape))
            for own in shaped
        ]
        boxes += (np.array(own.box) for own in shaped)
        pointed, boxed = self.outliner.close_up(image, self.window, points, [*boxes, *self.boxes])
        # Nor is there an edge between the two, so its known shape or the change may be best.
        boxed += (Proposal(p, settings.shape_quality, settings.assumed_stability) for p in shaped)
        overlaps = (proposal.patch.likeness(blob) for proposal in (*pointed, *boxed))
        is_missed = max(overlaps, default=0) < self.clip.settings.same_overlap
        if is_missed and blob.solidity > self.clip.settings.convex_share:
            boxed.append(Proposal(blob, settings.blob_quality, settings.assumed_stability))
        return pointed, boxed

    def halves(self, whole: Patch, halfway: int) -> Iterator["Site"]:
        """Two sites: the part of an outline that changes before a frame, and the part after it."""
        for seen, empty in ((self.seen, halfway), (halfway, self.empty)):
            changed = whole.mask & (self.clip.difference_in(seen, empty, whole.window()) > 0)
            least_px = whole.area * self.clip.settings.least_part_areas
            pieces = blobs(reshaped(changed, cv2.MORPH_OPEN, 1), least_px, *whole.box[:2])
            for blob in pieces[:1]:
                yield Site(self.clip, self.outliner, seen, empty, blob, like=blob)

    def admits(self, patch: Patch) -> bool:
        """Whether it has changed enough to be worth scoring, and is no hand."""
        clip, settings = self.clip, self.clip.settings
        landmarks = (hand.landmarks for hand in clip.hands[self.seen].values())
        return bool(
            settings.smallest_spans < patch.size / clip.hand_span < settings.sites.largest_spans
            and (patch.pixels(self.difference) > 0).mean() > 1 - settings.nested_share
            and patch.pixels(clip.fingers(self.seen)).mean() < settings.sites.most_fingers_share
            and all(np.mean([*map(patch.holds, own)]) < settings.nested_share for own in landmarks)
        )


def site_of(seed: Seed, clip: Clip, outliner: Outliner) -> Site:
    (seen, empty), settings = _clearest(seed, clip), clip.settings
    near_px = CELL_PX + settings.sites.point_reach_spans * clip.hand_span
    reaches_px = CELL_PX / 2, near_px, settings.sites.blob_reach_spans * clip.hand_span
    cell, near, around = (seed.around(reach_px, clip.shape) for reach_px in reaches_px)
    window, lab = around.window(), clip.lab(seen)
    difference = clip.difference_in(seen, empty, window)
    hues = cv2.absdiff(lab[window], (*np.median(cell.pixels(lab), axis=0).tolist(), 0))
    is_like = cv2.add(hues[..., 1], hues[..., 2]) < settings.sites.same_hue_levels
    own, other = (
        reshaped(clip.fingers(i)[window].copy(), cv2.MORPH_DILATE, settings.rim_px)
        for i in (seen, empty)
    )
    is_free = ~own & (is_like | ~other)

    def piece(mask: Mask) -> Patch | None:
        solid = reshaped(reshaped(mask & is_free, cv2.MORPH_OPEN, 1), cv2.MORPH_CLOSE, 1)
        pieces = blobs(solid, settings.least_area_px, around.left, around.top)
        return next((p for p in pieces if cell.share_in(p) > settings.sites.least_cell_share), None)

    if (with_shade := piece(difference > 0)) is None:
        return Site(clip, outliner, seen, empty, cell)
    blob = piece(difference == 1) or with_shade
    of_one_hue, points = piece((difference > 0) & is_like) or blob, (blob.within(near).innermost,)
    # A blob that runs on into an arm is no guide to the thing's size.
    is_cut = clip.touches_edge(blob) or blob.grown(settings.rim_px).share_in(around) < 1
    runs_on = is_cut or blob.solidity < settings.sites.ragged_solidity
    is_large = of_one_hue.size > settings.sites.least_hue_spans * clip.hand_span
    if runs_on and is_large and of_one_hue.solidity > settings.sites.least_hue_solidity:
        return Site(clip, outliner, seen, empty, of_one_hue, points=points)
    overlap = of_one_hue.likeness(blob)
    differs = settings.sites.least_hue_overlap < overlap < settings.same_mask_share
    return Site(clip, outliner, seen, empty, blob, (of_one_hue.box,) * differs, points, with_shade)


def _clearest(seed: Seed, clip: Clip) -> tuple[int, int]:
    """A frame in the seed's interval and one beyond it that differ least around its cell."""
    settings = clip.settings.sites
    search_s, levels = clip.settings.search_s, clip.settings.changed_levels
    way, tried = -1 if seed.is_arrival else 1, settings.frames_tried
    reach = max(settings.least_clear_cells, round(settings.clear_spans * clip.hand_span / CELL_PX))
    farthest = np.clip(clip.after(seed.edge, -way * search_s), seed.since, seed.until)
    within, outside = (
        np.unique(np.linspace(one, other, tried).round().astype(int))[::way].tolist()
        for one, other in (
            (farthest, seed.edge),
            (seed.beyond, clip.after(seed.beyond, way * search_s)),
        )
    )
    rows, columns = window = tuple(slice(max(at - reach, 0), at + reach + 1) for at in seed.cell)
    offsets = (np.indices(clip.restlessness.shape).T - seed.cell).T / reach
    weights = np.exp(-settings.clear_focus * (offsets**2).sum(axis=0))[window]
    ours, theirs = (np.array([clip.cells(i)[window] for i in own]) for own in (within, outside))
    our_arms, their_arms = (
        np.array([(clip.arm_cells(i)[window] * weights).sum() for i in own])
        for own in (within, outside)
    )
    apart = colour_distance(ours[:, None], theirs[None])
    unlike = np.clip(apart / levels - settings.free_changes, 0, settings.most_cost_changes)
    costs = (unlike * weights).sum(axis=(2, 3))
    frames_apart = np.abs(np.subtract.outer(within, outside))
    costs += our_arms[:, None] + their_arms + settings.cost_per_frame * frames_apart
    at_the_cell = apart[:, :, seed.cell[0] - rows.start, seed.cell[1] - columns.start]
    contrast = min(at_the_cell[-1, 0], settings.full_contrast_changes * levels)
    costs[at_the_cell < settings.least_contrast_share * contrast] = np.inf
    one, other = np.unravel_index(costs.argmin(), costs.shape)
    return within[one], outside[other]

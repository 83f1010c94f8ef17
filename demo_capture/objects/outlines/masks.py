"""Ask SAM for the regions of a picture that may be an object, a part of one, or the table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from demo_capture.images import Image, Patch, blobs
from demo_capture.objects.appearance import to_lab
from demo_capture.objects.networks.sam import Embedding, Proposal, Sam
from demo_capture.objects.settings import Settings
from demo_capture.objects.settings.outlines import MaskSettings
from world_model.motion import Floats
from world_model.tracks import Box


@dataclass(frozen=True)
class Outliner:
    sam: Sam
    settings: Settings

    def everything(
        self, image: Image, interest: Callable[[Floats], Floats], most_points: int
    ) -> list[Proposal]:
        """Masks from the point prompts that `interest` ranks highest, the largest mask first.

        Bare table may take up all the best ranks, so some prompts are kept for salient points.
        """
        settings = self.settings.masks
        height, width = image.shape[:2]
        tiles = _tiles_for(width, height, settings)
        embedding = self.sam.embed(image, (0, 0, width, height), tiles)
        points, radii = _region_centres(image, settings)
        worth = interest(points) * np.minimum(radii, settings.full_radius_px)
        ranked = np.argsort(-worth, kind="stable")
        best, rest = np.split(ranked, [round(most_points * (1 - settings.salient_share))])
        rest = rest[np.argsort(-(worth * _salience(image, points, settings))[rest], kind="stable")]
        found = self.confirmed(embedding, points[np.append(best, rest)[:most_points]] + 0.5)
        return sorted(found, key=lambda proposal: -proposal.patch.area)

    def window_around(self, patch: Patch, shape: tuple[int, ...], closeness: float = 1) -> Patch:
        """A square for the network to look at, with room for the thing's surroundings."""
        settings = self.settings.masks
        side = settings.window_sides / closeness * max(patch.width, patch.height)
        sides = np.minimum(max(side, settings.least_window_px), shape[1::-1])
        corner = np.clip(np.subtract(patch.centre, sides / 2), 0, shape[1::-1] - sides)
        return Patch.of_box([*corner, *(corner + sides)], shape)

    def close_up(
        self, image: Image, window: Patch, points: Floats, boxes: Sequence[Box | Floats]
    ) -> tuple[list[Proposal], list[Proposal]]:
        """The masks for the points, and those for the boxes. Even an empty box gets a mask."""
        embedding = self.sam.embed(image, window.box, (1, 1))
        boxed = self.sam.in_boxes(embedding, boxes)
        least = self.settings.masks.hopeless_quality
        return self.sound(self.sam.at_points(embedding, points), least), self.sound(boxed, least)

    def in_box(self, image: Image, box: Patch) -> Patch:
        """The object in a box that may be drawn loosely; or the box, if there seems to be none."""
        window = self.window_around(box, image.shape)
        pointed, boxed = self.close_up(image, window, np.array([box.centre]), [box.box])
        fits = {
            p.patch: p.quality * Patch.of_box(p.patch.box, image.shape).likeness(box)
            for p in (*boxed, *pointed)
        }
        least = self.settings.masks.least_box_overlap
        return max([box, *fits], key=lambda patch: fits.get(patch, least))

    def confirmed(self, embedding: Embedding, points: Floats) -> list[Proposal]:
        """Masks for point prompts, with the doubtful ones checked by a box prompt.

        A point on a tower may mean a face, a block or the tower, so SAM scores all of them low. A
        box is not ambiguous. If it gives the same mask, that gets the mean of both scores.
        """
        settings = self.settings
        found = self.sound(self.sam.at_points(embedding, points), settings.masks.hopeless_quality)
        found, (left, top, right, bottom) = self.distinct(found), embedding.window
        trusted = [p.patch for p in found if p.quality >= settings.doubted_quality]
        doubted = [
            p
            for p in found
            if p.quality < settings.doubted_quality < min(p.stability, p.patch.solidity)
            and p.patch.area < settings.backdrop_share * (right - left) * (bottom - top)
            and not self._is_explained(p.patch, trusted)
        ]
        most = len(points) // settings.masks.points_per_recheck + settings.masks.first_rechecks
        for old in sorted(doubted, key=lambda p: -p.quality - p.stability)[:most]:
            for new in self.sound(self.sam.in_boxes(embedding, [old.patch.box])):
                if new.patch.likeness(old.patch) > settings.same_mask_share:
                    found.append(
                        Proposal(new.patch, (old.quality + new.quality) / 2, new.stability)
                    )
        return self.distinct(p for p in found if p.quality >= settings.masks.least_quality)

    def sound(self, proposals: Iterable[Proposal], least_quality: float = 0) -> list[Proposal]:
        """The proposals of enough quality and stability, with their specks removed."""
        settings, least_px = self.settings, self.settings.least_area_px
        return [
            Proposal(patch, proposal.quality, proposal.stability)
            for proposal in proposals
            if proposal.quality >= (least_quality or settings.masks.least_quality)
            and proposal.stability >= settings.masks.least_stability
            and (patch := _without_specks(proposal.patch, settings.masks)).area >= least_px
        ]

    def distinct(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        """Non-maximum suppression: keep the best of the masks that outline the same thing."""
        kept, same = list[Proposal](), self.settings.same_mask_share
        for proposal in sorted(proposals, key=lambda proposal: -proposal.quality):
            alike = (k.patch for k in kept if same < k.patch.area / proposal.patch.area < 1 / same)
            if all(proposal.patch.likeness(other) < same for other in alike):
                kept.append(proposal)
        return kept

    def _is_explained(self, doubted: Patch, trusted: Sequence[Patch]) -> bool:
        """Whether it is only a large part of a trusted mask, or a group of such masks."""
        nested, most = self.settings.nested_share, self.settings.masks.most_whole_areas
        if any(1 < t.area / doubted.area < most and doubted.share_in(t) > nested for t in trusted):
            return True
        members = [t for t in trusted if t.area < doubted.area and t.share_in(doubted) > nested]
        return bool(members) and Patch.union(members).area > (1 - nested) * doubted.area


def _tiles_for(width: float, height: float, settings: MaskSettings) -> tuple[int, int]:
    """The grid of tiles that distorts a window least."""
    most = settings.tiles
    grids = [(across, most // across) for across in range(1, most + 1)]
    full = [grid for grid in grids if grid[0] * grid[1] > settings.least_tiles_share * most]
    return min(full, key=lambda grid: abs(np.log(grid[0] / grid[1] * height / width)))


def _without_specks(patch: Patch, settings: MaskSettings) -> Patch:
    """Remove small pieces. Others are kept, since fingers may cut an object in two."""
    pieces = blobs(patch.mask, 0, patch.left, patch.top)
    return Patch.union([p for p in pieces if p.area >= settings.speck_areas * pieces[0].area])


def _salience(image: Image, points: Floats, settings: MaskSettings) -> Floats:
    """How far each point's colour is from the commonest around it, in Lab levels."""
    lab, (columns, rows) = to_lab(image), points.T.astype(int)
    step = settings.salience_step_px
    side = int(settings.salience_side_share * max(image.shape) / step)
    around = cv2.medianBlur(lab[::step, ::step].copy(), side | 1)
    gaps = lab[rows, columns].astype(float) - around[rows // step, columns // step]
    return np.asarray(np.linalg.norm(gaps, axis=1))


def _region_centres(image: Image, settings: MaskSettings) -> tuple[Floats, Floats]:
    """The innermost point of each region of even colour, and how far it is from the edge."""
    cutter = cv2.ximgproc.segmentation.createGraphSegmentation(*settings.graph_cut)
    regions = cutter.processImage(image).astype(np.float32)
    kernel = np.ones((3, 3), np.uint8)
    inner = np.pad(cv2.dilate(regions, kernel) == cv2.erode(regions, kernel), 1)
    depth = cv2.distanceTransform(inner.astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1].ravel()
    deepest_first = np.argsort(-depth, kind="stable")
    centres = deepest_first[np.unique(regions.ravel()[deepest_first], return_index=True)[1]]
    centres = centres[depth[centres] > 1]
    return np.column_stack(np.divmod(centres, image.shape[1])[::-1]), depth[centres]

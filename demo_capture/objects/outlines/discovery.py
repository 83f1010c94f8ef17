"""Filter mask proposals down to whole objects, without backdrop, shadows, parts and groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.appearance import alike, histogram, outline_contrast
from demo_capture.objects.networks.sam import Proposal
from demo_capture.objects.settings import Settings
from demo_capture.objects.settings.outlines import DiscoverySettings


@dataclass(frozen=True, eq=False)
class Picture:
    lab: Image
    settings: Settings

    def edges_touched(self, patch: Patch) -> int:
        return patch.edges_touched(self.lab.shape, self.settings.edge_px)

    def table(self, proposals: Sequence[Proposal]) -> Patch:
        """The large, low region that fills most of the middle, with its other pieces."""
        (height, width), settings = self.lab.shape[:2], self.settings.discovery
        tables = [
            patch
            for patch in (proposal.patch for proposal in proposals)
            if patch.area > settings.table_share * height * width
            and patch.top + np.nonzero(patch.mask)[0].mean() > settings.highest_table_share * height
            and patch.bottom > (1 - settings.highest_table_share) * height
        ] or [Patch.of_box((0, 0, width, height), self.lab.shape)]
        box = np.multiply(settings.middle_box_shares, (width, height) * 2)
        middle, penalty = Patch.of_box(box, self.lab.shape), settings.wall_penalty_share
        edge_px = self.settings.edge_px
        main = max(tables, key=lambda t: middle.share_in(t) - penalty * (t.top < edge_px))
        highest = main.top - main.height * settings.table_rise_heights
        return Patch.union(
            [
                piece
                for piece in tables
                if piece.share_in(main.hull) > self.settings.same_mask_share
                or (piece.top > highest and self.likeness(piece, main) > settings.table_likeness)
            ]
        )

    def likeness(self, one: Patch, other: Patch) -> float:
        return alike(histogram(self.lab, one), histogram(self.lab, other))

    def is_solid(self, patch: Patch) -> bool:
        """Whether it can be a thing, and is no backdrop, shadow, glare or scatter."""
        lab, shared, settings = self.lab, self.settings, self.settings.discovery
        is_in_a_corner = self.edges_touched(patch) >= 2
        most = settings.corner_backdrop_share if is_in_a_corner else shared.backdrop_share
        if patch.hull.area > most * lab[..., 0].size or patch.solidity < settings.least_solid_share:
            return False
        reach_px = settings.ring_px + patch.size * settings.ring_sizes
        ring = patch.surroundings(lab.shape, shared.rim_px, reach_px)
        inside, outside = (np.median(region.pixels(lab), axis=0) for region in (patch, ring))
        contrast, crispness = outline_contrast(lab, patch)
        is_shade = (
            np.linalg.norm(inside[1:] - outside[1:]) < settings.shade_hue_levels
            and inside[0] < outside[0]
            and contrast < shared.strong_edge_levels
            and crispness < settings.crisp_ratio
        )
        return contrast > shared.faint_edge_levels and not is_shade

    def is_top_face(self, patch: Patch, body: Patch) -> bool:
        """Whether a patch is the top face of a body. That is brighter, so may get its own mask."""
        settings = self.settings.discovery
        is_above = patch.top <= body.top and patch.adjoins(body)
        side = min(patch.width, settings.top_face_body_heights * body.height)
        is_flat = patch.height < settings.top_face_height_widths * side
        least, most = settings.top_face_widths
        if not (is_above and is_flat and least < patch.width / body.width < most):
            return False
        own, other = (np.median(p.pixels(self.lab), axis=0)[1:] - 128 for p in (patch, body))
        slack = settings.shade_hue_levels + np.linalg.norm(own) * settings.top_face_chroma_share
        is_convex = Patch.union([patch, body]).solidity > self.settings.same_mask_share
        return bool(is_convex and np.linalg.norm(own - other) < slack)

    def whole_objects(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """One proposal for each object. A mask suppresses its parts, unless better ones tile it."""
        kept, nested = list[Proposal](), self.settings.nested_share
        for proposal in sorted(proposals, key=lambda proposal: -proposal.patch.area):
            is_a_part = any(proposal.patch.share_in(whole.patch) > nested for whole in kept)
            if not is_a_part and not self._is_group(proposal, proposals):
                kept.append(proposal)
        return kept

    def _is_group(self, whole: Proposal, proposals: Sequence[Proposal]) -> bool:
        members, settings, outer = list[Patch](), self.settings, whole.patch
        limits, is_plain = settings.discovery, whole.quality > settings.plain_quality
        slack = limits.plain_group_slack_quality if is_plain else limits.group_slack_quality
        for proposal in sorted(proposals, key=lambda p: -p.quality * p.patch.size**0.5):
            patch = proposal.patch
            shares = (max(patch.share_in(m.hull), m.share_in(patch.hull)) for m in members)
            if (
                proposal.quality > whole.quality - slack
                and limits.least_member_areas < patch.area / outer.area < settings.same_mask_share
                and min(patch.solidity, patch.share_in(outer)) > settings.nested_share
                and max(shares, default=0) < limits.members_shared_share
            ):
                members.append(patch)
        if len(members) < 2 or sum(m.area for m in members) < settings.nested_share * outer.area:
            return False
        # Two faces of a cube tile it too, but they are of one colour and fill one convex outline.
        likeness = min(self.likeness(*pair) for pair in combinations(members, 2))
        return likeness < settings.other_likeness or outer.solidity < settings.convex_share


def grounded(
    proposals: Sequence[Proposal],
    table: Patch,
    stackable: Sequence[Proposal],
    settings: DiscoverySettings,
) -> set[Proposal]:
    """The proposals on the table, and the `stackable` ones that seem stacked on those."""
    found: set[Proposal] = set()
    for proposal in sorted(proposals, key=lambda proposal: -proposal.patch.bottom):
        upper = proposal.patch
        is_stacked = (
            lower.left < upper.centre[0] < lower.right and upper.adjoins(lower)
            for lower in (other.patch for other in found)
            if settings.least_stacked_widths
            < upper.width / lower.width
            < settings.most_stacked_widths
            and upper.area < settings.most_stacked_areas * lower.area
        )
        is_low = upper.top > table.top + settings.table_back_heights * table.height
        foot = upper.lowest(settings.foot_heights, settings.least_foot_px)
        if (
            is_low
            or foot.share_in(table) > settings.grounded_foot_share
            or (proposal in stackable and any(is_stacked))
        ):
            found.add(proposal)
    return found

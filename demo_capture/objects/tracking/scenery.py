"""Find the things that stay put. On the clean plate each is whole, with nothing on or in it."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from demo_capture.images import Patch, reshaped
from demo_capture.objects.appearance import Template, alike, ground, histogram, to_lab
from demo_capture.objects.networks.sam import Proposal
from demo_capture.objects.outlines.discovery import Picture, grounded
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.things import Outline, Stay, Thing
from demo_capture.objects.tracking.changes import Change
from demo_capture.objects.tracking.clean_plate import clean_plate
from demo_capture.objects.tracking.clip import Clip
from world_model.motion import Floats


class Scenery:
    def __init__(self, outliner: Outliner, clip: Clip, changes: Sequence[Change]) -> None:
        settings = clip.settings.scenery
        self._outliner, self._clip, self._changes = outliner, clip, changes
        self._settings, self._places = clip.settings, [change.patch for change in changes]
        self._plate = clean_plate(clip, changes)
        self._picture = Picture(to_lab(self._plate), clip.settings)
        margin_px = settings.arm_margin_spans * clip.hand_span
        self._arms = reshaped(clip.arms(0), cv2.MORPH_DILATE, margin_px)
        proposals = outliner.everything(self._plate, self._interest, settings.points)
        self._table = self._picture.table(proposals).hull
        found = list(filter(self._may_be_object, proposals))
        found = outliner.distinct([*found, *filter(self._may_be_object, self._close_ups(found))])
        # Pictures on the wall behind a tower seem stacked on it too.
        blocks = [p for p in found if self._like_a_mover(p) > settings.stackable_shape_share]
        stackable = blocks if changes else found
        self._on_table = grounded(found, self._table, stackable, clip.settings.discovery)
        self.candidates = {p: self._thing(p) for p in found if self._stays_put(p.patch)}
        """The masks that stay put, which still include parts and groups."""
        gone = [p for p in found if p in self._on_table and p not in self.candidates]
        plain = [p for p in gone if p.quality > clip.settings.plain_quality]
        self.vanished = [p.patch for p in self._picture.whole_objects(plain)]
        """What is plainly there at first and not later, though no change has shown that."""

    def things(self) -> list[Thing]:
        """One thing for each object. Masks shaped like a moved block go first, to split towers."""
        settings = self._settings.scenery
        sure = {p: t.opened or p.patch for p, t in self.candidates.items() if t.openings}
        for proposal in sorted(self.candidates, key=lambda p: -self._like_a_mover(p)):
            own = proposal.patch
            shared = max((max(own.share_in(o), o.share_in(own)) for o in sure.values()), default=0)
            is_a_block = self._like_a_mover(proposal) > settings.same_shape_share
            if is_a_block and shared < self._settings.same_place_share and self._is_whole(proposal):
                sure[proposal] = own
        taken = {p: sum(map(p.patch.share_in, sure.values())) for p in self.candidates}
        rest = [proposal for proposal, share in taken.items() if share < settings.taken_share]
        found: list[Thing] = []
        for thing in (self.candidates[p] for p in (*sure, *self._picture.whole_objects(rest))):
            if body := next(
                (t for t in found if self._picture.is_top_face(thing.patch, t.patch)), None
            ):
                body.stays = [Stay([Outline(Patch.union([body.patch, thing.patch]))])]
            else:
                found.append(thing)
        return found

    def _like_a_mover(self, proposal: Proposal) -> float:
        own = proposal.patch
        shifts = (np.rint(np.subtract(own.centre, p.centre)).astype(int) for p in self._places)
        centred = (place.shifted(*shift) for place, shift in zip(self._places, shifts, strict=True))
        overlap = max(map(own.likeness, centred), default=0)
        return float(overlap * proposal.quality**self._settings.scenery.quality_power)

    def _is_whole(self, part: Proposal) -> bool:
        """False if it lies within a wider thing, as a compartment does in a tray."""
        return not any(
            p.patch.width > self._settings.roomy_widths * part.patch.width
            and part.patch.share_in(p.patch) > self._settings.nested_share
            and p.quality > part.quality - self._settings.scenery.whole_slack_quality
            for p in self.candidates
        )

    def _interest(self, points: Floats) -> Floats:
        """Rank prompt points: highest near the changes, and next near a hand's stops."""
        clip, near_px = self._clip, self._settings.nudge_spans * self._clip.hand_span
        apart = np.full(len(points), float(max(clip.shape)))
        grid_px = self._settings.scenery.stop_grid_px
        for side, tips in clip.tips.items():
            stops = tips[clip.speeds[side] < self._settings.stop_spans_per_s, 0]
            for stop in np.unique(stops[~np.isnan(stops[:, 0])] // grid_px, axis=0) * grid_px:
                apart = np.minimum(apart, np.hypot(*(points - stop).T) + near_px)
        for place in self._places:
            apart = np.minimum(apart, np.hypot(*(points - place.foot).T))
        return np.asarray(1 / (near_px + apart))

    def _close_ups(self, found: Sequence[Proposal]) -> Iterator[Proposal]:
        """Masks from crops around small supports and drawers, which the whole picture blurs."""
        settings, rim_px = self._settings.scenery, self._settings.rim_px
        clip, done, step = self._clip, list[Patch](), settings.support_step_sides
        for place in self._places:
            below = Patch.around(place.shifted(0, round(step * place.height)).on_canvas(clip.shape))
            is_large = place.size > self._settings.least_drawer_spans * clip.hand_span
            is_near = any(
                p.patch.share_in(below) > 0.5 or p.patch.likeness(below) > settings.support_overlap
                for p in found
            )
            is_new = all(below.likeness(other) < self._settings.same_overlap for other in done)
            if below.area and is_near and is_new:
                done.append(below)
                ways = [(0, 1), (0, -1), (1, 0), (-1, 0)][: 4 if is_large else 1]
                points = place.centre + step * np.multiply(ways, (place.width, place.height))
                lowered = place.shifted(0, int(place.height * settings.window_drop_heights))
                window = self._outliner.window_around(lowered, clip.shape)
                pointed, boxed = self._outliner.close_up(self._plate, window, points, [below.box])
                sound = self._outliner.sound([*pointed, *boxed])
                yield from (p for p in sound if p.patch.grown(rim_px).share_in(window) == 1)

    def _may_be_object(self, proposal: Proposal) -> bool:
        clip, patch, settings = self._clip, proposal.patch, self._settings
        is_scrap = clip.touches_edge(patch) and (
            min(patch.mask.shape) < settings.scenery.scrap_spans * clip.hand_span
            or proposal.quality < settings.doubted_quality
        )
        if (
            is_scrap
            or patch.size < settings.smallest_spans * clip.hand_span
            or self._is_worktop(patch)
        ):
            return False
        colours = histogram(self._picture.lab, patch)
        is_small = patch.size < settings.scenery.finger_spans * clip.hand_span
        may_be_skin = is_small or alike(clip.skin, colours) > settings.scenery.arm_likeness
        is_painted_in = any(
            c.is_arrival
            and c.patch.likeness(patch) > settings.nested_share
            and alike(c.colours, colours) > settings.scenery.painted_in_likeness
            for c in self._changes
        )
        is_an_arm = may_be_skin and patch.pixels(self._arms).mean() > 0.5
        return not (is_an_arm or is_painted_in) and self._picture.is_solid(patch)

    def _is_worktop(self, patch: Patch) -> bool:
        """Whether it is a table, counter or mat that ends within the picture."""
        clip, hull, settings = self._clip, patch.hull, self._settings.scenery
        shares = hull.area / np.prod(clip.shape) / settings.worktop_share
        feet = [np.subtract(place.foot, (0, clip.settings.rim_px)) for place in self._places]
        bears_all = len(feet) > 1 and all(map(hull.holds, feet))
        is_wide = hull.size > settings.worktop_spans * clip.hand_span
        is_likely = bears_all or is_wide or hull.likeness(self._table) > settings.worktop_overlap
        return bool(shares > (1 if is_likely else settings.sure_worktop_ratio))

    def _stays_put(self, patch: Patch) -> bool:
        settings = self._settings.scenery
        clip, near = self._clip, [c for c in self._changes if c.patch.adjoins(patch.hull)]
        loads, share = (c.patch for c in near if c.is_arrival), settings.load_share
        if any(load.share_in(patch.hull) > share > patch.share_in(load.hull) for load in loads):
            return True  # What is put on it hides it, and a camera that moves shifts it.
        # It may be a scrap that painting out has left.
        gone = (c for c in near if not c.is_arrival)
        left = [c.empty for c in gone if patch.share_in(c.patch.hull) > settings.left_over_share]
        later = (
            clip.last,
            clip.after(clip.last, -settings.before_the_end_s),
            *(c.timing.absent for c in near if patch.share_in(c.patch) > settings.hidden_share),
        )
        # A load hides its top and shades its sides.
        parts = [patch, patch.lowest(settings.unshaded_heights)] if near and not left else [patch]
        return any(
            template.match(clip.lab(index), 1 + clip.slack_px(0, index)) > settings.in_place_share
            for template in (Template(self._picture.lab, part) for part in parts)
            for index in ([max(left)] if left else later)
        )

    def _thing(self, proposal: Proposal) -> Thing:
        settings = self._settings.scenery
        clip, patch, lab = self._clip, proposal.patch, self._picture.lab
        usual = [spans * clip.hand_span for spans in settings.usual_mover_spans]
        sizes = [place.size for place in self._places] or usual
        least, most = settings.bystander_sizes
        own, is_on_table = ground(lab, patch), proposal in self._on_table
        is_bystander = (
            is_on_table
            and (
                proposal.quality > self._settings.plain_quality
                or self._like_a_mover(proposal) > settings.same_shape_share
            )
            and not clip.touches_edge(patch)
            and least * min(sizes) < patch.size < most * max(sizes)
            and max((alike(own, ground(lab, p)) for p in self._places), default=1)
            > self._settings.same_likeness
        )
        return Thing(
            [Stay([Outline(patch)])],
            None,
            is_bystander,
            proposal.quality,
            is_on_table,
            is_on_clean_plate=True,
        )

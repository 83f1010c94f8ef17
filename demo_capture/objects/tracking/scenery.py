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
        self._outliner, self._clip, self._changes = outliner, clip, changes
        self._settings, self._places = clip.settings, [change.patch for change in changes]
        self._plate = clean_plate(clip, changes)
        self._picture = Picture(to_lab(self._plate), clip.settings)
        self._arms = reshaped(clip.arms(0), cv2.MORPH_DILATE, 0.06 * clip.hand_span)
        proposals = outliner.everything(self._plate, self._interest, clip.settings.scenery_points)
        self._table = self._picture.table(proposals).hull
        found = list(filter(self._may_be_object, proposals))
        found = outliner.distinct([*found, *filter(self._may_be_object, self._close_ups(found))])
        # Pictures on the wall behind a tower seem stacked on it too.
        blocks = [p for p in found if self._like_a_mover(p) > 0.8 * clip.settings.same_shape_share]
        self._on_table = grounded(found, self._table, blocks if changes else found)
        self.candidates = {p: self._thing(p) for p in found if self._stays_put(p.patch)}
        """With parts and groups."""
        gone = [p for p in found if p in self._on_table and p not in self.candidates]
        plain = [p for p in gone if p.quality > clip.settings.plain_quality]
        self.vanished = [p.patch for p in self._picture.whole_objects(plain)]
        """What is plainly there at first and not later, though no change has shown that."""

    def things(self) -> list[Thing]:
        """A tower is of one piece to the network, unless what was moved shows a block's size."""
        sure = {p: t.opened or p.patch for p, t in self.candidates.items() if t.openings}
        for proposal in sorted(self.candidates, key=lambda p: -self._like_a_mover(p)):
            own = proposal.patch
            shared = max((max(own.share_in(o), o.share_in(own)) for o in sure.values()), default=0)
            is_a_block = self._like_a_mover(proposal) > self._settings.same_shape_share
            if is_a_block and shared < self._settings.same_place_share and self._is_whole(proposal):
                sure[proposal] = own
        rest = [p for p in self.candidates if sum(map(p.patch.share_in, sure.values())) < 0.4]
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
        return float(max(map(own.likeness, centred), default=0) * proposal.quality**0.25)

    def _is_whole(self, part: Proposal) -> bool:
        """Unless it lies in a wider thing, as a compartment does in a tray."""
        return not any(
            p.patch.width > self._settings.roomy_widths * part.patch.width
            and part.patch.share_in(p.patch) > self._settings.nested_share
            and p.quality > part.quality - 0.1
            for p in self.candidates
        )

    def _interest(self, points: Floats) -> Floats:
        """Highest at the places of changes, and next where a hand stops."""
        clip, near_px = self._clip, self._settings.nudge_spans * self._clip.hand_span
        apart = np.full(len(points), float(max(clip.shape)))
        for side, tips in clip.tips.items():
            stops = tips[clip.speeds[side] < self._settings.stop_spans_per_s, 0]
            for stop in np.unique(stops[~np.isnan(stops[:, 0])] // 8, axis=0) * 8:
                apart = np.minimum(apart, np.hypot(*(points - stop).T) + near_px)
        for place in self._places:
            apart = np.minimum(apart, np.hypot(*(points - place.foot).T))
        return np.asarray(1 / (near_px + apart))

    def _close_ups(self, found: Sequence[Proposal]) -> Iterator[Proposal]:
        """Of small supports and of drawers' cases, which the whole picture shows too coarsely."""
        clip, done = self._clip, list[Patch]()
        for place in self._places:
            below = Patch.around(place.shifted(0, round(0.75 * place.height)).on_canvas(clip.shape))
            is_large = place.size > self._settings.least_drawer_spans * clip.hand_span
            is_near = any(
                max(p.patch.share_in(below), 2.5 * p.patch.likeness(below)) > 0.5 for p in found
            )
            if below.area and is_near and all(below.likeness(other) < 0.5 for other in done):
                done.append(below)
                ways = [(0, 1), (0, -1), (1, 0), (-1, 0)][: 4 if is_large else 1]
                points = place.centre + 0.75 * np.multiply(ways, (place.width, place.height))
                window = self._outliner.window_around(
                    place.shifted(0, place.height // 3), clip.shape
                )
                pointed, boxed = self._outliner.close_up(self._plate, window, points, [below.box])
                sound = self._outliner.sound([*pointed, *boxed])
                yield from (p for p in sound if p.patch.grown(2).share_in(window) == 1)

    def _may_be_object(self, proposal: Proposal) -> bool:
        clip, patch, settings = self._clip, proposal.patch, self._settings
        is_scrap = clip.touches_edge(patch) and (
            min(patch.mask.shape) < 0.2 * clip.hand_span
            or proposal.quality < settings.doubted_quality
        )
        if (
            is_scrap
            or patch.size < settings.smallest_spans * clip.hand_span
            or self._is_worktop(patch)
        ):
            return False
        colours = histogram(self._picture.lab, patch)
        may_be_skin = alike(clip.skin, colours) > 0.5 or patch.size < 0.15 * clip.hand_span
        is_painted_in = any(
            c.is_arrival
            and c.patch.likeness(patch) > settings.nested_share
            and alike(c.colours, colours) > 0.9
            for c in self._changes
        )
        is_an_arm = may_be_skin and patch.pixels(self._arms).mean() > 0.5
        return not (is_an_arm or is_painted_in) and self._picture.is_solid(patch)

    def _is_worktop(self, patch: Patch) -> bool:
        """A table, counter or mat that ends within the picture."""
        clip, hull, settings = self._clip, patch.hull, self._settings
        shares = hull.area / np.prod(clip.shape) / settings.worktop_share
        feet = [np.subtract(place.foot, (0, 2)) for place in self._places]
        bears_all = len(feet) > 1 and all(map(hull.holds, feet))
        is_wide = (
            hull.size > settings.worktop_spans * clip.hand_span or hull.likeness(self._table) > 0.6
        )
        return bool(shares > 3 or (shares > 1 and (bears_all or is_wide)))

    def _stays_put(self, patch: Patch) -> bool:
        clip, near = self._clip, [c for c in self._changes if c.patch.adjoins(patch.hull)]
        loads = (c.patch for c in near if c.is_arrival)
        if any(load.share_in(patch.hull) > 0.6 > patch.share_in(load.hull) for load in loads):
            return True  # What is put on it hides it, and a camera that moves shifts it.
        # It may be a scrap that painting out has left.
        left = [c.empty for c in near if not c.is_arrival and patch.share_in(c.patch.hull) > 0.4]
        later = (
            clip.last,
            clip.after(clip.last, -0.7),
            *(c.timing.absent for c in near if patch.share_in(c.patch) > 0.2),
        )
        # A load hides its top and shades its sides.
        parts = [patch, patch.lowest(0.4)] if near and not left else [patch]
        return any(
            template.match(clip.lab(index), 1 + clip.slack_px(0, index)) > 0.5
            for template in (Template(self._picture.lab, part) for part in parts)
            for index in ([max(left)] if left else later)
        )

    def _thing(self, proposal: Proposal) -> Thing:
        clip, patch, lab = self._clip, proposal.patch, self._picture.lab
        sizes = [place.size for place in self._places] or [0.3 * clip.hand_span, clip.hand_span]
        own, is_on_table = ground(lab, patch), proposal in self._on_table
        is_bystander = (
            is_on_table
            and (
                proposal.quality > self._settings.plain_quality
                or self._like_a_mover(proposal) > self._settings.same_shape_share
            )
            and not clip.touches_edge(patch)
            and 0.4 * min(sizes) < patch.size < 3 * max(sizes)
            and max((alike(own, ground(lab, p)) for p in self._places), default=1)
            > self._settings.same_likeness
        )
        return Thing(
            [Stay([Outline(patch)])],
            None,
            is_bystander,
            proposal.quality,
            is_on_table,
            is_on_plate=True,
        )

"""Find the things of a clip with the network: changes, then carries, then what stays put."""

from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse

import numpy as np

from demo_capture.images import Patch
from demo_capture.known_object import KnownObject
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.things import Outline, Stay, Thing
from demo_capture.objects.tracking.arms import arm_tips
from demo_capture.objects.tracking.changes import Change, changes_at, find_changes
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.counterparts import hidden_end, sites_like
from demo_capture.objects.tracking.identity import Carry, link
from demo_capture.objects.tracking.openings import note_opening
from demo_capture.objects.tracking.pairing import Leg, pair_up
from demo_capture.objects.tracking.scenery import Scenery
from demo_capture.objects.tracking.sites import Site
from demo_capture.objects.tracking.slides import has_slid
from world_model.doubts import Concern, Doubt
from world_model.ontology import Kind
from world_model.progress import Progress, no_progress


class Tracker:
    def __init__(
        self,
        clip: Clip,
        outliner: Outliner,
        known: Sequence[KnownObject] | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self._clip, self._outliner, self._settings = clip, outliner, clip.settings
        self.changes: list[Change] = []
        """Every outline that was scored."""
        self._add(find_changes(outliner, clip, lambda done: progress("Following objects", done)))
        self._look_for_second_moves()
        progress("Finding objects", 0)
        first = self._first_things(known)
        carries = [*map(self._carry, self._legs), *self._unseen_carries(first)]
        self.things = link(carries, first, clip, is_closed=bool(known))
        good = (leg for leg in self._legs if leg.score > clip.settings.carries.good_leg_score)
        self.arm_tips = [tips for leg in good if (tips := arm_tips(leg, clip))]
        """For each carry whose hand was missed, the end of the arm in each frame."""
        progress("Finding objects", 1)

    @property
    def doubts(self) -> Iterator[Doubt]:
        clip = self._clip
        if clip.camera_travel_px(0, clip.last) > self._settings.far_camera_px:
            yield Doubt(Concern.MOVING_CAMERA)
        for tips in self.arm_tips:
            yield Doubt(Concern.HAND_MISSED, time_s=float(clip.times_s[list(tips)].mean()))
        told: list[Change] = []
        for change in sorted(self._lone, key=lambda change: change.timing.span):
            if self._is_likely(change) and not any(map(change.adjoins, told)):
                told.append(change)
                moment_s = float(clip.times_s[list(change.timing.span)].mean())
                yield Doubt(Concern.UNEXPLAINED_CHANGE, time_s=moment_s)

    def _add(self, changes: Sequence[Change]) -> None:
        """Pair all anew. For each likely one that then has no good partner, seek its like."""
        self.changes += changes
        self._legs, self._lone = pair_up(self.changes, self._clip)
        good = [end for leg in filter(self._is_well_outlined, self._legs) for end in leg.ends]
        for change in self._handled(self._is_likely):
            if change in changes and change not in good and self._is_likely(change):
                others = (leg for leg in self._legs if change not in leg.ends)
                taken = [
                    end for leg in others for end in leg.ends if end in good or self._is_sure(end)
                ]
                sites = sites_like(change, taken, self._clip, self._outliner)
                self.changes += (found for site in sites for found in changes_at(site))
        self._legs, self._lone = pair_up(self.changes, self._clip)

    def _is_well_outlined(self, leg: Leg) -> bool:
        settings = self._settings.carries
        same_shape = min(1, settings.free_stretch_ratio * leg.same_shape)
        return leg.score * same_shape**settings.stretch_power > settings.good_leg_score

    def _is_likely(self, change: Change) -> bool:
        return change.chance > self._settings.doubt_chance and not change.is_held

    def _is_plain(self, change: Change) -> bool:
        return change.chance > self._settings.plain_chance and not change.is_held

    def _is_sure(self, change: Change) -> bool:
        is_an_arm = change.evidence["on an arm that was missed"] > self._settings.other_likeness
        is_likely = change.chance > self._settings.carries.lone_chance
        return is_likely and not (change.is_held or is_an_arm)

    def _is_replaced(self, change: Change) -> bool:
        """By something as large, as when a thing is turned or tipped in its place."""
        least_px = change.patch.area * self._settings.carries.least_replacement_areas
        return any(
            other.way != change.way
            and other.chance > self._settings.drawer_chance
            and other.patch.area > least_px
            and change.overlaps(other)
            for other in self._lone
        )

    def _handled(self, counts_alone: Callable[[Change], bool]) -> list[Change]:
        ends = (end for leg in self._legs for end in leg.ends)
        return sorted([*ends, *filter(counts_alone, self._lone)], key=lambda c: c.timing.present)

    def _first_things(self, known: Sequence[KnownObject] | None) -> list[Thing]:
        """Those that stay put, or all that the user has boxed."""
        clip = self._clip
        if known:
            boxes = [Patch.of_box(np.divide(k.box, clip.footage.scale), clip.shape) for k in known]
            outlines = [Outline(self._outliner.in_box(clip.image(0), box)) for box in boxes]
            things = [Thing([Stay([own])], item) for own, item in zip(outlines, known, strict=True)]
            movable = [t.patch for t in things if t.known and t.known.kind != Kind.SURFACE]
            least = self._settings.carries.vanished_share
            self._look_at_what_vanished(
                p for p in movable if clip.changed_share(p, 0, clip.last) > least
            )
            self._note_openings(things)
            return things
        scenery = Scenery(self._outliner, clip, self._handled(self._is_plain))
        self._look_at_what_vanished(iter(scenery.vanished))
        self._note_openings(list(scenery.candidates.values()))
        return scenery.things()

    def _look_at_what_vanished(self, patches: Iterator[Patch]) -> None:
        """A large thing of the table's colour changes few cells as it goes."""
        settings = self._settings.carries
        clip, handled = self._clip, self._handled(self._is_plain)
        sites = [
            Site(clip, self._outliner, 0, clip.last, patch)
            for patch in patches
            if clip.stop_gap_spans(patch, 0, clip.last) < self._settings.reach_spans
            and all(patch.likeness(change.patch) < settings.handled_overlap for change in handled)
        ]
        if found := [
            change for site in sites[: settings.vanished_looks] for change in changes_at(site)
        ]:
            self._add(found)

    def _look_for_second_moves(self) -> None:
        """Of what was put down, and is not there at the end though it was not seen to leave."""
        clip, handled = self._clip, self._handled(self._is_plain)
        for come in (leg.arrival for leg in self._legs.copy()):
            later = [c for c in handled if c.timing.present > come.timing.present]
            if all(come.patch.share_in(c.patch) < 0.5 for c in later) and (
                clip.changed_share(come.patch, come.seen, clip.last) > self._settings.nested_share
            ):
                self._add(changes_at(Site(clip, self._outliner, come.seen, clip.last, come.patch)))

    def _note_openings(self, things: Sequence[Thing]) -> None:
        in_order = sorted(
            filterfalse(self._is_replaced, self._lone), key=lambda change: change.timing.present
        )
        parts = [change for change in in_order if note_opening(change, things, self._clip)]
        # One that is only opened or only shut, and unclearly, may be something else.
        doubted = parts if len(parts) == 1 and not self._is_sure(parts[0]) else []
        self._lone = [c for c in self._lone if c in doubted or not any(map(c.adjoins, parts))]

    def _carry(self, leg: Leg) -> Carry:
        settings = self._settings.carries
        clip, landed = self._clip, leg.arrival.stay()
        landed.has_slid = has_slid(leg, clip)
        is_brief = clip.seconds(landed.since, clip.last) < self._settings.steady_s
        if is_brief and clip.gaps_spans(landed.patch, [clip.last]) < settings.still_held_spans:
            if leg.arrival.timing.absent == clip.last - 1:  # It is still in the air.
                return Carry(leg.departure.stay(), None)
            landed.concern = Concern.CUT_SHORT
        if leg.score < settings.clear_leg_score:
            landed.concern = Concern.UNCLEAR_MOVE
        return Carry(leg.departure.stay(), landed)

    def _unseen_carries(self, things: Sequence[Thing]) -> Iterator[Carry]:
        """Of the lone changes, which it takes out of those."""
        screens = [t.opened or t.patch for t in things if t.is_on_table]
        screens += (leg.arrival.patch for leg in self._legs)
        for change in [c for c in self._lone if self._is_sure(c) and not self._is_replaced(c)]:
            other, own = hidden_end(change, screens, self._clip), change.stay()
            is_taken_away = (
                not change.is_arrival and change.chance > self._settings.sure_change_chance
            )
            if change in self._lone and (other or is_taken_away):
                yield Carry(other, own) if other and change.is_arrival else Carry(own, other)
                self._lone = [c for c in self._lone if not c.overlaps(change)]

"""Change detection: outline what has arrived at a place or left it, which shows it is an object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.appearance import histogram
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.perceptron import shipped
from demo_capture.objects.things import Outline, Stay
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.evidence import of_the_mask, of_the_pixels, of_the_time
from demo_capture.objects.tracking.seeds import Seeds
from demo_capture.objects.tracking.sites import Site, site_of
from demo_capture.objects.tracking.timing import Timing, timing_of
from world_model.motion import Floats


@dataclass(frozen=True, eq=False)
class Change:
    patch: Patch
    seen: int
    """The frame in which it was outlined."""
    empty: int
    """A clear frame of the place without it: earlier for an arrival, later for a departure."""
    timing: Timing
    colours: Floats
    gap_spans: float
    """How near a hand came to stopping at it during the change, in hand spans."""
    is_held: bool
    """Whether it was there only briefly, and in a hand."""
    evidence: Mapping[str, float]
    chance: float
    """The probability that a thing arrived or left there."""
    fit: float
    """How well the outline then fits that thing, up to 1."""
    slack_frames: int
    """How far its timing may be off."""

    @property
    def is_arrival(self) -> bool:
        return self.empty < self.seen

    @property
    def way(self) -> int:
        """In which direction of time its other end lies."""
        return -1 if self.is_arrival else 1

    @property
    def merit(self) -> float:
        return self.chance * self.fit

    def stay(self) -> Stay:
        outlines, timing = [Outline(self.patch, self.seen, self.empty)], self.timing
        if self.is_arrival:
            return Stay(outlines, since=timing.present, came_after=timing.absent)
        return Stay(outlines, until=timing.present, gone_by=timing.absent)

    def overlaps(self, other: "Change") -> bool:
        """Whether two changes overlap both in the picture and in time."""
        own, theirs = self.patch, other.patch
        return (
            self._is_during(other)
            and max(own.share_in(theirs.hull), theirs.share_in(own.hull)) > 0.5
        )

    def adjoins(self, other: "Change") -> bool:
        return self._is_during(other) and self.patch.adjoins(other.patch.hull)

    def settles(self, site: Site) -> bool:
        """Whether it is that site's change, and outlined so well that no second look is needed."""
        first, last = sorted((site.seen, site.empty))
        return (
            self.merit > site.clip.settings.changes.settled_merit
            and self.is_arrival == (site.empty < site.seen)
            and first <= self.timing.span[0] <= last
            and self.patch.likeness(site.blob) > site.clip.settings.same_overlap
        )

    def _is_during(self, other: "Change") -> bool:
        firsts, lasts = zip(self.timing.span, other.timing.span, strict=True)
        return bool(max(firsts) <= min(lasts) + self.slack_frames)


def find_changes(outliner: Outliner, clip: Clip, progress: Callable[[float], None]) -> list[Change]:
    """Candidate changes, with several outlines for each true one and many false positives."""
    seeds, found = Seeds(clip), list[Change]()
    settings, budget = clip.settings, clip.settings.changes
    looks = patience = most = budget.first_looks + budget.looks_per_s * clip.stirring_s
    while min(looks, patience) > 0 and (seed := seeds.pop()):
        site = site_of(seed, clip, outliner)
        is_promising = not any(c.settles(site) for c in found) and site.may_show_a_thing
        found += (changes := changes_at(site) if is_promising else [])
        best = max(changes, key=lambda change: change.merit, default=None)
        if best and best.chance > settings.plain_chance:
            seeds.drop(best.patch, seed.is_arrival, site.seen, *best.timing.span)
        else:
            near = site.blob.within(seed.around(settings.nudge_spans * clip.hand_span, clip.shape))
            seeds.drop(near, seed.is_arrival, site.seen, *sorted((seed.edge, seed.beyond)))
        cost = 1 if is_promising else budget.glance_looks
        is_fruitful = best and best.chance > settings.drawer_chance
        looks -= cost
        patience = budget.fruitless_share * most if is_fruitful else patience - cost
        progress(1 - max(looks, 0) / most)
    progress(1)
    return found


def changes_at(site: Site) -> list[Change]:
    """The scored outlines at a site. One whose parts changed at different times is split in two."""
    found, settings = _scored(site), site.clip.settings
    whole = max(found, key=lambda change: change.merit, default=None)
    if whole is None or whole.timing.halfway is None or whole.chance < settings.plain_chance:
        return found
    most_px = settings.changes.part_share * whole.patch.area
    halves = [
        [change for change in _scored(half) if change.patch.area < most_px]
        for half in site.halves(whole.patch, whole.timing.halfway)
    ]
    parts = [max(half, key=lambda change: change.merit) for half in halves if half]
    parts = [part for part in parts if part.chance > settings.doubt_chance]
    parts = [part for part in parts if part.timing.halfway is None]
    are_two = len(parts) == 2 and parts[0].patch.likeness(parts[1].patch) < settings.same_overlap
    return [*halves[0], *halves[1]] if are_two else found


def _scored(site: Site) -> list[Change]:
    settings, margin_s = site.clip.settings.changes, site.clip.settings.changes.hand_margin_s
    clip, (pointed, boxed), found = site.clip, site.outlines(), []
    for proposal in (*site.outliner.distinct(pointed), *site.outliner.distinct(boxed)):
        if not site.admits(patch := proposal.patch):
            continue
        timing = timing_of(patch, clip, site.seen, site.empty)
        first, last = timing.span
        start, end = clip.after(first, -margin_s), clip.after(last, margin_s)
        gap_spans = clip.stop_gap_spans(patch, start, end)
        evidence = (
            of_the_mask(site, proposal, pointed, boxed)
            | of_the_pixels(site, patch)
            | of_the_time(site, timing, gap_spans)
        )
        none, rough, exact = shipped("changes").chances(np.array([*evidence.values()], float))
        # The model learned from boxes, which do not show a ragged outline. Points give few such.
        fit = (exact + settings.rough_weight * rough) / (exact + rough)
        fit *= 1 - settings.pointed_weight + settings.pointed_weight * evidence["also from a point"]
        is_held = timing.is_brief and clip.is_held(patch, timing.stay, [site.empty])
        colours = histogram(clip.lab(site.seen), patch)
        seen = patch, site.seen, site.empty, timing, colours, gap_spans, is_held
        found.append(Change(*seen, evidence, 1 - none, fit, settings.slack_frames))
    return found

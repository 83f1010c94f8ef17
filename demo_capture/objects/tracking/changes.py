"""Outline what has come to a place or gone from it. That it comes away makes it an object."""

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
from demo_capture.objects.tracking.sites import Site, site_of
from demo_capture.objects.tracking.spells import Seeds
from demo_capture.objects.tracking.timing import Timing, timing_of
from world_model.motion import Floats

_SLACK_FRAMES = 3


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
    """How near a hand came to stopping at it meanwhile."""
    is_held: bool
    """Whether it was there only briefly, and in a hand."""
    evidence: Mapping[str, float]
    chance: float
    """That a thing came or went there."""
    fit: float
    """How well the outline then fits that thing, up to 1."""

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
        """In the picture and in time."""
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
            self.merit > site.clip.settings.settled_merit
            and self.is_arrival == (site.empty < site.seen)
            and first <= self.timing.span[0] <= last
            and self.patch.likeness(site.blob) > 0.5
        )

    def _is_during(self, other: "Change") -> bool:
        firsts, lasts = zip(self.timing.span, other.timing.span, strict=True)
        return bool(max(firsts) <= min(lasts) + _SLACK_FRAMES)


def find_changes(outliner: Outliner, clip: Clip, progress: Callable[[float], None]) -> list[Change]:
    """Several outlines of each, and many that are none."""
    seeds, settings, found = Seeds(clip), clip.settings, list[Change]()
    looks = patience = most = settings.first_looks + settings.looks_per_s * clip.stirring_s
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
        cost = 1 if is_promising else settings.glance_looks
        is_fruitful = best and best.chance > settings.drawer_chance
        looks, patience = (
            looks - cost,
            settings.fruitless_share * most if is_fruitful else patience - cost,
        )
        progress(1 - max(looks, 0) / most)
    progress(1)
    return found


def changes_at(site: Site) -> list[Change]:
    """An outline whose parts came or went in turn, as in a tower of like blocks, is of two."""
    found, settings = _scored(site), site.clip.settings
    whole = max(found, key=lambda change: change.merit, default=None)
    if whole is None or whole.timing.halfway is None or whole.chance < settings.plain_chance:
        return found
    halves = [
        [
            change
            for change in _scored(half)
            if change.patch.area < settings.part_share * whole.patch.area
        ]
        for half in site.halves(whole.patch, whole.timing.halfway)
    ]
    parts = [max(half, key=lambda change: change.merit) for half in halves if half]
    parts = [part for part in parts if part.chance > settings.doubt_chance]
    parts = [part for part in parts if part.timing.halfway is None]
    are_two = len(parts) == 2 and parts[0].patch.likeness(parts[1].patch) < 0.5
    return [*halves[0], *halves[1]] if are_two else found


def _scored(site: Site) -> list[Change]:
    clip, (pointed, boxed), found = site.clip, site.outlines(), []
    for proposal in (*site.outliner.distinct(pointed), *site.outliner.distinct(boxed)):
        if not site.admits(patch := proposal.patch):
            continue
        timing = timing_of(patch, clip, site.seen, site.empty)
        first, last = timing.span
        gap_spans = clip.stop_gap_spans(patch, clip.after(first, -0.5), clip.after(last, 0.5))
        evidence = (
            of_the_mask(site, proposal, pointed, boxed)
            | of_the_pixels(site, patch)
            | of_the_time(site, timing, gap_spans)
        )
        none, rough, exact = shipped("changes").chances(np.array([*evidence.values()], float))
        # The model learned from boxes, which do not show a ragged outline. Points give few such.
        fit = (exact + 0.4 * rough) / (exact + rough) * (0.8 + 0.2 * evidence["also from a point"])
        is_held = timing.is_brief and clip.is_held(patch, timing.stay, [site.empty])
        colours = histogram(clip.lab(site.seen), patch)
        seen = patch, site.seen, site.empty, timing, colours
        found.append(Change(*seen, gap_spans, is_held, evidence, 1 - none, fit))
    return found

"""Find drawers and hinged lids: parts that come or go alone, at a thing that keeps its place."""

import math
from collections.abc import Sequence

from demo_capture.images import Patch
from demo_capture.objects.appearance import alike, histogram
from demo_capture.objects.things import Opening, Thing
from demo_capture.objects.tracking.changes import Change
from demo_capture.objects.tracking.clip import Clip


def note_opening(change: Change, things: Sequence[Thing], clip: Clip) -> bool:
    """Record the change as an opening of the thing that it is a part of, if there is one."""
    part, settings = change.patch, clip.settings
    is_large = part.size > settings.least_drawer_spans * clip.hand_span
    if not is_large or clip.touches_edge(part) or change.gap_spans > settings.reach_spans:
        return False
    fits = {thing: _fit(change, thing, clip) for thing in things}
    best = max(fits, key=fits.__getitem__, default=None)
    if best is None or fits[best] < settings.same_likeness:
        return False
    best.openings.append(Opening(change.is_arrival, *change.timing.span))
    best.opened = Patch.union([best.opened or best.patch, part.hull])
    best.part = best.part or part.hull
    return True


def _fit(change: Change, thing: Thing, clip: Clip) -> float:
    """Score a change as a thing's part: it juts out, has its colours, and keeps it convex."""
    part, settings = change.patch.hull, clip.settings
    body = thing.patch.without(part)
    if thing.openings:
        is_due = thing.openings[-1].is_opened != change.is_arrival
    else:
        is_due = change.chance > settings.drawer_chance and thing.patch.top > settings.edge_px
    juts_out = thing.known or part.share_in(thing.patch.hull) < settings.same_mask_share
    least, most = settings.openings.body_areas
    if not (is_due and juts_out and least < body.area / part.area < most and body.adjoins(part)):
        return 0
    likeness = alike(histogram(clip.lab(change.seen), body), change.colours)
    signs = thing.quality, likeness, Patch.union([body, part]).solidity
    return math.prod(map(pow, signs, settings.openings.fit_powers))

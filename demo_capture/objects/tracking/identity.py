"""Data association: link carries into things. What leaves a place is what was last put there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.appearance import alike, histogram
from demo_capture.objects.things import Outline, Stay, Thing
from demo_capture.objects.tracking.clip import Clip


@dataclass(frozen=True)
class Carry:
    origin: Stay
    destination: Stay | None
    """None if it was not seen to be put down."""


def link(
    carries: Sequence[Carry], first: Sequence[Thing], clip: Clip, *, is_closed: bool
) -> list[Thing]:
    """Add each carry to a thing. `first` has those at the start; if `is_closed`, that is all."""
    things, own_score = list(first), clip.settings.identity.own_carry_score
    for carry in sorted(carries, key=lambda carry: carry.origin.until or 0):
        origin, movable = carry.origin, [t for t in things if t.is_moved or t.known]
        fits = {thing: _fit(thing, carry, clip) for thing in movable}
        thing = max(fits, key=fits.__getitem__, default=None)
        if thing is None or fits[thing] < clip.settings.same_place_share:
            if is_closed:
                continue
            things.append(thing := Thing([replace(origin, outlines=[])]))
        stay = thing.stays[-1]
        if stay.hand_at and origin.hand_at is None:  # It shows at last.
            stay.outlines, stay.hand_at = [], None
        if not (stay.outlines and origin.hand_at):
            stay.outlines += origin.outlines
        stay.until, stay.gone_by = max(origin.until or 0, stay.since), origin.gone_by
        place = Patch.union([outline.patch for outline in stay.outlines])
        empty = [outline.empty for outline in stay.outlines if outline.empty is not None]
        if thing.is_moved and clip.is_held(place, range(stay.since, stay.until + 1), empty):
            thing.stays.pop()  # It was only a pause.
        if carry.destination:
            thing.stays.append(carry.destination)
            for other in movable:
                if other is not thing and all(_fit(other, c, clip) < own_score for c in carries):
                    _take_along(other, origin, carry.destination, clip)
    return things


def _fit(thing: Thing, carry: Carry, clip: Clip) -> float:
    """How well the thing's latest stay agrees with the place that something leaves."""
    settings = clip.settings.identity
    stay, origin, leaving = thing.stays[-1], carry.origin, carry.origin.outlines[0]
    if stay.since > (origin.gone_by or clip.last):
        return 0
    latest = stay.outlines[-1]
    own, other = latest.patch, leaving.patch
    is_near = math.dist(own.centre, other.centre) < settings.same_place_spans * clip.hand_span
    if origin.hand_at and carry.destination and not stay.hand_at:  # Its leaving was missed.
        come = carry.destination.outlines[0]
        has_gone = clip.changed_share(own, latest.frame, come.frame) > settings.gone_share
        return settings.unseen_end_score * (is_near and has_gone) * _likeness(latest, come, clip)
    if origin.hand_at:
        return settings.unseen_origin_score * is_near
    if stay.hand_at:
        return settings.unseen_end_score * is_near * _likeness(thing.seen, leaving, clip)
    overlap, likeness = own.likeness(other), _likeness(latest, leaving, clip)
    if thing.is_moved and overlap < clip.settings.same_place_share:
        has_gone = clip.changed_share(own, latest.frame, leaving.frame) > settings.gone_share
        if has_gone and clip.changed_share(other, leaving.frame, 0) > settings.gone_share:
            return settings.unnoticed_move_score * likeness  # It has moved on unnoticed.
    return (overlap + max(own.share_in(other), other.share_in(own))) / 2 * math.sqrt(likeness)


def _likeness(one: Outline, other: Outline, clip: Clip) -> float:
    return alike(*(histogram(clip.lab(outline.frame), outline.patch) for outline in (one, other)))


def _take_along(thing: Thing, origin: Stay, landed: Stay, clip: Clip) -> None:
    """Give a thing a new stay if it lay on or in the carried one, and left together with it."""
    stay, leaving = thing.stays[-1], origin.outlines[0]
    patch = stay.outlines[-1].patch
    is_aboard = patch.bottom <= leaving.patch.bottom and patch.adjoins(leaving.patch.hull)
    if not is_aboard or leaving.empty is None or stay.since > leaving.frame:
        return
    changed = clip.changed_share(patch, leaving.frame, leaving.empty)
    shift = np.rint(np.subtract(landed.patch.centre, leaving.patch.centre)).astype(int)
    moved = Patch.around(patch.shifted(*shift).on_canvas(clip.shape))
    if moved.area and (changed > clip.settings.identity.rider_gone_share or stay.hand_at):
        stay.until, stay.gone_by = origin.until, origin.gone_by
        outlines = [Outline(moved, landed.outlines[0].frame)]
        thing.stays.append(Stay(outlines, landed.since, None, landed.came_after, rode_on=landed))

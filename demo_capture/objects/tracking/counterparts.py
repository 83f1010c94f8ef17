"""Seek the other end of a change that has no good partner: by colour, and along the hand's way."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from demo_capture.images import Patch, blobs, reshaped
from demo_capture.objects.appearance import back_projection, histogram
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.things import Outline, Stay
from demo_capture.objects.tracking.changes import Change
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.pairing import is_a_nudge
from demo_capture.objects.tracking.sites import Site
from world_model.motion import runs
from world_model.poses import Point


@dataclass(frozen=True)
class _Stop:
    near: int
    far: int
    """Its ends, nearer to the change in time and farther from it."""
    point: Point
    patch: Patch
    """Where the thing would be, had it kept its place in the hand."""


def sites_like(
    change: Change, explained: Sequence[Change], clip: Clip, outliner: Outliner
) -> list[Site]:
    """Sites that have its colours before it arrived or after it left, but not in between."""
    settings = clip.settings.counterparts
    own, found = change.patch, list[Site]()
    others = histogram(clip.lab(change.empty)) + clip.skin * settings.skin_weight
    is_free, least_px = np.ones(clip.shape, bool), own.area * clip.settings.least_part_areas
    for other in explained:
        is_free &= (other.way == change.way) | ~other.patch.on_canvas(clip.shape)
    for frame in dict.fromkeys(
        clip.after(change.timing.absent, change.way * s) for s in settings.looks_away_s
    ):
        is_like = back_projection(clip.lab(frame), change.colours, others) > 0.5
        mask = is_like & (clip.difference(frame, change.seen) > 0) & ~clip.fingers(frame) & is_free
        mask = reshaped(mask, cv2.MORPH_CLOSE, 1 + own.size * settings.gap_sizes)
        pieces = (
            piece
            for piece in blobs(reshaped(mask, cv2.MORPH_OPEN, 1), least_px)
            if piece.area < settings.most_blob_areas * own.area
            and not is_a_nudge(own, piece, clip)
            and all(piece.likeness(site.blob) < settings.same_site_overlap for site in found)
        )
        if blob := max(pieces, key=lambda p: min(p.area, own.area) * p.solidity, default=None):
            below = Patch.around(blob.shifted(0, blob.height).on_canvas(clip.shape)).without(blob)
            merges = below.area and below.pixels(is_like).mean() > 0.5
            found.append(
                Site(clip, outliner, frame, change.seen, blob, like=own if merges else None)
            )
    stop = max(_stops(change, clip), key=lambda s: math.dist(s.point, own.centre), default=None)
    if stop and all(stop.patch.likeness(s.blob) < clip.settings.same_place_share for s in found):
        last = clip.after(stop.far, change.way * settings.clearing_s)
        clearest = clip.clearest(stop.patch, range(stop.far, last + change.way, change.way))
        found.append(Site(clip, outliner, clearest, change.seen, stop.patch))
    return [site for site in found if (site.empty - site.seen) * change.way < 0]


def hidden_end(change: Change, screens: Sequence[Patch], clip: Clip) -> Stay | None:
    """The hand's other stop as a stay, if one of `screens` can hide the thing there.

    What plainly arrives has come from somewhere, so the hand's last stop will do for that.
    """
    hulls = [screen.hull.grown(clip.settings.reach_spans * clip.hand_span) for screen in screens]
    stops = list(_stops(change, clip))
    is_sure = change.is_arrival and change.chance > clip.settings.sure_change_chance
    screened = [stop for stop in stops if any(hull.holds(stop.point) for hull in hulls)]
    margin_s = clip.settings.counterparts.stop_margin_s
    for stop in screened or (stops if is_sure else []):
        outlines, (first, last) = [Outline(stop.patch, stop.near)], sorted((stop.near, stop.far))
        before, after = clip.after(first, -margin_s), clip.after(last, margin_s)
        if change.is_arrival:
            return Stay(outlines, until=first, gone_by=after, hand_at=stop.point)
        return Stay(outlines, since=last, came_after=before, hand_at=stop.point)
    return None


def _stops(change: Change, clip: Clip) -> Iterator[_Stop]:
    """The other stops of the hand that made the change, the nearest in time first."""
    (first, last), way, settings = change.timing.span, change.way, clip.settings
    margin_s = settings.counterparts.grasp_margin_s
    frames = np.arange(clip.after(first, -margin_s), clip.after(last, margin_s) + 1)
    gaps = {
        side: change.patch.distances_to(tips[frames, 0]) / clip.hand_span
        + clip.haste_spans[side][frames]
        for side, tips in clip.tips.items()
    }
    gap, side, at = min(
        (g.min(), s, g.argmin()) for s in gaps for g in [np.nan_to_num(gaps[s], nan=np.inf)]
    )
    if gap > settings.near_spans:
        return
    grasped, path = int(frames[at]), clip.tips[side][:, 0]
    is_stopped = (clip.speeds[side] < settings.stop_spans_per_s) & ~np.isnan(path[:, 0])
    for start, end in runs(is_stopped)[::way]:
        near, far = (start, end - 1)[::way]
        shift = np.median(path[start:end], axis=0) - path[grasped]
        moved = change.patch.shifted(*np.rint(shift).astype(int))
        is_in_time = 0 < way * clip.seconds(grasped, near) < settings.long_carry_s
        if is_in_time and not is_a_nudge(change.patch, moved, clip):
            patch = Patch.around(moved.on_canvas(clip.shape))
            if patch.area > moved.area / 2:
                yield _Stop(near, far, tuple(path[grasped] + shift), patch)

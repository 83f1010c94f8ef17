"""Features that tell an object which arrived or left from a sleeve or a shadow.

A fitted model weighs these numbers, so run `make judges` after changing any.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from demo_capture.images import Patch, reshaped
from demo_capture.objects.appearance import Template, alike, histogram, outline_contrast
from demo_capture.objects.networks.sam import Proposal
from demo_capture.objects.tracking.sites import Site
from demo_capture.objects.tracking.timing import Timing


def of_the_mask(
    site: Site, proposal: Proposal, pointed: Sequence[Proposal], boxed: Sequence[Proposal]
) -> dict[str, float]:
    patch, others = proposal.patch, pointed if proposal in boxed else boxed
    larger = (p for p in pointed if p.patch.area > 1.5 * patch.area)
    wholes = [p for p in larger if patch.share_in(p.patch) > 0.8]
    also_changed = (
        p.quality * p.patch.without(patch).pixels(site.difference).mean() for p in wholes
    )
    contour = max(cv2.findContours(patch.mask.astype(np.uint8), cv2.RETR_EXTERNAL, 1)[0], key=len)
    size = math.log(2 * patch.size / site.clip.hand_span)
    return {
        "quality": proposal.quality,
        "stability": proposal.stability,
        "from a box": proposal in boxed,
        "also from a point": max(
            (p.quality * p.patch.likeness(patch) ** 3 for p in pointed), default=0
        ),
        "from both": max((p.patch.likeness(patch) ** 2 for p in others), default=0),
        "part of a change": max(also_changed, default=0),
        "part of a whole": max((p.quality for p in wholes), default=0),
        "raggedness": min(cv2.arcLength(contour, closed=True) / patch.size, 7),
        "solidity": patch.solidity,
        "size": size,
        "odd size": size**2,
        "at an edge": site.clip.touches_edge(patch),
        "at the top": patch.top < site.clip.settings.edge_px,
        "cut by the window": patch.grown(2).share_in(site.window) < 1,
    }


def of_the_pixels(site: Site, patch: Patch) -> dict[str, float]:
    clip, inside = site.clip, patch.pixels(site.difference)
    lab, bare = clip.lab(site.seen), clip.lab(site.empty)
    colours, bared = histogram(lab, patch), histogram(bare, patch)
    ring = patch.surroundings(clip.shape, 2 + patch.size / 10, 5 + patch.size / 3)
    arms = clip.arms(site.seen) | clip.arms(site.empty)
    is_clear = ~ring.pixels(reshaped(arms, cv2.MORPH_DILATE, 0.05 * clip.hand_span))
    around, cells = ring.pixels(site.difference)[is_clear], clip.cells_of(ring)
    contrast, crispness = outline_contrast(lab, patch)
    skin = alike(clip.skin, colours)
    old_edges = Template(lab, patch).match(bare, clip.slack_px(site.seen, site.empty))
    return {
        "changed": (inside > 0).mean(),
        "repainted": (inside == 1).mean(),
        "with its shadow": (inside == 0.5).mean() * (inside == 1).mean(),
        "all of the change": site.blob.share_in(patch.grown(2)),
        "new edges": min(1, 1 - old_edges),
        "contrast": math.log(1 + min(contrast, 30)),
        "new contrast": math.log((1 + contrast) / (1 + outline_contrast(bare, patch)[0])),
        "crispness": min(crispness, 4),
        "changed around": (around**2).mean() if around.size else 1,
        "like its surroundings": alike(colours, histogram(lab, ring)),
        "like its empty place": alike(colours, bared),
        "leaves plain ground": alike(bared, histogram(bare, ring)),
        "restless around": math.sqrt(clip.restlessness[cells].sum() / max(cells.sum(), 1)),
        "on an arm": math.sqrt(patch.pixels(clip.arms(site.seen)).mean()),
        "on fingers": math.sqrt(patch.pixels(clip.fingers(site.seen)).mean()),
        "like skin": skin**3,
        "like a hand": skin**2 * min(1, patch.size / clip.hand_span) * (1.1 - patch.solidity),
        "on an arm that was missed": skin**2
        * any(patch.share_in(arm) > 0.3 for arm in site.reaching_in),
    }


def of_the_time(site: Site, timing: Timing, gap_spans: float) -> dict[str, float]:
    clip = site.clip
    frame_s = clip.seconds(0, clip.last) / clip.last
    is_at_an_end = 0 in timing.stay or clip.last in timing.stay
    return {
        "lasting": math.log(0.3 + min(len(timing.stay) * frame_s + 0.7 * is_at_an_end, 2)),
        "at the start or the end": is_at_an_end,
        "in instalments": min(1, frame_s * timing.mixed_frames),
        "returning": timing.returning_share,
        "far from a hand": math.sqrt(min(gap_spans, 1)),
    }

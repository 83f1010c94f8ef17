"""When an outlined thing came or went, from the thumbnails."""

from dataclasses import dataclass

import numpy as np

from demo_capture.images import Patch
from demo_capture.objects.appearance import colour_distance
from demo_capture.objects.tracking.clip import Clip

_MIXED_EACH, _MIXED_IN_ALL = 0.25, 0.85
"""Shares of an outline. They define a feature of the fitted model of changes."""


@dataclass(frozen=True)
class Timing:
    present: int
    absent: int
    """It came or went between these frames, the nearest that show it there and not there."""
    stay: list[int]
    """The frames nearby that show it there."""
    is_brief: bool = False
    """Whether the place also shows empty soon on the other side."""
    mixed_frames: int = 0
    """Those in which a part is there and the rest is not, as with a group of things."""
    halfway: int | None = None
    """A clear frame between, if a part is there for a while. It may then be two things."""
    returning_share: float = 0.0
    """How much of it shows again beyond, as it does if it was only hidden."""

    @property
    def span(self) -> tuple[int, int]:
        return min(self.present, self.absent), max(self.present, self.absent)


def timing_of(patch: Patch, clip: Clip, seen: int, empty: int) -> Timing:
    """`seen` is a frame that shows it, and `empty` one that shows its place without it."""
    settings = clip.settings.timing
    way, search_s, cells = 1 if empty > seen else -1, clip.settings.search_s, clip.cells_of(patch)
    if not cells.any():
        return Timing(seen, empty, [seen])
    frames = range(clip.after(seen, -way * search_s), clip.after(empty, way * search_s) + way, way)
    history = np.array([clip.cells(index)[cells] for index in frames])
    at_seen, at_empty = frames.index(seen), frames.index(empty)
    apart = colour_distance(history[at_seen], history[at_empty]) + 1e-3
    slack = settings.same_contrast_share * apart + settings.noise_levels
    there, gone = (
        np.average(colour_distance(history, history[at]) < slack, axis=1, weights=apart)
        for at in (at_seen, at_empty)
    )
    is_there, is_gone = there > settings.there_share, gone > settings.gone_share
    present = np.flatnonzero(is_there[:at_empty]).max(initial=at_seen)
    absent = present + 1 + is_gone[present + 1 :].argmax()
    start = np.flatnonzero(is_gone[:at_seen]).max(initial=0)
    is_mixed = (np.minimum(there, gone) > _MIXED_EACH) & (there + gone > _MIXED_IN_ALL)
    # The lower of two blocks shows its top meanwhile, which is like neither frame.
    partly = [
        at
        for at in range(at_seen, at_empty)
        if min(there[at], gone[at]) > settings.partly_share
        and clip.arm_cells(frames[at])[cells].mean() < settings.most_arm_share
    ]
    lasts = len(partly) * clip.seconds(0, clip.last) / clip.last > settings.halfway_s
    return Timing(
        frames[present],
        frames[absent],
        [frames[at] for at in range(start, present + 1) if is_there[at]],
        bool(is_gone[start]) and abs(clip.seconds(frames[start], frames[present])) < search_s,
        int(is_mixed.sum()),
        frames[partly[(there * gone)[partly].argmax()]] if lasts else None,
        float(there[at_empty:].max()),
    )

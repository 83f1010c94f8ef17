"""The stretches in which the tree finds a hand in contact with an object."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np

from segmentation.features import Feature
from segmentation.pairs import Pair, pairs_of
from segmentation.segments import Segmenter
from world_model.demonstration import Segment
from world_model.motion import Floats
from world_model.scene import ContactMode
from world_model.tracks import Rest, Tracks

# In block widths.
_STAYS = 1.0
_SETTLED = 0.1


@dataclass(frozen=True, eq=False)
class Hold:
    """A candidate contact. Several hands may claim one object, and one hand several objects."""

    hand: str
    block: str
    mode: ContactMode
    start_s: float
    end_s: float
    misfit: float
    """How far the hand is from the object, and how unlike their motions are. Lower is likelier."""
    legs_s: Mapping[Rest, tuple[float, float]]
    grip_s: tuple[float, float]
    """The hold without the hand's slow approach and retreat, which the tree takes for grip."""
    gap_at: Callable[[float], float]
    """The distance from the hand to the object at a given time."""

    def overlap_s(self, start_s: float, end_s: float) -> float:
        return min(self.end_s, end_s) - max(self.start_s, start_s)


def holds_in(tracks: Tracks, segmenter: Segmenter) -> Iterator[Hold]:
    times_s, modes = np.array(tracks.times_s), segmenter.modes
    for hand in tracks.hands:
        is_seen = np.array([point is not None for point in tracks.hands[hand]])
        for pair in pairs_of(tracks, hand):
            gap_at = partial(_gap_at, times_s, pair[Feature.DISTANCE])
            found = segmenter.segments(times_s, is_seen, pair)
            for is_contact, run in groupby(found, partial(_is_contact, segmenter, times_s, pair)):
                parts, lengths_s = list(run), Counter[ContactMode | None]()
                for part in parts:
                    lengths_s[modes[part.activity]] += round(1000 * (part.end_s - part.start_s))
                moving = [m for m in (ContactMode.CARRY, ContactMode.PUSH) if lengths_s[m]]
                start_s, end_s = parts[0].start_s, parts[-1].end_s
                frames = slice(*np.searchsorted(times_s, (start_s, end_s), "right"))
                if is_contact and any(lengths_s) and is_seen[frames].any():
                    speed = pair[Feature.OBJECT_SPEED][frames].sum()
                    slip = 1 - pair[Feature.SHARED_SPEED][frames].sum() / speed if speed else 0
                    misfit = (
                        pair[Feature.DISTANCE][frames].mean() / 3
                        + slip
                        + (~is_seen[frames]).mean() / 2
                    )
                    mode = max(moving, key=lengths_s.__getitem__, default=ContactMode.TOUCH)
                    grip_s = _grip_s(times_s[frames], pair, frames) or (start_s, end_s)
                    yield Hold(
                        hand,
                        pair.block,
                        mode,
                        start_s,
                        end_s,
                        float(misfit),
                        pair.legs_s,
                        grip_s,
                        gap_at,
                    )


def _gap_at(times_s: Floats, gaps: Floats, time_s: float) -> float:
    return float(np.interp(time_s, times_s, gaps))


def _grip_s(times_s: Floats, pair: Pair, frames: slice) -> tuple[float, float] | None:
    is_settled = (pair[Feature.DRIFT][frames] < _SETTLED) | (pair[Feature.SHARED_SPEED][frames] > 0)
    settled_s = times_s[is_settled].tolist()
    return (settled_s[0], settled_s[-1]) if settled_s else None


def _is_contact(segmenter: Segmenter, times_s: Floats, pair: Pair, part: Segment) -> bool:
    """Whether it is a contact, or a free segment in which the hand stays with the object."""
    frames = slice(*np.searchsorted(times_s, (part.start_s, part.end_s), "right"))
    stays = (pair[Feature.SEPARATION][frames] < _STAYS) | (pair[Feature.SHARED_SPEED][frames] > 0)
    return bool(segmenter.modes[part.activity] or stays.all())

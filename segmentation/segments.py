"""Cut each hand's time into activities: the tree labels the frames, and the decoder joins them."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain, pairwise

import numpy as np
from pydantic import TypeAdapter

from segmentation.decoder import Decoder
from segmentation.frames import Frames, frames_of
from segmentation.sequencing import in_sequence
from segmentation.tree import Tree, in_order, leaves, probabilities
from world_model.demonstration import Demonstration, Segment
from world_model.motion import Floats
from world_model.recording import Recording

_LEAST_PROBABILITY = 1e-4
"""Keeps one frame from outvoting all others."""
_FRAMES_PER_S = 15
"""Frames that come faster count for less each, so that the rate does not change the segments."""
_MOMENT_WEIGHT = 3.0
_UNSEEN_WEIGHT = 0.15


@dataclass(frozen=True)
class Segmenter:
    tree: Tree
    decoder: Decoder

    @cached_property
    def activities(self) -> list[str]:
        return sorted({a for leaf, _ in leaves(self.tree, {}) for a in leaf.frames}, key=in_order)

    def label(self, features: Floats) -> list[str]:
        """Each frame by itself."""
        likeliest = probabilities(self.tree, features, self.activities).argmax(axis=1)
        return [self.activities[index] for index in likeliest]

    def segments(self, frames: Frames, hand: str) -> list[Segment]:
        times_s = frames.times_s
        weights = np.minimum(np.diff(times_s, prepend=-1) * _FRAMES_PER_S, 1)
        weights *= np.where(frames.is_seen, 1, _UNSEEN_WEIGHT)
        weights[frames.is_moment] = _MOMENT_WEIGHT
        chances = probabilities(self.tree, frames.features, self.activities)
        # However brief a frame, what the tree has never seen of its like is ruled out in full.
        weighed = np.where(chances > 0, weights[:, None], np.maximum(weights[:, None], 1))
        scores = weighed * np.log(chances + _LEAST_PROBABILITY)
        runs = self.decoder.decode(times_s, scores, self.activities)
        cuts_s = [0.0, *(float(times_s[last]) for _, last in runs)]
        spans = zip(runs, pairwise(cuts_s), strict=True)
        return [Segment(hand, activity, a, b) for (activity, _), (a, b) in spans if b > a]


@cache
def shipped_segmenter() -> Segmenter:
    stored = files(__package__).joinpath("activity_tree.json").read_bytes()
    return TypeAdapter(Segmenter).validate_json(stored)


def segment(name: str, recording: Recording, segmenter: Segmenter) -> Demonstration:
    recording = in_sequence(recording)
    segments = (segmenter.segments(frames_of(recording, hand), hand) for hand in recording.hands)
    return Demonstration(
        name=name,
        objects=recording.objects,
        moves=recording.moves,
        touches=recording.touches,
        falls=recording.falls,
        events=recording.events,
        segments=tuple(sorted(chain(*segments), key=lambda s: (s.start_s, s.hand))),
        facts=recording.facts,
        doubts=recording.doubts,
    )

"""Cut a hand's time into activities: the tree labels the frames, and the decoder joins them.

Moves are read off the segments of each hand with each object. A mend may then change the moves,
and a user the tree, so a demonstration's own segments are aligned with its moves as they stand.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from segmentation.contacts import contacts_in
from segmentation.decoder import Decoder
from segmentation.frames import Frames, Phase, frames_of
from segmentation.pairs import Pair, pairs_of
from segmentation.purposes import with_purposes
from segmentation.sequencing import in_sequence
from segmentation.tree import RARITY_WEIGHT, Tree, in_order, leaves, probabilities
from world_model.demonstration import Demonstration, Segment
from world_model.motion import Floats, runs
from world_model.ontology import Activity
from world_model.recording import History, Recording
from world_model.scene import ContactMode

_LEAST_PROBABILITY = 0.01
"""Keeps one frame from outvoting all others."""
_LEAST_PHASE_PROBABILITY = 1e-12
_FRAMES_PER_S = 15
"""Frames that come faster count for less each, so that the rate does not change the segments."""
_UNSEEN_WEIGHT = 0.4
_EVIDENCE = 2
"""Beside the transitions. With less, a quick press of a button would not pay for its two cuts."""
_RAREST = 50
_MARGIN_S = 1.0


@dataclass(frozen=True)
class Segmenter:
    tree: Tree
    decoder: Decoder
    phases: Mapping[str, Mapping[Phase, int]]
    """How many training frames of each activity lay in each phase."""

    @cached_property
    def activities(self) -> list[str]:
        in_leaves = (activity for leaf, _ in leaves(self.tree, {}) for activity in leaf.frames)
        return sorted({*in_leaves, *self.phases}, key=in_order)

    @cached_property
    def modes(self) -> dict[str, ContactMode | None]:
        """How the hand mostly bears on its object in each activity, if it does."""
        found = {}
        for activity in self.activities:
            counts = Counter[ContactMode | None]({None: 0})
            for phase, count in self.phases.get(activity, {}).items():
                counts[phase.mode] += count
            is_free = activity in (Activity.IDLE_MOTION, Activity.REACH)
            found[activity] = None if is_free else counts.most_common(1)[0][0]
        return found

    @cached_property
    def _rarities(self) -> Floats:
        counts = [sum(self.phases.get(activity, {}).values()) for activity in self.activities]
        return np.asarray(np.maximum(counts, max(counts) / _RAREST) ** -RARITY_WEIGHT)

    def label(self, features: Floats) -> list[str]:
        """Each frame by itself."""
        likeliest = probabilities(self.tree, features, self.activities).argmax(axis=1)
        return [self.activities[index] for index in likeliest]

    def segments(
        self, times_s: Floats, is_seen: NDArray[np.bool_], pair: Pair
    ) -> Iterator[Segment]:
        """By the tree alone. Only the stretches around frames of contact are worth decoding."""
        chances = probabilities(self.tree, pair.features, self.activities) * self._rarities
        chances /= chances.sum(axis=1, keepdims=True)
        is_contact = [self.modes[activity] is not None for activity in self.activities]
        likely_s = times_s[chances[:, is_contact].sum(axis=1) > 0.5]
        before, after = (np.searchsorted(likely_s, times_s + s) for s in (-_MARGIN_S, _MARGIN_S))
        scores = _EVIDENCE * _weights(times_s, is_seen) * np.log(chances + _LEAST_PROBABILITY)
        for first, end in runs(after > before):
            own_s = times_s[first:end]
            yield from self._decoded(own_s, scores[first:end], pair.hand, float(own_s[0]))

    def aligned(self, frames: Frames, hand: str) -> list[Segment]:
        """Forced alignment: an activity is ruled out in a phase in which it was never labelled."""
        chances = probabilities(self.tree, frames.features, self.activities)
        weights = _weights(frames.times_s, frames.is_seen)
        counts = np.array(
            [[self.phases.get(a, {}).get(p, 0) for a in self.activities] for p in Phase]
        )
        # Beside the activity that has most of the phase, so that a brief phase is no rarer.
        fit = (counts / counts.max(axis=1, keepdims=True).clip(1))[
            list(map(list(Phase).index, frames.phases))
        ]
        scores = weights * np.log(chances + _LEAST_PROBABILITY)
        is_decisive = frames.is_moment[:, None] | (fit == 0)
        scores += np.where(is_decisive, 3, 0.3 * weights) * np.log(fit + _LEAST_PHASE_PROBABILITY)
        return self._decoded(frames.times_s, scores, hand, 0.0)

    def _decoded(self, times_s: Floats, scores: Floats, hand: str, start_s: float) -> list[Segment]:
        found = self.decoder.decode(times_s, scores, self.activities)
        cuts_s = [start_s, *(float(times_s[last]) for _, last in found)]
        spans = zip(found, pairwise(cuts_s), strict=True)
        return [Segment(hand, activity, a, b) for (activity, _), (a, b) in spans if b > a]


def _weights(times_s: Floats, is_seen: NDArray[np.bool_]) -> Floats:
    by_rate = np.minimum(np.diff(times_s, prepend=-1) * _FRAMES_PER_S, 1)
    return np.asarray(by_rate * np.where(is_seen, 1, _UNSEEN_WEIGHT))[:, None]


@cache
def shipped_segmenter() -> Segmenter:
    stored = files(__package__).joinpath("activity_tree.json").read_bytes()
    return TypeAdapter(Segmenter).validate_json(stored)


def segment(name: str, recording: Recording, segmenter: Segmenter) -> Demonstration:
    recording = with_purposes(in_sequence(recording))
    contacts, _ = contacts_in(recording)
    segments = (
        segmenter.aligned(frames_of(recording, hand, contacts, pairs_of(recording, hand)), hand)
        for hand in recording.hands
    )
    return Demonstration(
        name=name,
        segments=tuple(sorted(chain(*segments), key=lambda s: (s.start_s, s.hand))),
        **{field.name: getattr(recording, field.name) for field in fields(History)},
    )

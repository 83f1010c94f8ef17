"""Fit a tree and its decoder to labelled segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from segmentation.decoder import fit_decoder
from segmentation.frames import Frames, frames_of
from segmentation.segments import Segmenter
from segmentation.sequencing import in_sequence
from segmentation.tree import fit
from world_model.demonstration import Segment
from world_model.recording import Recording


@dataclass(frozen=True)
class LabelledFrames:
    frames: Frames
    labels: Sequence[str | None]

    @property
    def usable(self) -> list[int]:
        return [n for n in np.flatnonzero(self.frames.is_seen).tolist() if self.labels[n]]


def labelled(recording: Recording, hand: str, segments: Iterable[Segment]) -> LabelledFrames:
    """Where segments overlap, the later one in `segments` counts."""
    frames = frames_of(in_sequence(recording), hand)
    labels = np.full(len(frames.times_s), None)
    for part in segments:
        labels[frames.during(*np.round([part.start_s, part.end_s], 3))] = str(part.activity)
    return LabelledFrames(frames, labels.tolist())


def train(examples: Sequence[LabelledFrames], fallback: Segmenter | None = None) -> Segmenter:
    """With a `fallback`, labels for one task do not cost the tree what it knew of others."""
    features = np.concatenate([example.frames.features[example.usable] for example in examples])
    labels = [str(example.labels[n]) for example in examples for n in example.usable]
    decoder = fit_decoder((example.frames.times_s, example.labels) for example in examples)
    own = Segmenter(fit(features, labels, fallback.tree if fallback else None), decoder)
    if fallback is None:
        return own
    return replace(
        own, decoder=decoder.borrowing(fallback.decoder, set(own.activities) - set(labels))
    )


def recall(segmenter: Segmenter, examples: Sequence[LabelledFrames]) -> dict[str, float]:
    """For each label, the share of its frames that lie in a segment of that name."""
    hits = defaultdict(list)
    for example in examples:
        for part in segmenter.segments(example.frames, ""):
            for label in filter(
                None, example.labels[example.frames.during(part.start_s, part.end_s)]
            ):
                hits[label].append(label == part.activity)
    return {label: float(np.mean(own)) for label, own in hits.items()}

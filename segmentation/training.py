"""Fit a tree and its decoder to labelled segments."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from segmentation.contacts import in_sequence
from segmentation.decoder import fit_decoder
from segmentation.features import Feature, Frames, frames_of
from segmentation.scripted_hand import SCRIPTED_HAND, scripted
from segmentation.segments import Segmenter, segment, shipped_segmenter
from segmentation.tree import fit
from world_model.demonstration import Segment
from world_model.ontology import TABLE
from world_model.recording import Recording, StateChange
from world_model.scene import Manner, Move, Scene

_MANNER_FEATURES = (Feature.HOLDING, Feature.PRESSING, Feature.SLIDING)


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


def train(examples: Sequence[LabelledFrames]) -> Segmenter:
    features = np.concatenate([example.frames.features[example.usable] for example in examples])
    labels = [str(example.labels[n]) for example in examples for n in example.usable]
    decoder = fit_decoder((example.frames.times_s, example.labels) for example in examples)
    return Segmenter(fit(features, labels), decoder)


def with_the_rest(examples: Sequence[LabelledFrames]) -> list[LabelledFrames]:
    """Add a scripted carry, push or touch, labelled as shipped, if the examples have none.

    So labels for one task do not cost the tree what it knew of others.
    """
    covered = {manner for example in examples for manner in _manners(example)}
    scene = Scene.of_blocks(dict.fromkeys("ab", TABLE))
    added = []
    for act in (
        Move("a", TABLE, "b"),
        Move("a", TABLE, TABLE, how=Manner.PUSH),
        StateChange("a", "changed", True, 0),
    ):
        recording = scripted(scene, [act])
        segments = segment("", recording, shipped_segmenter()).segments
        example = labelled(recording, SCRIPTED_HAND, segments)
        if new := _manners(example) - covered:
            labels = [
                label if manner in new else None
                for label, manner in zip(example.labels, _manner_rows(example.frames), strict=True)
            ]
            added.append(LabelledFrames(example.frames, labels))
    return [*examples, *added]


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


def _manner_rows(frames: Frames) -> list[tuple[float, ...]]:
    columns = [list(Feature).index(feature) for feature in _MANNER_FEATURES]
    return list(map(tuple, frames.features[:, columns].tolist()))


def _manners(example: LabelledFrames) -> set[tuple[float, ...]]:
    rows = _manner_rows(example.frames)
    return {rows[n] for n in example.usable}

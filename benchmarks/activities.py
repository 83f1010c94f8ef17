"""How well the activity tree reads generated takes, beside a tree that is told of no motion.

That one has as many leaves, the same training takes and the same decoder, and knows only the
distance from hand to object and when states change. Neither was trained on these seeds.
"""

import sys
from dataclasses import replace

import numpy as np

from devtools.build_tree import TRAINING_SEEDS
from devtools.labelled_motions import examples, take
from segmentation.features import Feature
from segmentation.moves import read_moves
from segmentation.segments import Segmenter, shipped_segmenter
from segmentation.tree import Labels, grown, leaves
from world_model.motion import Floats
from world_model.recording import Recording
from world_model.scene import ContactMode

_SEEDS = range(9000, 9100)
_WITHOUT_MOTION = (Feature.DISTANCE, Feature.TIME_TO_OWN_CHANGE, Feature.TIME_TO_ANY_CHANGE)
_TARGET = 0.95


def frames(seeds: range) -> tuple[Floats, Labels]:
    rows = [
        (example.frames.features[own], example.labels[own])
        for example in examples(seeds)
        for own in [example.is_usable & ~example.frames.is_moment]
    ]
    features, labels = map(np.concatenate, zip(*rows, strict=True))
    return features, labels


def carries(recording: Recording) -> list[tuple[str, str]]:
    return [(m.block, str(m.place)) for m in recording.moves if m.how == ContactMode.CARRY]


def share_read(segmenter: Segmenter, takes: list[Recording]) -> float:
    return float(np.mean([carries(read_moves(each, segmenter)) == carries(each) for each in takes]))


def main() -> None:
    shipped = shipped_segmenter()
    size = len(list(leaves(shipped.tree, {})))
    blind = replace(shipped, tree=grown(*frames(TRAINING_SEEDS), size, _WITHOUT_MOTION))
    (features, labels), takes = frames(_SEEDS), [take(seed)[0] for seed in _SEEDS]
    for name, segmenter in (("The tree", shipped), ("Without motion", blind)):
        accuracy = np.mean(np.array(segmenter.label(features)) == labels)
        print(
            f"{name}: {accuracy:.1%} of {len(labels)} frames, each by itself; "
            f"every carry right in {share_read(segmenter, takes):.0%} of {len(takes)} takes"
        )
    sys.exit(share_read(shipped, takes) < _TARGET)


if __name__ == "__main__":
    main()

"""Rebuild the shipped activity tree from generated motions: `python -m devtools.build_tree`."""

from pathlib import Path

import numpy as np

import segmentation
from devtools.looks import random_look
from devtools.performance import Performance
from devtools.scripts import random_script
from devtools.track_recording import ideal_recording
from segmentation.segments import frame_features
from segmentation.tree import fit, rules, tree_json
from world_model.motion import Floats
from world_model.ontology import Activity

TRAINING_SEEDS = range(100, 300)


def labelled_frames(seeds: range) -> tuple[Floats, list[Activity]]:
    """Every second motion is seen through a camera, and the others in three dimensions."""
    rows, labels = [], []
    for seed in seeds:
        performance = Performance(random_script(seed))
        recording = ideal_recording(performance, 15, random_look(seed) if seed % 2 else None)
        for hand in recording.hands:
            rows.append(frame_features(recording, hand))
            labels += [performance.activity_at(hand, time_s) for time_s in recording.times_s]
    return np.concatenate(rows), labels


def main() -> None:
    tree = fit(*labelled_frames(TRAINING_SEEDS))
    Path(segmentation.__file__).with_name("activity_tree.json").write_bytes(tree_json(tree))
    print(*rules(tree), sep="\n")


if __name__ == "__main__":
    main()

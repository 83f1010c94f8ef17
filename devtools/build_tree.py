"""Rebuild the shipped activity tree from generated motions: `python -m devtools.build_tree`."""

from pathlib import Path

from pydantic import TypeAdapter

import segmentation
from devtools.labelled_motions import examples
from segmentation.segments import Segmenter
from segmentation.training import train
from segmentation.tree import rules

TRAINING_SEEDS = range(100, 400)


def build() -> Segmenter:
    return train(list(examples(TRAINING_SEEDS)))


def main() -> None:
    segmenter = build()
    stored = TypeAdapter(Segmenter).dump_json(segmenter, indent=1) + b"\n"
    Path(segmentation.__file__).with_name("activity_tree.json").write_bytes(stored)
    print(*rules(segmenter.tree), sep="\n")


if __name__ == "__main__":
    main()

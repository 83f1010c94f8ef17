"""Rebuild the shipped activity tree from generated motions: `python -m devtools.build_tree`."""

import math
import random
import tempfile
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from pydantic import TypeAdapter

import segmentation
from demo_capture.track_log.perceiver import TrackLogPerceiver
from devtools.looks import random_look
from devtools.performance import Performance
from devtools.scripts import random_script
from devtools.tasks import cases
from devtools.tasks.demonstrator import Demonstrator
from devtools.track_recording import ideal_recording
from segmentation.contacts import Contact, contacts_in
from segmentation.segments import Segmenter
from segmentation.sequencing import in_sequence
from segmentation.training import LabelledFrames, labelled, train
from segmentation.tree import rules
from world_model.demonstration import Segment
from world_model.ontology import Activity
from world_model.scene import Manner

TRAINING_SEEDS = range(100, 300)
_PRESSING_SEEDS = range(8)


def carries(seeds: range) -> Iterator[LabelledFrames]:
    """Every second motion is seen through a camera, and the others in three dimensions."""
    for seed in seeds:
        performance = Performance(random_script(seed))
        recording = ideal_recording(performance, 15, random_look(seed) if seed % 2 else None)
        contacts = contacts_in(in_sequence(recording))[0]
        for hand in recording.hands:
            yield labelled(recording, hand, _snapped(performance.segments, contacts, hand))


def presses(seeds: range) -> Iterator[LabelledFrames]:
    """Pushes and touches, as the reader of track logs measures them."""
    for seed, task in product(seeds, (cases.push, cases.lamp)):
        demonstrator = Demonstrator(random.Random(seed))
        task(demonstrator)
        with tempfile.TemporaryDirectory() as scratch:
            recording = TrackLogPerceiver().perceive(demonstrator.write(Path(scratch, "log.csv")))
        (hand,), contacts = recording.hands, contacts_in(in_sequence(recording))[0]
        yield labelled(recording, hand, _snapped(demonstrator.segments, contacts, hand))


def _snapped(truth: Sequence[Segment], contacts: Sequence[Contact], hand: str) -> list[Segment]:
    """The true start of each reach and of each stack, between the moments that were measured."""

    def true_start_s(activity: Activity, before_s: float) -> float:
        starts_s = (s.start_s for s in truth if (s.hand, s.activity) == (hand, activity))
        return max((start_s for start_s in starts_s if start_s < before_s), default=0)

    reaches = [part for part in truth if (part.hand, part.activity) == (hand, Activity.REACH)]
    segments = [Segment(hand, Activity.IDLE_MOTION, -1, math.inf), *reaches]
    for c in contacts:
        phases = []
        if hand == c.first_hand:
            phases.append((Activity.REACH, true_start_s(Activity.REACH, c.start_s), c.start_s))
        if c.manner != Manner.CARRY:
            phases.append((Activity(c.manner), c.start_s, c.end_s))
        else:
            aim_s = c.passed_s or true_start_s(Activity.STACK, c.land_s)
            if hand == c.first_hand:
                phases += [(Activity.TAKE, c.start_s, c.lift_s), (Activity.PUT, c.lift_s, aim_s)]
            if hand == c.hand:
                phases.append((Activity.STACK, aim_s, c.end_s))
        segments += [Segment(hand, *phase) for phase in phases]
    return segments


def build() -> Segmenter:
    return train([*carries(TRAINING_SEEDS), *presses(_PRESSING_SEEDS)])


def main() -> None:
    segmenter = build()
    stored = TypeAdapter(Segmenter).dump_json(segmenter, indent=1) + b"\n"
    Path(segmentation.__file__).with_name("activity_tree.json").write_bytes(stored)
    print(*rules(segmenter.tree), sep="\n")


if __name__ == "__main__":
    main()

"""Are rendered demonstrations of stacking read exactly, when each is hard in some way?

Lower seeds were used to tune perception and to fit its models. These were not.
Real clips of stacking are reported beside them. Name those that are fetched apart as arguments.
"""

import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from demo_capture.perceiver import NeuralPerceiver
from devtools.clips import clip_labels, labelled_clip
from devtools.rendering import film, known_objects
from devtools.scoring import as_triples, match_by_box
from devtools.stacking import Difficulty, difficulties, stacking
from segmentation.moves import read_moves
from segmentation.segments import shipped_segmenter

SEEDS = range(9200, 9260)
_REAL = ("longvil_three_moves_stack", "seedo_wood_two_towers")
_FETCHED = "duplo_six_tower"
_TARGET = 0.95


def is_exact(seed: int) -> bool:
    performance, look = stacking(seed)
    with tempfile.TemporaryDirectory() as scratch:
        film(performance, look, path := Path(scratch, "stacking.mp4"))
        recording = read_moves(NeuralPerceiver(threads=1).perceive(path), shipped_segmenter())
    boxes = {item.name: item.box for item in known_objects(performance, look)}
    read = as_triples(recording.moves, match_by_box(recording.objects, boxes))
    if read != (true := as_triples(performance.moves)):
        warned = [doubt.concern.value for doubt in recording.doubts] or "SILENTLY"
        print(f"Seed {seed}: read {read} ({warned}), not {true}", flush=True)
    return read == true


def is_read_exactly(source: Path, variant: str) -> bool:
    """With no objects file."""
    label = clip_labels(Path(os.environ["DEMO2PLAN_DATA"]))[source.stem]
    with tempfile.TemporaryDirectory() as scratch:
        clip = labelled_clip(source, label, variant, Path(scratch))
        recording = read_moves(NeuralPerceiver(threads=1).perceive(clip.path), shipped_segmenter())
    names = match_by_box(recording.objects, {item.name: item.box for item in clip.objects})
    if (read := as_triples(recording.moves, names)) != clip.moves:
        print(f"{source.stem}, {variant}: read {read}, not {clip.moves}", flush=True)
    return read == clip.moves


def main() -> None:
    folder = Path(os.environ["DEMO2PLAN_DATA"], "clips")
    fetched = (path for path in map(Path, sys.argv[1:]) if path.stem == _FETCHED)
    clips = [*(folder / f"{name}.mp4" for name in _REAL), *fetched]
    with ProcessPoolExecutor(2) as pool:
        for variant in ("plain", "mirrored", "backwards"):
            right = sum(pool.map(is_read_exactly, clips, [variant] * len(clips)))
            print(f"Real clips, {variant}: {right} of {len(clips)} exact", flush=True)
        exact = dict(zip(SEEDS, pool.map(is_exact, SEEDS), strict=True))
    for difficulty in Difficulty:
        own = [exact[seed] for seed in SEEDS if difficulty in difficulties(seed)]
        print(f"With {difficulty}: {sum(own)} of {len(own)}")
    print(f"{sum(exact.values())} of {len(SEEDS)} exact (target {_TARGET:.0%})")
    sys.exit(sum(exact.values()) < _TARGET * len(SEEDS))


if __name__ == "__main__":
    main()

"""Moves and activities of 40 rendered demonstrations, read by both perceivers.

Lower seeds were used to tune perception and to train the tree. These were not.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from demo_capture.perceiver import ColourPerceiver, NeuralPerceiver, PerceiverName
from devtools.demonstrations import seeded
from devtools.rendering import film, known_objects
from devtools.scoring import as_triples, frames_right, match_by_box
from segmentation.moves import read_moves
from segmentation.segments import segment, shipped_segmenter

SEEDS = range(8100, 8140)
_TARGET_EXACT, _TARGET_FRAMES = 0.95, 0.90
_POOR_SHARE = 0.8


def scores(seed: int) -> list[tuple[bool, int, int]]:
    """By colour, a scene with a tray gets an objects file. The neural perceiver gets none."""
    performance, look = seeded(seed)
    known, results = known_objects(performance, look), []
    by_colour = ColourPerceiver(known if performance.script.surfaces else None)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "demonstration.mp4")
        film(performance, look, path)
        seen = NeuralPerceiver(threads=1).perceive(path), by_colour.perceive(path)
    for perceiver, tracks in zip(PerceiverName, seen, strict=True):
        recording = read_moves(tracks, shipped_segmenter())
        shown = segment(str(seed), recording, shipped_segmenter())
        names = match_by_box(shown.objects, {item.name: item.box for item in known})
        read, true = as_triples(shown.moves, names), as_triples(performance.moves)
        if read != true:
            warned = "with a warning" if recording.doubts else "silently"
            print(f"Seed {seed}, {perceiver}: read {read} {warned}, not {true}", flush=True)
        right, frames = frames_right(shown, performance, look.fps)
        if right < _POOR_SHARE * frames:
            print(f"Seed {seed}, {perceiver}: only {right} of {frames} frames right", flush=True)
        results.append((read == true, right, frames))
    return results


def main() -> None:
    with ProcessPoolExecutor(2) as pool:
        totals = np.sum(list(pool.map(scores, SEEDS)), axis=0)
    for perceiver, (exact, right, frames) in zip(PerceiverName, totals, strict=True):
        print(
            f"{perceiver}: {exact} of {len(SEEDS)} exact (target {_TARGET_EXACT:.0%}); "
            f"{right / frames:.1%} of {frames:,} frames right (target {_TARGET_FRAMES:.0%})"
        )
    exact, right, frames = totals[0].tolist()
    sys.exit(exact < _TARGET_EXACT * len(SEEDS) or right < _TARGET_FRAMES * frames)


if __name__ == "__main__":
    main()

"""Are the moves of real clips read exactly? Name further labelled clips as arguments.

With `--variants`, each clip that has an objects file is also read mirrored, backwards and so on.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from demo_capture.perceiver import ColourPerceiver, NeuralPerceiver
from devtools.clips import VARIANTS, clip_labels, labelled_clip, labelled_deeds
from devtools.scoring import as_triples, deeds, match_by_box
from segmentation.moves import read_moves
from segmentation.segments import shipped_segmenter
from segmentation.sequencing import in_sequence

_UNAIDED = "no objects file"
_LEAST_EXACT = 24 / 27
_MOST_SILENTLY_WRONG = 1


def verdicts(
    source: Path, label: dict[str, Any], colour: bool, variants: tuple[str, ...]
) -> dict[str, str]:
    perceiver = ColourPerceiver if colour else partial(NeuralPerceiver, threads=1)
    recording = in_sequence(read_moves(perceiver(None).perceive(source), shipped_segmenter()))
    boxes = {name: item["box_first"] for name, item in label["objects"].items()}
    read = deeds(recording, match_by_box(recording.objects, boxes))
    wrong = f"{'wrong, with a warning' if recording.doubts else 'WRONG, SILENTLY'}: {read}"
    results = {_UNAIDED: "exact" if read == labelled_deeds(label) else wrong}
    for variant in variants:
        with tempfile.TemporaryDirectory() as scratch:
            clip = labelled_clip(source, label, variant, Path(scratch))
            tracks = perceiver(clip.objects).perceive(clip.path)
        moves = as_triples(in_sequence(read_moves(tracks, shipped_segmenter())).moves)
        results[f"objects file, {variant}"] = "exact" if moves == clip.moves else f"wrong: {moves}"
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", type=Path)
    parser.add_argument("--colour", action="store_true")
    parser.add_argument("--further", action="store_true", help="also the clips not tuned on")
    parser.add_argument("--variants", action="store_true")
    options, folder = parser.parse_args(), Path(os.environ["DEMO2PLAN_DATA"], "clips")
    labels = clip_labels(folder.parent)
    present = (p for p in folder.rglob("*.mp4") if options.further or p.parent.name != "further")
    sources = {path.stem: path for path in (*sorted(present), *options.clips)}
    for name, source in sources.items():
        if not source.is_file() or name not in labels:
            sys.exit(f"{source} must exist, and be named as a clip in one of the label files.")
    boxed = {name for name in sources if (folder / f"{name}.objects.json").exists()}
    variants = VARIANTS if options.variants else VARIANTS[:1]
    with ProcessPoolExecutor(2) as pool:
        futures = {
            name: pool.submit(
                verdicts, path, labels[name], options.colour, variants * (name in boxed)
            )
            for name, path in sources.items()
        }
        table = {name: future.result() for name, future in futures.items()}
    misses = {}
    for column in dict.fromkeys(column for row in table.values() for column in row):
        results = {name: row[column] for name, row in table.items() if column in row}
        misses[column] = {name: text for name, text in results.items() if text != "exact"}
        print(f"{column}: {len(results) - len(misses[column])} of {len(results)} exact")
        for name, text in misses[column].items():
            print(f"  {name}: {text}")
    sys.exit(
        bool(misses["objects file, plain"])
        or len(table) - len(misses[_UNAIDED]) < _LEAST_EXACT * len(table) - 1e-6
        or sum("SILENTLY" in text for text in misses[_UNAIDED].values()) > _MOST_SILENTLY_WRONG
    )


if __name__ == "__main__":
    main()

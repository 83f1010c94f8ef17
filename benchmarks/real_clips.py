"""Are the moves of real clips read exactly? Name further labelled clips as arguments.

With `--variants`, each clip that has an objects file is also read mirrored, backwards and so on.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from demo2plan.workspace.sources import Source
from demo_capture.perceiver import PerceiverName
from devtools.clips import SET_ASIDE, VARIANTS, clip_labels, labelled_clip, labelled_transitions
from devtools.scoring import as_triples, match_by_box, transitions_seen
from segmentation.segments import shipped_segmenter
from segmentation.sequencing import in_sequence
from world_model.progress import no_progress
from world_model.recording import Recording

_LEAST_EXACT, _MOST_WARNED = 36 / 45, 1 / 3
_MOST_SILENTLY_WRONG = 1


@dataclass(frozen=True)
class Verdict:
    name: str
    read: list[tuple[str, ...]]
    is_exact: bool
    warnings: list[str]


def read(source: Source) -> Recording:
    return in_sequence(source.read(shipped_segmenter(), no_progress))


def unaided(source: Source, label: dict[str, Any]) -> Verdict:
    recording = read(source)
    boxes = {name: o["box_first"] for name, o in label["objects"].items() if o["box_first"]}
    done = transitions_seen(recording, match_by_box(recording.objects, boxes))
    concerns = [doubt.concern.value for doubt in recording.doubts]
    return Verdict(source.path.stem, done, done == labelled_transitions(label), concerns)


def with_boxes(source: Source, label: dict[str, Any], variant: str) -> Verdict:
    with tempfile.TemporaryDirectory() as scratch:
        clip = labelled_clip(source.path, label, variant, Path(scratch))
        recording = read(replace(source, path=clip.path, objects=clip.objects))
    moves, concerns = as_triples(recording.moves), [d.concern.value for d in recording.doubts]
    return Verdict(source.path.stem, moves, moves == clip.moves, concerns)


def report(title: str, verdicts: Sequence[Verdict]) -> tuple[int, int, int]:
    exact = sum(v.is_exact for v in verdicts)
    warned = sum(v.is_exact and bool(v.warnings) for v in verdicts)
    silent = sum(not (v.is_exact or v.warnings) for v in verdicts)
    print(f"{title}: {exact} of {len(verdicts)} exact, {warned} of them with a warning; ", end="")
    print(f"{silent} wrong with none", flush=True)
    for verdict in (v for v in verdicts if v.warnings or not v.is_exact):
        print(
            f"  {verdict.name}: {'exact' if verdict.is_exact else verdict.read}", verdict.warnings
        )
    return exact, warned, silent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", type=Path)
    parser.add_argument("--colour", action="store_true")
    parser.add_argument("--variants", action="store_true")
    options, folder = parser.parse_args(), Path(os.environ["DEMO2PLAN_DATA"], "clips")
    labels, chosen = clip_labels(folder.parent), PerceiverName.COLOUR if options.colour else None
    paths = {path.stem: path for path in (*sorted(folder.rglob("*.mp4")), *options.clips)}
    for name, path in paths.items():
        if not path.is_file() or name not in labels:
            sys.exit(f"{path} must exist, and be named as a clip in one of the label files.")
    sources = {name: Source(path, perceiver_name=chosen, threads=1) for name, path in paths.items()}
    boxed = [name for name in sources if (folder / f"{name}.objects.json").exists()]
    with ProcessPoolExecutor(2) as pool:
        verdicts = list(pool.map(unaided, sources.values(), map(labels.get, sources)))
        totals = [
            report(
                title, [v for v in verdicts if (labels[v.name]["repo"] in SET_ASIDE) == is_aside]
            )
            for title, is_aside in (("Used in tuning", False), ("Set aside from fitting", True))
        ]
        for variant in VARIANTS if options.variants else VARIANTS[:1]:
            futures = [pool.submit(with_boxes, sources[n], labels[n], variant) for n in boxed]
            report(f"With an objects file, {variant}", [future.result() for future in futures])
    exact, warned, silent = map(sum, zip(*totals, strict=True))
    sys.exit(
        exact < _LEAST_EXACT * len(verdicts) - 1e-6
        or warned > _MOST_WARNED * exact
        or silent > _MOST_SILENTLY_WRONG
    )


if __name__ == "__main__":
    main()

"""Write a seeded demonstration and its truth: `python -m devtools.demonstrations SEED FOLDER`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from devtools.performance import Performance
from devtools.render_settings import RenderSettings, random_look
from devtools.rendering import film, known_objects
from devtools.scripts import random_script
from devtools.track_recording import write_track_log


def seeded(seed: int) -> tuple[Performance, RenderSettings]:
    """One in four has two blocks of a colour, and one in five a tray."""
    script = random_script(seed, twins=seed % 4 == 1, tray=seed % 5 == 2)
    return Performance(script), random_look(seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    performance, look = seeded(arguments.seed)
    stem = arguments.folder / f"synthetic-{arguments.seed}"
    film(performance, look, stem.with_suffix(".mp4"))
    write_track_log(performance, stem.with_suffix(".csv"))
    contents = {
        ".objects.json": {"objects": [asdict(item) for item in known_objects(performance, look)]},
        ".truth.json": {
            "moves": [asdict(move) for move in performance.moves],
            "segments": [asdict(segment) for segment in performance.segments],
        },
    }
    for suffix, content in contents.items():
        stem.with_suffix(suffix).write_text(json.dumps(content, indent=1), encoding="utf-8")
    print(f"Wrote {stem}.*")


if __name__ == "__main__":
    main()

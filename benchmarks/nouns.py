"""Do the labelled objects of real clips get the right nouns? Name further clips as arguments.

Each object is given by its labelled box in the first frame. A noun is right if the label's own
description has it, or a word that means the same.
"""

import json
import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from demo_capture.objects.networks.models import Models
from demo_capture.objects.nouns.recognition import recognise
from demo_capture.objects.settings.judging import NounSettings
from demo_capture.video.io import VideoReader
from world_model.ontology import TABLE, Kind
from world_model.tracks import SceneObject

_SETS = (("labels.json", "more.json"), ("further.json",))
_BLOCKS = re.compile("block|cube|cuboid|cylinder|prism|duplo")
_SAME = {"can": "tin", "packet": "bag", "stove": "hot plate|hob", "cup": "mug", "carton": "box"}
_LEAST_RIGHT, _LEAST_NAMED = 0.9, 0.5


def tally(clip: Path, label: dict[str, Any]) -> Counter[str]:
    # Which supports are hollow is kept back, since the labels would give some nouns away.
    kinds = {"block": Kind.BLOCK, "surface": Kind.SURFACE, "container": Kind.SURFACE}
    objects = [
        SceneObject(
            name, kinds[o["kind"]], label["initial_on"].get(name, TABLE), (), o["box_first"]
        )
        for name, o in label["objects"].items()
        if o["box_first"]
    ]
    with VideoReader(clip) as video:
        nouns, _ = recognise(objects, next(video.pictures())[1], 1, Models(), NounSettings())
    counts = Counter[str]()
    for item in objects:
        own, noun = label["objects"][item.name], nouns.get(item.name)
        told = f"{own.get('noun', '')} {own['description']}".lower()
        is_right = bool(noun and re.search(rf"\b({noun}|{_SAME.get(noun, noun)})", told))
        is_everyday = not _BLOCKS.search(told)
        counts.update(given=int(bool(noun)), right=int(is_right), everyday=int(is_everyday))
        counts.update(named=int(is_everyday and bool(noun)))
        if noun and not is_right:
            print(f"  {clip.stem}: {told.strip()!r} is called {noun}")
    return counts


def main() -> None:
    folder, missed = Path(os.environ["DEMO2PLAN_DATA"], "clips"), False
    clips = {path.stem: path for path in (*folder.rglob("*.mp4"), *map(Path, sys.argv[1:]))}
    for files in _SETS:
        parts = (json.loads((folder / name).read_text(encoding="utf-8"))["clips"] for name in files)
        tallies = [tally(clips[n], own) for part in parts for n, own in part.items() if n in clips]
        counts = sum(tallies, Counter[str]())
        print(
            f"{len(tallies)} clips of {' and '.join(files)}: "
            f"{counts['right']} of {counts['given']} nouns are right, "
            f"and {counts['named']} of {counts['everyday']} everyday objects get one"
        )
        missed |= counts["right"] < _LEAST_RIGHT * counts["given"]
        missed |= counts["named"] < _LEAST_NAMED * counts["everyday"]
    sys.exit(missed)


if __name__ == "__main__":
    main()

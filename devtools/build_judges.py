"""Fit the models that score changes and relations. Name further labelled clips as arguments.

The outlines that the first learns from are those that the shipped one leads the tracker to.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from devtools.clips import SET_ASIDE, clip_labels
from devtools.judging.examples import of_a_clip, of_a_seed
from devtools.judging.fitting import calibrate, fit_changes, fit_relations
from devtools.judging.simulated import labelled_features

_SEEDS, _BATCHES, _PAIRS_A_BATCH = range(48), range(8), 10_000


def main() -> None:
    data = Path(os.environ["DEMO2PLAN_DATA"])
    labels, found = clip_labels(data), (*(data / "clips").rglob("*.mp4"), *map(Path, sys.argv[1:]))
    clips = {path.stem: path for path in found if labels[path.stem]["repo"] not in SET_ASIDE}
    with ProcessPoolExecutor(2) as pool:
        examples = list(pool.map(of_a_clip, clips.values(), map(labels.get, clips)))
        examples += pool.map(of_a_seed, _SEEDS)
        batches = list(pool.map(partial(labelled_features, count=_PAIRS_A_BATCH), _BATCHES))
    features, relations = map(np.concatenate, zip(*batches, strict=True))
    calibrate(fit_relations(features, relations), examples).save("stances")
    fit_changes(examples).save("changes")


if __name__ == "__main__":
    main()

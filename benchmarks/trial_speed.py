"""Trials against fixed stepping, and `causal simulate` on two cores against one."""

import sys
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.measuring import demo2plan
from executor.trials.batches import outcomes_of
from executor.trials.experiments import EXPERIMENTS


def against_fixed_stepping(name: str) -> bool:
    random, experiment = Random(100), EXPERIMENTS[name]
    settings, outcomes, cpu_s = [experiment.draw(random) for _ in range(1000)], [], []
    for is_fixed in (False, True):
        started_s = time.process_time()
        outcomes.append(outcomes_of(experiment, settings, is_fixed_stepping=is_fixed))
        cpu_s.append(time.process_time() - started_s)
    same, ratio = np.equal(outcomes[0], outcomes[1]).all(axis=1).mean(), cpu_s[1] / cpu_s[0]
    print(
        f"{name}: {len(settings) / cpu_s[0]:.0f} trials a second, {ratio:.1f} times fixed stepping "
        f"(target 6), with {same:.1%} the same (target 99%)"
    )
    return bool(ratio >= 6 and same >= 0.99)


def on_two_cores() -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{jobs}.csv") for jobs in (1, 2)]
        one_s, two_s = (
            demo2plan(
                "causal", "simulate", "stack-3", "--trials", 20_000, "--jobs", p.stem, "-o", p
            ).wall_s
            for p in paths
        )
        is_same = paths[0].read_bytes() == paths[1].read_bytes()
    print(f"Two cores: {one_s / two_s:.2f} times one (target 1.7); the same table: {is_same}")
    return is_same and one_s / two_s >= 1.7


if __name__ == "__main__":
    sys.exit(not all([*map(against_fixed_stepping, EXPERIMENTS), on_two_cores()]))

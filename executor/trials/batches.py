"""Run many trials, on the machine's cores or a Dask cluster.

Each batch has its own random numbers and simulation, so it does not matter which worker runs it.
"""

from collections.abc import Iterable, Iterator
from random import Random

from joblib import Parallel, cpu_count, delayed

from executor.trials.experiments import Experiment, Setting, Stacking
from world_model.progress import Progress, no_progress
from world_model.workers import on_cluster

_BATCH = 250


def simulate(
    experiment: Experiment,
    trials: int,
    seed: int = 0,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Iterator[Setting]:
    """Each trial's inputs, then its outcomes as 1 or 0. Without `jobs`, every core works."""
    starts = range(0, trials, _BATCH)
    batches = (delayed(_batch)(experiment, seed, n, min(_BATCH, trials - n)) for n in starts)
    workers = -1 if scheduler else min(jobs or cpu_count(), cpu_count(), len(starts))
    with on_cluster(scheduler or None):
        progress("Simulating", 0)
        for done, rows in enumerate(Parallel(workers, return_as="generator")(batches), start=1):
            progress("Simulating", done / len(starts))
            yield from rows


def outcomes_of(
    experiment: Experiment, settings: Iterable[Setting], *, is_fixed_stepping: bool = False
) -> list[tuple[bool, ...]]:
    # Only the workers need PyBullet.
    from executor.simulation.physics import connect
    from executor.trials.bench import Bench
    from executor.trials.cubes import Cubes
    from executor.trials.spheres import Spheres

    with connect() as physics:
        bench = Bench(physics, is_fixed_stepping=is_fixed_stepping)
        if isinstance(experiment, Stacking):
            return list(map(Cubes(bench, experiment).outcomes, settings))
        return list(map(Spheres(bench, experiment).outcomes, settings))


def _batch(experiment: Experiment, seed: int, start: int, count: int) -> list[Setting]:
    random = Random(f"{seed} {start}")
    settings = [experiment.draw(random) for _ in range(count)]
    return [
        {**setting, **dict(zip(experiment.outcomes, map(int, outcomes), strict=True))}
        for setting, outcomes in zip(settings, outcomes_of(experiment, settings), strict=True)
    ]

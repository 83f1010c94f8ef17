"""Run many trials, on the machine's cores or a Dask cluster.

Each batch has its own random numbers and simulation, so it does not matter which worker runs it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from random import Random

from joblib import Parallel, cpu_count, delayed, parallel_config

from executor.trials.experiments import Experiment, Setting, Stacking
from world_model.errors import InputError, SetupError
from world_model.progress import Progress, no_progress

_BATCH = 250
_CONNECTING_S = 5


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
    with _on_cluster(scheduler) if scheduler else nullcontext():
        progress("Simulating", 0)
        for done, rows in enumerate(Parallel(workers, return_as="generator")(batches), start=1):
            progress("Simulating", done / len(starts))
            yield from rows


def outcomes_of(
    experiment: Experiment, settings: Iterable[Setting], *, is_fixed_stepping: bool = False
) -> list[tuple[bool, ...]]:
    # Only the workers need PyBullet.
    from executor.physics import connect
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


@contextmanager
def _on_cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError as missing:
        raise SetupError("A scheduler needs Dask: `pip install distributed`.") from missing
    try:
        client = Client(address, timeout=_CONNECTING_S)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Start one with `dask scheduler`, and give "
            "the address that it prints, such as tcp://127.0.0.1:8786."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=2 * _CONNECTING_S)
        except TimeoutError as error:
            raise InputError(
                f"The scheduler at {address} has no workers. Start some: `dask worker {address}`."
            ) from error
        with parallel_config(backend="dask"):
            yield

"""Have a simulated robot carry out random tasks, on the machine's cores or a Dask cluster."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from random import Random
from threading import get_ident
from uuid import uuid4

from joblib import Parallel, cpu_count, delayed

from demo2plan.requests.random_tasks import TaskSize, random_task
from demo2plan.results.base import as_warnings
from demo2plan.results.experience import Experience
from demo2plan.services.experience import gather
from demo2plan.services.robots import Performer, name_of
from demo2plan.workspace.domain_in_use import domain_in_use
from demo2plan.workspace.experience import load_record
from demo2plan.workspace.store import Workspace
from executor.interfaces import Mission
from executor.simulation.simulator import Simulator
from executor.user_robot import GuardedRobot
from explainer.causal import towers
from world_model.errors import InputError
from world_model.experience.attempts import Attempt, attempts_in
from world_model.progress import Progress
from world_model.workers import on_cluster

MAX_RUNS = 10_000
_DRAWS_PER_RUN, _SPARE_DRAWS = 5, 20
_BLOCKS, _SHUFFLES, _MOVES, _TALLEST = (3, 5), (0, 3), (2, 4), 5
_TASK = "Practising"


def practise(
    workspace: Workspace,
    robot: Performer,
    runs: int,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Experience:
    """Experience plays no part in the tasks, so a rule that no longer holds can end."""
    if isinstance(robot, GuardedRobot):
        raise InputError(
            f"Practice sets up scenes of its own, so it needs a simulated robot. {name_of(robot)} "
            "gains experience in each run."
        )
    if not 1 <= runs <= MAX_RUNS or seed < 0 or (jobs is not None and jobs < 1):
        raise InputError(f"Give 1 to {MAX_RUNS:,} runs, a seed from 0, and at least one job.")
    simulator, name = Simulator(robot) if isinstance(robot, str) else robot, name_of(robot)
    with workspace.locked():  # Also so that a read-only workspace is refused at once.
        # The same tasks again would be no new evidence.
        series = f"{seed} {load_record(workspace, name).runs}"
    missions = _missions(workspace, series, _DRAWS_PER_RUN * runs + _SPARE_DRAWS)
    practice = uuid4().int
    workers = -1 if scheduler else min(jobs or cpu_count(), cpu_count(), runs)
    done, refusal = list[list[Attempt]](), "nothing that was shown can be done in them."
    try:
        with on_cluster(scheduler or None):
            progress(_TASK, 0)
            while batch := list(islice(missions, runs - len(done))):
                calls = (delayed(_attempts)(practice, simulator, mission) for mission in batch)
                for found in Parallel(workers, return_as="generator")(calls):
                    if isinstance(found, str):
                        refusal = found
                    else:
                        done.append(found)
                    progress(_TASK, len(done) / runs)
    finally:  # What was done before Ctrl-C is kept.
        experience = gather(workspace, name, done)
    if not done:
        raise InputError(f"{name} could carry out none of the random tasks: {refusal}")
    shortfall = f"only {len(done)} of the random tasks could be carried out: {refusal}"
    return replace(experience, warnings=as_warnings([shortfall] * (len(done) < runs)))


def _missions(workspace: Workspace, series: str, draws: int) -> Iterator[Mission]:
    in_use = domain_in_use(workspace)
    shown = [demo.demonstration for demo in workspace.demos()]
    for number in range(draws if shown else 0):
        random = Random(f"{series} {number}")
        blocks, shuffles, moves = (random.randint(*ends) for ends in (_BLOCKS, _SHUFFLES, _MOVES))
        if drawn := random_task(
            in_use, random.choice(shown), TaskSize(blocks, shuffles, moves, _TALLEST), random
        ):
            task, steps = drawn
            yield Mission(task.scene, task.initial, task.goal, steps)


@lru_cache(maxsize=1)
def _robots_of(_practice: int) -> dict[int, Simulator]:
    return {}


def _attempts(practice: int, copy: Simulator, mission: Mission) -> list[Attempt] | str:
    """Run a mission up to its first failure. Returns the attempts, or why it cannot be laid out."""
    # Each worker keeps its first copy. A fresh one would replay the same random numbers each run.
    simulator = _robots_of(practice).setdefault(get_ident(), copy)
    try:
        log = simulator.run(mission, prevent=towers.prevent)
    except InputError as error:
        return str(error)
    return list(attempts_in(log, mission.scene)) or "the scene did not stand."

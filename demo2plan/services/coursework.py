"""For a course: check a student's plan, and draw problems with their solutions."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from demo2plan.requests.question import Question
from demo2plan.requests.random_tasks import TaskSize, random_task
from demo2plan.results.base import as_warnings
from demo2plan.results.validation import Validation
from demo2plan.services.planning import Planner
from demo2plan.workspace.store import Workspace
from planner.answer import Answer
from planner.given_plans import checked
from planner.problem import Task
from planner.solver import Options
from world_model.errors import InputError
from world_model.pddl.plans import read_plan
from world_model.progress import Progress
from world_model.validation import InvalidPlanError

MAX_PROBLEMS, MAX_OBJECTS = 500, 20
_USUAL_BLOCKS = (3, 5)
_DRAWS_PER_PROBLEM, _SPARE_DRAWS = 5, 50


def validate(planner: Planner, path: Path, question: Question, timeout_s: float) -> Validation:
    calls, resolved = read_plan(path), planner.resolver.resolve(question)
    task, warnings = resolved.task, as_warnings(resolved.doubts)
    best = planner.cheapest(task, Options(timeout_s=timeout_s))
    try:
        given = checked(calls, planner.in_use.domain, task)
    except InvalidPlanError as error:
        step, unmet = error.facts.get("step"), error.facts.get("condition")
        number, condition = step if isinstance(step, int) else None, str(unmet) if unmet else None
        return Validation(best, None, str(error), number, condition, warnings)
    if not best.optimal:
        proven = planner.cheapest(task, Options(optimal=True, timeout_s=timeout_s))
        best = proven if proven.optimal else best
    return Validation(best, given, warnings=warnings)


def problems(
    workspace: Workspace,
    planner: Planner,
    count: int,
    objects: int | None,
    seed: int,
    progress: Progress,
) -> list[Answer]:
    """Draw and solve `count` different problems, each of which needs at least one step."""
    if not (1 <= count <= MAX_PROBLEMS and objects in (None, *range(1, MAX_OBJECTS + 1))):
        raise InputError(f"Give 1 to {MAX_PROBLEMS} problems, of 1 to {MAX_OBJECTS} objects.")
    found: dict[object, Answer] = {}
    for task in _tasks(
        workspace, planner, _DRAWS_PER_PROBLEM * count + _SPARE_DRAWS, objects, seed
    ):
        key = task.initial, frozenset(task.goal)
        if key not in found and (answer := planner.cheapest(task, Options())).steps:
            found[key] = answer
        progress("Drawing problems", len(found) / count)
        if len(found) == count:
            return list(found.values())
    raise InputError(
        f"Only {len(found)} different problems could be drawn from what {workspace.root} was "
        "shown. Ask for fewer problems, or for another number of objects."
    )


def _tasks(
    workspace: Workspace, planner: Planner, draws: int, objects: int | None, seed: int
) -> Iterator[Task]:
    shown = [demo.demonstration for demo in workspace.demos()]
    for number in range(draws if shown else 0):
        random = Random(f"problem {seed} {number}")
        blocks = objects or random.randint(*_USUAL_BLOCKS)
        extent = TaskSize(blocks, random.randint(0, blocks), 2 * blocks, tallest=blocks)
        drawn = random_task(planner.in_use, random.choice(shown), extent, random)
        if drawn and objects in (None, len(drawn[0].scene.on)):
            yield drawn[0]

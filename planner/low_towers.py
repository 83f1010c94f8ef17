"""Keep a plan's towers within a robot's reach, of which the domain knows nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from planner.answer import Answer
from planner.problem import Task, goal_of
from planner.solver import Status
from world_model.logic import Domain, Operator
from world_model.ontology import TABLE, Kind, kind_in
from world_model.predicates.support import ON_TOP
from world_model.scene import Place, Scene, scenes_along
from world_model.validation import replay


def kept_low(
    found: Answer, domain: Domain, most_blocks: int, find: Callable[[Domain, Task], Answer]
) -> Answer:
    """`found`, unless it builds too high and a dearer plan does not.

    The cheapest plan may park blocks on towers, or build on a block that already stands high.
    """
    task = found.task

    def fits(plan: Answer) -> bool:
        return all(scene.tallest <= most_blocks for scene in scenes_along(task.scene, plan.moves))

    if found.status != Status.SOLVED or fits(found) or task.scene.tallest > most_blocks:
        return found
    surcharge = 2 * sum(operator.cost for operator in domain.operators) + 1
    operators = (
        replace(o, cost=o.cost + surcharge) if _builds_up(o, domain) else o
        for o in domain.operators
    )
    wary = replace(domain, operators=tuple(operators), has_costs=True)
    for stricter in _grounded(task, most_blocks):
        other = find(wary, stricter)
        if other.status == Status.SOLVED and fits(other):
            steps = replay(domain, task.problem(), [s.call for s in other.steps])
            return Answer(Status.SOLVED, task, steps)
    return found


def _builds_up(operator: Operator, domain: Domain) -> bool:
    blocks = {p.variable for p in operator.parameters if kind_in(domain, p.type) == Kind.BLOCK}
    return any(a.predicate == ON_TOP.name and a.arguments[-1] in blocks for a in operator.added)


def _grounded(task: Task, most_blocks: int) -> Iterator[Task]:
    """The task, and then the task with the base of each of its goal's towers on the table."""
    on, goal = task.scene.on, task.goal_supports
    feet = {b: Place() for b in goal.values() if b not in goal and on.get(b) in on}
    wanted = {b: goal.get(b, TABLE) for b in on}
    if Scene.of_blocks(wanted).tallest <= most_blocks:
        yield task
        if feet:
            yield replace(task, goal=(*task.goal, *goal_of(feet)))

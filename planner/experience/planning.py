"""Turn a plan of the demonstrated domain into one that a robot can be expected to carry out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from planner.answer import Answer, NoPlan
from planner.engines.process import PlannerError
from planner.experience.competence import Competence, gist_of
from planner.feasibility import scene_after
from planner.problem import Task
from planner.solver import Query, Status
from world_model.experience.circumstances import OF_THE_DESTINATION, of_destination
from world_model.experience.weakness import Weakness, verb_of
from world_model.ontology import Activity
from world_model.scene import Place, Scene
from world_model.skill_call import SkillCall, call_of, skill_of
from world_model.validation import replay


def with_experience(
    competence: Competence, shown: Query, found: Answer, search: Callable[[Query], Answer]
) -> Answer:
    """Adapt `found`, the answer to `shown`, to a robot's experience.

    Experience only raises costs and bars steps, so a plan with no such step is kept.
    """
    query = Query(competence.domain(shown.domain), competence.task(shown.task))
    kept = replace(found, task=competence.task(found.task))
    if found.status != Status.SOLVED:
        return kept
    barred = list(_barred(competence, found))
    if barred or set(competence.avoided) & set(map(gist_of, found.steps)):
        with suppress(PlannerError):  # The task is too large to search for a way round.
            if not _is_too_high(query.task):
                other = search(query)
                if other.status != Status.UNSOLVABLE:
                    notes = dict.fromkeys(str(rule) for _, rule in barred)
                    return replace(other, experience_notes=tuple(notes))
        return Answer(Status.UNSOLVABLE, query.task, why_not=_no_way(barred))
    calls = [step.call for step in found.steps]
    kept = replace(kept, steps=replay(query.domain, kept.task.problem(), calls))
    if kept.cost == found.cost:
        return kept
    other = search(query)
    if other.cost is None or other.cost >= (kept.cost or 0):
        return replace(kept, optimal=other.optimal)
    return replace(other, experience_notes=tuple(_failures_avoided(competence, found, other)))


def _barred(competence: Competence, found: Answer) -> Iterator[tuple[SkillCall, Weakness]]:
    scene, rules = found.task.scene, competence.record.rules
    for step in found.steps if rules else ():
        call = call_of(step)
        yield from ((call, rule) for rule in rules if rule.bars(call, scene))
        scene = scene_after(step, scene)


def _is_too_high(task: Task) -> bool:
    """Whether the goal itself breaks a limit. A search would take long to find that out."""
    lowest = dict.fromkeys(task.scene.places, Place()) | task.goal_places
    goal = Scene.of(task.scene.entities, lowest)
    return any(
        limit.condition.holds(of_destination(place, goal))
        for limit in task.physics.height_limits
        if limit.barred_skill == Activity.STACK
        and limit.condition
        and limit.condition.feature in OF_THE_DESTINATION
        for name, place in task.goal_places.items()
        if place != task.scene.places.get(name)
    )


def _no_way(barred: list[tuple[SkillCall, Weakness]]) -> NoPlan:
    for call, rule in barred:
        text = f"Each way that I found has me {verb_of(rule.barred_skill)} {call.object}. {rule}"
        return NoPlan(text, is_from_experience=True)
    return NoPlan("Each way that I found has a step that keeps failing.", is_from_experience=True)


def _failures_avoided(competence: Competence, found: Answer, other: Answer) -> Iterator[str]:
    """The riskiest of the steps that the robot's plan does without."""
    dropped = [s for s in found.steps if gist_of(s) not in map(gist_of, other.steps)]
    step = max(dropped or found.steps, key=competence.added_cost)
    own = [a.has_failed for a in competence.record.attempts if a.skill == skill_of(step)]
    yield (
        f"I would rather not {verb_of(skill_of(step))} {call_of(step).object}. "
        f"I have failed in {sum(own)} of {len(own)} tries to {verb_of(skill_of(step))} a thing."
    )

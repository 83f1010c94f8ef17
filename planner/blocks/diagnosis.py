"""Why plain blocks cannot be rearranged, in terms of what is in the way. It needs no grounding."""

from collections.abc import Sequence
from dataclasses import replace

from planner.advice import Advice
from planner.blocks.bounds import Obstacle, obstacles
from planner.blocks.fence import BlocksTask, fenced, is_plain
from planner.blocks.moves import MoveSet
from planner.blocks.towers import bottom_up, misplaced
from planner.diagnosis import Diagnosis, first_unreachable
from planner.problem import Task, goal_of
from planner.solver import Query
from world_model.abilities import abilities, moving
from world_model.logic import Atom, Domain
from world_model.ontology import TABLE, Kind, spoken
from world_model.scene import Place, Relation


def diagnose_blocks(query: Query, advice: Advice | None, subject: str) -> Diagnosis | None:
    """For a task that is proven to have no plan. None unless its blocks are plain."""
    task, domain = fenced(query), query.domain
    if task is None or not is_plain(query):
        return None
    move_set, has = MoveSet(domain, task), abilities(domain)
    facts: list[Atom] = []
    if found := list(obstacles(task, move_set)):
        sentences = [_blocked(found[0], task)]
        facts = [fact.atom for each in found for fact in each.missing_facts if fact.positive]
        lacking = [
            moving(Kind.BLOCK, [task.types[each.support or TABLE]], Relation.ON, places=each.places)
            for each in found
            if not each.missing_facts
        ]
    elif move_set.is_exhaustive and not move_set.needs_states:
        sentences, lacking = [_deadlocked(domain, task)], abilities(advice.domain) if advice else []
    else:
        return None
    for ability in dict.fromkeys(lacking):
        if not ability.is_among(has):
            regardless = " whatever the facts" if any(map(ability.covers, has)) else ""
            sentences.append(
                f"Nothing {subject} {ability.in_english(third_person=True)}{regardless}."
            )
    return Diagnosis(" ".join(sentences), tuple(dict.fromkeys(facts)))


def _deadlocked(domain: Domain, task: BlocksTask) -> str:
    pending = misplaced(task.on, task.goal)
    order = sorted(bottom_up(task.goal), key=lambda block: block in pending)

    def task_for(blocks: Sequence[str]) -> Task:
        return replace(
            task.task, goal=goal_of({block: Place(task.goal[block]) for block in blocks})
        )

    block, alone = first_unreachable(order, task_for, domain)
    opening = _cannot(block, task) + ("" if alone else " along with the rest of the goal")
    need = _covered(block, task) or "it and its place must be clear at the same time."
    return f"{opening}: {need} No place for the blocks in the way lets the plan go on."


def _blocked(obstacle: Obstacle, task: BlocksTask) -> str:
    block, support, goal_block = obstacle.block, obstacle.support, obstacle.goal_block
    if support is None:
        return f"{_cannot(block, task)}: another block would have to stand lowest in its stead."
    act = f"{'put on' if obstacle.places else 'taken off'} {spoken(support)}"
    if facts := " and ".join(map(str, obstacle.missing_facts)):
        opening = _cannot(block if obstacle.places else goal_block, task)
        return f"{opening}: for {block} to be {act}, {facts} must hold."
    if block == goal_block:
        return f"{_cannot(block, task)}: it has to be {act}."
    need = f"{_cannot(goal_block, task)}: {_covered(goal_block, task)}"
    return f"{need} So {block} has to be {'moved, and later ' if obstacle.places else ''}{act}."


def _cannot(block: str, task: BlocksTask) -> str:
    verb = "end on" if task.on[block] == task.goal[block] else "get onto"
    return f"{block} cannot {verb} {spoken(task.goal[block])}"


def _covered(block: str, task: BlocksTask) -> str:
    for name in (block, task.goal[block]):
        for other, support in task.on.items():
            if support == name and name in task.on and other != block:
                return f"nothing may be on {name}, but {other} is."
    return ""

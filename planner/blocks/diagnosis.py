"""Say in English which goal is out of reach, what it needs, and what the domain lacks."""

import shlex
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from planner.advice import Advice
from planner.blocks.bounds import Obstacle, obstacles
from planner.blocks.moves import MoveSet
from planner.blocks.solver import status_of
from planner.blocks.towers import bottom_up, misplaced
from planner.problem import Task
from planner.solver import Status
from world_model.abilities import Ability, abilities
from world_model.facts import is_users
from world_model.logic import EQUALS, Domain
from world_model.ontology import ON_TOP, spoken

_TRIAL_S = 1.0
_MOST_LACKS = 3


def explain(domain: Domain, task: Task, advice: Advice | None, *, is_edited: bool) -> str:
    """For a task that is proven to have no plan."""
    move_set = MoveSet(domain, task)
    found, has = list(obstacles(task, move_set)), abilities(domain)
    if found:
        sentences = [_blocked(found[0], task)]
        facts = list(dict.fromkeys(fact for each in found for fact in each.missing_facts))
        lacking = [each.ability for each in found if not each.missing_facts]
    else:
        sentences, facts = [_searched(domain, task, move_set.is_exhaustive)], []
        lacking = abilities(advice.domain) if advice else []
    subject = "in your edited domain" if is_edited else "you have shown"
    for ability in dict.fromkeys(lacking):
        if not ability.is_among(has):
            sentences.append(f"Nothing {subject} {_with_exceptions(ability, has)}.")
    if options := [f"--fact {shlex.quote(str(f.atom)[1:-1])}" for f in facts if f.positive]:
        more = f" and {len(options) - _MOST_LACKS} more" * (len(options) > _MOST_LACKS)
        sentences.append(f"If true, say so with {' '.join(options[:_MOST_LACKS])}{more}.")
    if is_edited:
        sentences += list(_never_true(domain, task))[:1]
        if advice and not advice.moves:
            sentences.append(
                "The domain as it was learned has a plan, so your edits are the cause."
            )
    return " ".join(sentences)


def _with_exceptions(ability: Ability, has: list[Ability]) -> str:
    conditional = any(ability.covers(other) for other in has)
    return ability.in_english("s") + " whatever the facts" * conditional


def _blocked(obstacle: Obstacle, task: Task) -> str:
    block, support, goal_block = obstacle.block, obstacle.support, obstacle.goal_block
    if support is None:
        return f"{_cannot(block, task)}: another block would have to stand lowest in its stead."
    places = obstacle.ability.places
    act = f"{'put on' if places else 'taken off'} {spoken(support)}"
    if facts := " and ".join(map(str, obstacle.missing_facts)):
        opening = _cannot(block if places else goal_block, task)
        return f"{opening}: for {block} to be {act}, {facts} must hold."
    if block == goal_block:
        return f"{_cannot(block, task)}: it has to be {act}."
    need = f"{_cannot(goal_block, task)}: {_covered(goal_block, task)}"
    return f"{need} So {block} has to be {'moved, and later ' * places}{act}."


def _searched(domain: Domain, task: Task, by_moves_alone: bool) -> str:
    """Find the first goal that cannot be added to those before it."""
    pending = misplaced(task.scene.on, task.goal)
    order = sorted(bottom_up(task.goal), key=lambda block: block in pending)

    def is_unsolvable(blocks: list[str]) -> bool:
        part = replace(task, goal={block: task.goal[block] for block in blocks})
        return status_of(domain, part, _TRIAL_S) == Status.UNSOLVABLE

    index = bisect_left(range(len(order) - 1), True, key=lambda n: is_unsolvable(order[: n + 1]))
    block = order[index]
    alone = index == 0 or is_unsolvable([block])
    opening = _cannot(block, task) + " along with the rest of the goal" * (not alone)
    if not by_moves_alone:
        return f"{opening}: no sequence of steps makes {ON_TOP(block, task.goal[block])} true."
    need = _covered(block, task) or "it and its place must be clear at the same time."
    return f"{opening}: {need} No place for the blocks in the way lets the plan go on."


def _cannot(block: str, task: Task) -> str:
    verb = "end on" if task.scene.on[block] == task.goal[block] else "get onto"
    return f"{block} cannot {verb} {spoken(task.goal[block])}"


def _covered(block: str, task: Task) -> str:
    on = task.scene.on
    for name in (block, task.goal[block]):
        for other, support in on.items():
            if support == name and name in on and other != block:
                return f"nothing may be on {name}, but {other} is."
    return ""


def _never_true(domain: Domain, task: Task) -> Iterator[str]:
    """The preconditions that an edit has cut off: no operator gives them, nor does the scene."""
    given = {atom.predicate for atom in task.initial}
    given |= {e.atom.predicate for o in domain.operators for e in o.effects if e.positive}
    for operator in domain.operators:
        for literal in operator.preconditions:
            atom = literal.atom
            if literal.positive and atom.predicate not in (*given, EQUALS) and not is_users(atom):
                yield f"{operator.name} needs {atom}, and no operator makes that true."

"""When an action is taken, and what is done in a situation: the paper's algorithms 2 and 4."""

import numpy as np

from explainer.policy.behaviour import Behaviour
from explainer.policy.covers.clauses import Cover, Truths, predicates_in
from explainer.policy.covers.smallest import SECONDS, cover_over, smallest_cover
from explainer.policy.descriptions import (
    NOT_PROVEN,
    Description,
    brief_caveats,
    caveats,
    describe,
    in_english,
    named,
)
from explainer.policy.language.actions import AskedActions
from explainer.policy.policy_answer import PolicyAnswer
from world_model.english import counted, listed

_MOST_ACTIONS = 10


def when(behaviour: Behaviour, asked: AskedActions) -> tuple[PolicyAnswer, Description]:
    cover = smallest_cover(behaviour.states, behaviour.region(asked.actions))
    found = describe(behaviour, cover, behaviour.times(asked.actions), behaviour.visits)
    if not found.errors.taken:
        sentences = [f"I do not {asked.english}."]
    elif not cover.clauses:
        sentences = [
            f"I found no situation in which I usually {asked.english}. I did so in "
            f"{found.errors.taken} of {counted(len(behaviour.taken), 'decision')}."
        ]
    else:
        sentences = [_rule(behaviour, asked.english, found), *caveats(found)]
    if any(behaviour.actions[n].is_foreseen for n in asked.actions):
        sentences.append("I have that from my plan, since I have not yet done it.")
    clauses = named(behaviour, found.cover.clauses)
    shares = found.errors.overstatement, found.errors.understatement
    return PolicyAnswer(" ".join(sentences), clauses, *shares, cover.is_proven), found


def what(behaviour: Behaviour, decisions: Truths, situation: str) -> PolicyAnswer:
    """An action's conditions leave out what the question already says."""
    if not decisions.any():
        return PolicyAnswer(f"I have never been seen in a situation where {situation}.", actions={})
    inside = behaviour.among(decisions)
    counts = np.bincount(inside.taken)
    usual = [n for n in np.flatnonzero(counts).tolist() if inside.region([n]).any()]
    told = sorted(usual, key=lambda n: -counts[n])[:_MOST_ACTIONS]
    sentences, actions, is_proven = [], {}, True
    for number in told:
        cover = _cover_within(behaviour, inside, number, SECONDS / len(told))
        found = describe(inside, cover, inside.times([number]), inside.visits)
        action, is_proven = behaviour.actions[number], is_proven and cover.is_proven
        actions[action.name] = named(behaviour, found.cover.clauses)
        if found.said == ((),) and len(told) > 1:
            share = f"{counts[number]} times in {counts.sum()}"
            sentences.append(f"I chose to {action.english} {share}, and find no rule for when.")
        else:
            sentences += [_rule(behaviour, f"will {action.english}", found), *brief_caveats(found)]
    if rest := len(usual) - len(told):
        sentences.append(f"I also take {counted(rest, 'rarer action')} then.")
    sentences += [NOT_PROVEN] * (not is_proven)
    if len(told) == 1 and actions[action.name] == ({},):
        share = f", {counts[told[0]]} times in {counts.sum()}" * bool(found.errors.others)
        sentences[0] = f"I will {action.english} when {situation}{share}."
    else:
        choices = listed([behaviour.actions[n].english for n in told], "or")
        sentences.insert(0, f"When {situation}, I will {choices}.")
    return PolicyAnswer(" ".join(sentences), is_proven_smallest=is_proven, actions=actions)


def _cover_within(behaviour: Behaviour, inside: Behaviour, action: int, seconds: float) -> Cover:
    """Over the predicates that matter anywhere, since among few states others fit by chance."""
    states, is_target = inside.states, inside.region([action])
    if is_target.all():
        return Cover(((),), is_proven=True)
    everywhere = smallest_cover(behaviour.states, behaviour.region([action]), 0.7 * seconds)
    within = cover_over(predicates_in(everywhere.clauses), states, is_target, 0.3 * seconds)
    return within or smallest_cover(states, is_target, 0.3 * seconds)


def _rule(behaviour: Behaviour, action: str, found: Description) -> str:
    taken, others = found.said_errors.taken, found.said_errors.others
    if not found.said:
        return f"I {action} in too many different situations to describe briefly."
    if found.said == ((),):
        decisions = counted(taken + others, "decision")
        return f"Whatever the situation, I {action}. I did so in {taken} of {decisions}."
    return f"I {action} when {in_english(behaviour, found.said)}."

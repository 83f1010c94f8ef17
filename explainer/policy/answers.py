"""Answer "when", "why not" and "what" from a behavioural model: the paper's algorithms 2 to 4."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from explainer.policy.behaviour import Behaviour
from explainer.policy.covers.clauses import Clause, Cover, holds, predicates_in
from explainer.policy.covers.smallest import SECONDS, cover_over, smallest_cover
from explainer.policy.descriptions import (
    NOT_PROVEN,
    Description,
    brief_caveats,
    caveats,
    describe,
    in_english,
    said,
)
from explainer.policy.questions import What, When, WhyNot, understand
from world_model.english import counted, listed

Clauses = tuple[Mapping[str, bool], ...]
"""An OR of ANDs."""

_MOST_ACTIONS = 10
_NOISE = 0.1


@dataclass(frozen=True)
class PolicyAnswer:
    """What does not belong to the question is None."""

    text: str
    clauses: Clauses | None = None
    """In full, even if the text is shortened."""
    overstatement: float | None = None
    """The share of other actions' decisions in which the clauses hold."""
    understatement: float | None = None
    """The share of this action's decisions in which they do not."""
    is_proven_smallest: bool | None = None
    because: Mapping[str, bool] | None = None
    actions: Mapping[str, Clauses] | None = None

    def __repr__(self) -> str:
        return self.text


def answer(behaviour: Behaviour, question: str) -> PolicyAnswer:
    asked = understand(behaviour, question)
    with threadpool_limits(1):
        if isinstance(asked, What):
            return _what(behaviour, asked)
        if isinstance(asked, WhyNot):
            return _why_not(behaviour, asked)
        return _when(behaviour, asked)[0]


def _when(behaviour: Behaviour, asked: When) -> tuple[PolicyAnswer, Description]:
    cover = smallest_cover(behaviour.states, behaviour.region(asked.actions))
    found = describe(behaviour, cover, behaviour.times(asked.actions), behaviour.visits)
    if not found.errors.taken:
        sentences = [f"I do not {asked.english}."]
    elif not cover.clauses:
        sentences = [
            f"In no situation do I usually {asked.english}. I did so in {found.errors.taken} "
            f"of {counted(len(behaviour.taken), 'decision')}."
        ]
    else:
        sentences = [_rule(behaviour, asked.english, found), *caveats(found)]
    if any(behaviour.actions[n].is_foreseen for n in asked.actions):
        sentences.append("I have that from my plan, since I have not yet done it.")
    clauses = _named(behaviour, found.cover.clauses)
    shares = found.errors.overstatement, found.errors.understatement
    return PolicyAnswer(" ".join(sentences), clauses, *shares, cover.is_proven), found


def _why_not(behaviour: Behaviour, asked: WhyNot) -> PolicyAnswer:
    (when, found), now, differences = _when(behaviour, asked), behaviour.now, Clause()
    last = int(behaviour.taken[-1])
    if last in asked.actions:
        reason = f"I did {asked.english}."
    elif not found.cover.clauses:
        reason = "I have never done so." if not found.errors.taken else "It is never my habit."
    elif holds(found.cover.clauses, behaviour.literals)[now]:
        reason = (
            f"Nothing that I observe explains why I chose to {behaviour.actions[last].english}: "
            f"in this situation I {asked.english} {behaviour.times(asked.actions)[now]} times "
            f"in {behaviour.visits[now]}."
        )
    else:
        differences = _differences(behaviour, asked, found)
        facts = " and ".join(said(behaviour, literal) for literal in differences)
        reason = f"I did not {asked.english} because {facts}."
    return replace(when, text=f"{reason} {when.text}", because=_named(behaviour, [differences])[0])


def _differences(behaviour: Behaviour, asked: WhyNot, found: Description) -> Clause:
    """Algorithm 3: what is true now, and false throughout the nearest clause."""
    literals, region = behaviour.literals, behaviour.region(asked.actions)
    now, errors = literals[behaviour.now], found.said_errors
    # Where a few slips have lengthened the cover, the shortened one is the rule.
    is_noise = errors.overstated + errors.understated <= _NOISE * errors.taken
    is_usable = is_noise and found.said and not holds(found.said, now[None])[0]
    clauses = found.said if is_usable else found.cover.clauses
    fewest = min(np.sum(~now[list(clause)]) for clause in clauses)
    distances = np.where(region, (literals != now).sum(axis=1), np.inf)
    nearest = min(
        (clause for clause in clauses if np.sum(~now[list(clause)]) == fewest),
        key=lambda clause: distances[holds([clause], literals)].min(initial=np.inf),
    )
    return tuple(literal ^ 1 for literal in nearest if not now[literal])


def _what(behaviour: Behaviour, asked: What) -> PolicyAnswer:
    """Algorithm 4. An action's conditions leave out what the question already says."""
    if not asked.states.any():
        text = f"I have never been seen in a situation where {asked.english}."
        return PolicyAnswer(text, actions={})
    visits = behaviour.visits * asked.states
    usual = {
        n: int(behaviour.times([n]) @ asked.states) for n in np.unique(behaviour.taken).tolist()
    }
    usual = {
        n: times for n, times in usual.items() if times and visits[behaviour.region([n])].any()
    }
    told = sorted(usual, key=lambda n: -usual[n])[:_MOST_ACTIONS]
    sentences, actions, is_proven = [], {}, True
    for number in told:
        cover = _cover_within(behaviour, number, asked, SECONDS / len(told))
        found = describe(behaviour, cover, behaviour.times([number]) * asked.states, visits)
        action, is_proven = behaviour.actions[number], is_proven and cover.is_proven
        actions[action.name] = _named(behaviour, found.cover.clauses)
        rule = _rule(behaviour, f"will {action.english}", found)
        sentences += [rule, *brief_caveats(found)]
    if rest := len(usual) - len(told):
        sentences.append(f"I also take {counted(rest, 'rarer action')} then.")
    sentences += [NOT_PROVEN] * (not is_proven)
    if len(told) == 1 and actions[action.name] == ({},):
        share = f", {usual[told[0]]} times in {visits.sum()}" * bool(found.errors.others)
        sentences[0] = f"I will {action.english} when {asked.english}{share}."
    else:
        choices = listed([behaviour.actions[n].english for n in told], "or")
        sentences.insert(0, f"When {asked.english}, I will {choices}.")
    return PolicyAnswer(" ".join(sentences), is_proven_smallest=is_proven, actions=actions)


def _cover_within(behaviour: Behaviour, action: int, asked: What, seconds: float) -> Cover:
    """Over the predicates that matter anywhere, since among few states others fit by chance."""
    region = behaviour.region([action])
    states, is_target = behaviour.states[asked.states], region[asked.states]
    if is_target.all():
        return Cover(((),), is_proven=True)
    everywhere = smallest_cover(behaviour.states, region, 0.7 * seconds)
    within = cover_over(predicates_in(everywhere.clauses), states, is_target, 0.3 * seconds)
    return within or smallest_cover(states, is_target, 0.3 * seconds)


def _rule(behaviour: Behaviour, deed: str, found: Description) -> str:
    taken, others = found.said_errors.taken, found.said_errors.others
    if not found.said:
        return f"I {deed} in too many different situations to describe briefly."
    if found.said == ((),):
        return (
            f"I {deed} whatever else is true: {taken} of {counted(taken + others, 'time')} so far."
        )
    return f"I {deed} when {in_english(behaviour, found.said)}."


def _named(behaviour: Behaviour, clauses: Sequence[Clause]) -> Clauses:
    names = [predicate.name for predicate in behaviour.predicates]
    return tuple({names[n // 2]: n % 2 == 0 for n in clause} for clause in clauses)

"""Why an action was or was not taken at one decision: the paper's algorithm 3, and its converse."""

from dataclasses import replace

import numpy as np

from explainer.policy.behaviour import Behaviour
from explainer.policy.covers.clauses import Clause, holds
from explainer.policy.descriptions import Description, named, said
from explainer.policy.habits import when
from explainer.policy.language.actions import AskedActions
from explainer.policy.policy_answer import PolicyAnswer

_NOISE = 0.1


def why(behaviour: Behaviour, asked: AskedActions, decision: int) -> PolicyAnswer:
    """What was really done decides between "why" and "why not"."""
    habit, found = when(behaviour, asked)
    state, step = behaviour.state_at(decision), int(behaviour.steps[decision])
    chosen = behaviour.actions[behaviour.taken[decision]].english
    did = behaviour.taken[decision] in asked.actions
    moment = f"step {step}" + ", the last" * (decision == len(behaviour.taken) - 1)
    share = f"{behaviour.times(asked.actions)[state]} of {behaviour.visits[state]}"
    fits = holds(found.cover.clauses, behaviour.literals)[state]
    because = Clause()
    if fits and did:
        because = _holding(behaviour, found, state)
    elif found.cover.clauses and not (fits or did):
        because = _differences(behaviour, asked, found, state)
    facts = " and ".join(said(behaviour, literal) for literal in because)
    if did and fits:
        reason = f"I did {chosen} at {moment}{f', because {facts}' if facts else ''}."
    elif did or fits:
        reason = (
            f"I did {chosen} at {moment}, and nothing that I observe explains that choice: in such "
            f"a situation I {asked.english} {share} times."
        )
    elif facts:
        reason = (
            f"I did not {asked.english} because {facts}. That was {moment}: I chose to {chosen}."
        )
    else:
        reason = f"I did not {asked.english} at {moment}: I chose to {chosen}."
    text = f"{reason} {habit.text}"
    return replace(habit, text=text, because=named(behaviour, [because])[0], did=did, step=step)


def _rule(behaviour: Behaviour, found: Description, state: int) -> tuple[Clause, ...]:
    """Where a few slips have lengthened the cover, the shortened one is the rule."""
    errors, literals = found.said_errors, behaviour.literals[[state]]
    is_noise = errors.overstated + errors.understated <= _NOISE * errors.taken
    agrees = holds(found.said, literals)[0] == holds(found.cover.clauses, literals)[0]
    return found.said if is_noise and found.said and agrees else found.cover.clauses


def _holding(behaviour: Behaviour, found: Description, state: int) -> Clause:
    literals = behaviour.literals[state]
    return min((c for c in _rule(behaviour, found, state) if literals[list(c)].all()), key=len)


def _differences(
    behaviour: Behaviour, asked: AskedActions, found: Description, state: int
) -> Clause:
    """What is true in the state, and false throughout the nearest clause."""
    literals, region = behaviour.literals, behaviour.region(asked.actions)
    then, clauses = literals[state], _rule(behaviour, found, state)
    fewest = min(np.sum(~then[list(clause)]) for clause in clauses)
    distances = np.where(region, (literals != then).sum(axis=1), np.inf)
    nearest = min(
        (clause for clause in clauses if np.sum(~then[list(clause)]) == fewest),
        key=lambda clause: distances[holds([clause], literals)].min(initial=np.inf),
    )
    return tuple(literal ^ 1 for literal in nearest if not then[literal])

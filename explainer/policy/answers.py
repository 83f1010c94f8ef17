"""Answer a question about any controller, from its decisions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from explainer.policy.behaviour import Behaviour
from explainer.policy.habits import what, when
from explainer.policy.language.actions import AskedActions, action_in
from explainer.policy.language.comparisons import examples
from explainer.policy.language.phrases import not_understood
from explainer.policy.language.questions import LAST_STEP, Form, Question, read_question
from explainer.policy.language.situations import situation_in
from explainer.policy.policy_answer import PolicyAnswer
from explainer.policy.reasons import why
from world_model.english import listed
from world_model.errors import InputError

_MOST_STEPS_LISTED = 6
_UNNAMED_ACTIONS = ("do", "do that", "do this", "do it", "do so")


def answer(behaviour: Behaviour, typed: str) -> PolicyAnswer:
    situations = [*(p.when_true for p in behaviour.predicates), *examples(behaviour.variables[:1])]
    question = read_question(typed, behaviour.actions[0].english, (*situations, "it rains")[0])
    if question.run is not None:
        raise InputError(f"I do not understand 'run {question.run}': a log has steps, and no runs.")
    if question.form == Form.WHY_EVENT:
        advice = "A log tells only what the controller chose. Ask 'Why did you ...?'."
        raise not_understood(question.words, question.words, advice)
    with threadpool_limits(1):
        if question.form in (Form.WHY, Form.WHY_NOT, Form.WHAT_DID):
            found = _of_a_moment(behaviour, question)
        else:
            found = _of_a_habit(behaviour, question)
            found = replace(found, text=f"{found.text} That is from {_span(behaviour)}.")
    unread = f" It leaves out {listed(behaviour.left_out)}, which may hide the reason."
    return replace(found, text=found.text + unread * bool(behaviour.left_out))


def _of_a_habit(behaviour: Behaviour, question: Question) -> PolicyAnswer:
    if question.form == Form.WHAT:
        decisions, situation = situation_in(question.words, behaviour)
        return what(behaviour.in_predicates, decisions, situation)
    asked = action_in(question.words, behaviour.actions)
    found, _ = when(behaviour.in_predicates, asked)
    steps = behaviour.steps[np.isin(behaviour.taken, asked.actions)].tolist()
    if question.form == Form.WHEN_DID and steps:
        return replace(found, text=f"I did {asked.english} at {_listed(steps)}. {found.text}")
    return found


def _of_a_moment(behaviour: Behaviour, question: Question) -> PolicyAnswer:
    decision = _decision_at(behaviour, question.step)
    if " ".join(question.words) in ("", *_UNNAMED_ACTIONS):
        chosen = int(behaviour.taken[decision])
        asked = AskedActions((chosen,), behaviour.actions[chosen].english)
    else:
        asked = action_in(question.words, behaviour.actions)
    doing = np.flatnonzero(np.isin(behaviour.taken, asked.actions))
    if question.form == Form.WHY and question.step is None and doing.size:
        decision = int(doing[-1])
    found = why(behaviour.in_predicates, asked, decision)
    if found.did or not doing.size:
        return found
    nearest = behaviour.steps[doing[np.abs(doing - decision).argmin()]]
    return replace(found, text=f"{found.text} The nearest time that I did was step {nearest}.")


def _decision_at(behaviour: Behaviour, step: int | None) -> int:
    steps = behaviour.steps
    if step in (None, LAST_STEP):
        return len(steps) - 1
    if step in steps:
        return int(np.searchsorted(steps, step))
    if 1 <= step <= steps[-1]:
        raise InputError(
            f"Step {step} has a blank or a bad cell, or is no longer kept, so I cannot explain it."
        )
    raise InputError(f"There is no step {step}. I have {_span(behaviour)}.")


def _span(behaviour: Behaviour) -> str:
    first, last = behaviour.steps[[0, -1]]
    return f"steps {first} to {last}" if last > first else f"step {last}"


def _listed(steps: Sequence[int]) -> str:
    told = list(map(str, steps[:_MOST_STEPS_LISTED]))
    more = [f"{len(steps) - len(told)} more"] * (len(steps) > len(told))
    return f"step{'s' * (len(steps) > 1)} {listed([*told, *more])}"

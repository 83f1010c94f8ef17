"""Hayes and Shah's questions about the robot's habits, answered from all of its runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from explainer.narration import ACTIVITIES
from explainer.policy.habits import what, when
from explainer.policy.language.actions import AskedActions
from explainer.policy.language.phrases import not_understood
from explainer.policy.language.situations import situation_in
from explainer.policy.policy_answer import Clauses, PolicyAnswer
from explainer.policy.robot import vocabulary as verbs
from explainer.policy.robot.account import Account, span
from explainer.policy.robot.decisions import CHECKS, PLAN_AGAIN, STOP, robot_behaviour, with_checks
from explainer.policy.robot.query import Query
from explainer.policy.robot.reading import read_query, tokens_of
from explainer.policy.robot.vocabulary import Verb
from world_model.english import listed, times
from world_model.errors import InputError
from world_model.events import MISHAPS, EventKind
from world_model.ontology import Activity

_LIMITS = "if recovery is switched off, if no plan is left, or if I keep failing."
_BUILT_IN: dict[str, tuple[str, Clauses]] = {
    PLAN_AGAIN: (
        "I plan again, from what I see, when something that the rest of my plan relies on no "
        "longer holds. I check that after each step.",
        ({"has-failed": True, "can-recover": True},),
    ),
    STOP: (
        f"I stop when I have reached the goal. After a failure I also stop {_LIMITS}",
        ({"has-reached-goal": True}, {"has-failed": True, "can-recover": False}),
    ),
}
"""These are how the supervisor is built, and so are not learned from the runs."""


def rule_for(runs: Sequence[Account], query: Query) -> PolicyAnswer | None:
    """The states in which the query's action is taken. None if it names no action."""
    verb = query.verb
    if verb == verbs.REPLAN or query.topic == STOP:
        return PolicyAnswer(*_BUILT_IN[PLAN_AGAIN if verb else STOP], 0.0, 0.0)
    if verb is None:
        return None
    activities = {verb.activity} - {""} or {ACTIVITIES.get(kind, "") for kind in query.kinds}
    if query.state:
        steps = [(run, planned) for run in runs for planned in run.planned]
        activities = {p.activity for r, p in steps if any(query.fits(e, r) for e in p.expected())}
    elif verb.english in (Activity.PUT, Activity.TOUCH):  # These are also activities' own names.
        activities = {Activity.STACK if query.targets else verb.english}
    behaviour = robot_behaviour([decision for run in runs for decision in run.decisions])
    numbers = [n for n, action in enumerate(behaviour.actions) if action.name in activities]
    if not (numbers := [n for n in numbers if n in behaviour.taken] or numbers[:1]):
        return None
    english = listed([behaviour.actions[n].english for n in numbers], "or")
    found, _ = when(behaviour, AskedActions(tuple(numbers), english))
    scope = ", and of all objects alike" * bool(query.named or query.state)
    return replace(found, text=f"{found.text} That rule is from {span(runs)}{scope}.")


def for_action(runs: Sequence[Account], query: Query, words: Sequence[str]) -> PolicyAnswer:
    if _is_a_mishap(query.verb):
        return _on_mishap(runs, query)
    if query.other or query.step:
        advice = "Ask what I did at a step, or what I will do in a situation."
        raise not_understood([query.link or "step"], words, advice)
    if not (found := rule_for(runs, query)):
        raise InputError("Name what I do, as in 'When do you stack a block?'.")
    cases = [(run, event) for run in runs for event in query.occasions(run)]
    for run, event in cases[-1:] if query.named or query.state else ():
        latest = f"The last time was in run {run.number}: {' '.join(run.told([event]))}"
        return replace(found, text=f"{found.text} {latest}")
    return found


def in_situation(runs: Sequence[Account], words: Sequence[str]) -> PolicyAnswer:
    tokens = tokens_of(words, runs, runs[-1])
    is_of_checks = not {"found", "recover"}.isdisjoint(words)
    if any(_is_a_mishap(t.value) for t in tokens if t.role == "verb") and not is_of_checks:
        return _on_mishap(runs, read_query(words, runs, runs[-1]))
    names = [token.text for token in tokens if token.role == "names"]
    if len(set(names)) > 1:
        advice = "I know situations only of the block that I am moving. Ask what I did at a step."
        raise not_understood(names, words, advice)
    decisions = [item for run in runs for item in with_checks(run.decisions, run.success)]
    behaviour, scope = robot_behaviour(decisions, CHECKS), ""
    if names:
        words = f" {' '.join(words)} ".replace(f" {names[0]} ", " block ").split()
        scope = f", and of every block that I moved, not only {names[0]}"
    found = what(behaviour, *situation_in(words, behaviour))
    return replace(found, text=f"{found.text} That is from {span(runs)}{scope}.")


def _is_a_mishap(verb: Verb | None) -> bool:
    return verb is not None and verb.kinds("own") <= {*MISHAPS, EventKind.FAILURE}


def _on_mishap(runs: Sequence[Account], query: Query) -> PolicyAnswer:
    steps = [(run, step) for run in runs for step in {e.step for e in query.occasions(run)}]
    then = Counter(event.kind for run, step in steps for event in run.at(step, set(EventKind)))
    mended, failed = then[EventKind.REPLAN], then[EventKind.FAILURE]
    met = f"That has not happened in {span(runs)}."
    if steps:
        met = (
            f"In {span(runs)} that happened {times(len(steps))}: I planned again after {mended}, "
            f"and stopped after {failed - mended}."
        )
    rule = f"If that spoils my plan, I look again and make a new one. I stop instead {_LIMITS}"
    actions = {PLAN_AGAIN: ({"can-recover": True},), STOP: ({"can-recover": False},)}
    return PolicyAnswer(f"{rule} {met}", actions=actions)

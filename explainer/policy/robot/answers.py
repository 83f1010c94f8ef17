"""Answer a question to the robot: about one run from its record, and about habits from all."""

from collections.abc import Sequence
from dataclasses import replace

from explainer.policy.habits import what, when
from explainer.policy.language.actions import Asked
from explainer.policy.language.phrases import not_understood
from explainer.policy.language.questions import LAST_STEP, Form, Question, read_question
from explainer.policy.language.situations import situation_in
from explainer.policy.policy_answer import Clauses, PolicyAnswer
from explainer.policy.robot import reasons, topics
from explainer.policy.robot.account import Account, in_english
from explainer.policy.robot.decisions import PLAN_AGAIN, STOP, robot_behaviour
from explainer.policy.robot.deeds import Fate
from explainer.policy.robot.topics import Course, Mishap, Request
from world_model.english import counted, listed
from world_model.errors import InputError

_MOST_TOLD = 3
_RULES: dict[Course, tuple[str, Clauses]] = {
    Course.RECOVER: (
        "I plan again, from what I see, when something that the rest of my plan relies on no "
        "longer holds. I check that after each step.",
        ({"has-failed": True, "can-recover": True},),
    ),
    Course.STOP: (
        "I stop when I have reached the goal. After a failure I also stop if recovery is switched "
        "off, if no plan is left, or if I keep failing.",
        ({"has-reached-goal": True}, {"has-failed": True, "can-recover": False}),
    ),
}
"""These are how the supervisor is built, and so are not learned from the runs."""


def answer(runs: Sequence[Account], typed: str) -> PolicyAnswer:
    """`runs` are in order, and the last is meant unless the question names another."""
    question = read_question(typed, "stack a block", "the block slips")
    names = {name for run in runs for name in run.names}
    question = replace(question, words=tuple(topics.marked(question.words, names)))
    if question.form == Form.WHAT:
        return _what(runs, question.words)
    if question.form in (Form.WHEN, Form.WHEN_DID):
        return _when(runs, question)
    found = _why(runs, question)
    if question.form == Form.WHY_NOT:
        return _with_rule(found, runs, question.words)
    return found


def _why(runs: Sequence[Account], question: Question) -> PolicyAnswer:
    run, words = _run(runs, question.run), question.words
    if absent := [name for name in topics.names_in(words) if name not in run.names]:
        raise InputError(
            f"Run {run.number} has no {listed(absent, 'or')}. It has "
            f"{listed(sorted(run.names)[:20])}. For another run, add the like of 'in run 1'."
        )
    step = None if question.step == LAST_STEP else question.step
    if step is not None and not 1 <= step <= len(run.deeds):
        raise InputError(
            f"Run {run.number} has no step {step}. I did {counted(run.steps_done, 'step')}."
        )
    if mishap := topics.mishap_in(words):
        return reasons.of_mishap(run, mishap, topics.names_in(words), step)
    if question.form == Form.WHY_EVENT:
        advice = "Ask why I did or did not do something, or why something fell, slipped or is gone."
        raise not_understood(topics.unmarked(words), topics.unmarked(words), advice)
    if course := topics.course_in(words):
        if step is not None:
            raise not_understood([f"step {step}"], [*words, f"at step {step}"], "Leave it out.")
        return reasons.of_course(run, course)
    request = topics.request_in(words, run.deeds, run.names)
    is_unnamed = request == Request()
    if is_unnamed and question.step is None and question.form == Form.WHAT_DID:
        found = reasons.of_course(run, Course.STOP)
        return replace(found, text=f"The goal was {run.goal}. {found.text}")
    if step is None and run.steps_done and (is_unnamed or question.step == LAST_STEP):
        is_stopped = question.form == Form.WHY_NOT and not run.success
        step = None if is_stopped else run.steps_done
    return reasons.of_deed(run, request, step, doubts=question.form == Form.WHY_NOT)


def _run(runs: Sequence[Account], number: int | None) -> Account:
    for run in reversed(runs):
        if number in (None, run.number):
            return run
    raise InputError(f"I have no record of run {number}. I have {_span(runs)}.")


def _with_rule(found: PolicyAnswer, runs: Sequence[Account], words: Sequence[str]) -> PolicyAnswer:
    """A "why not" also has the keys of "when"."""
    try:
        habit = _when(runs, Question(Form.WHEN, tuple(words)))
    except InputError:  # No rule is learned for the like of "succeed".
        return found
    keys = ("clauses", "overstatement", "understatement", "is_proven_smallest")
    return replace(found, **{key: getattr(habit, key) for key in keys})


def _when(runs: Sequence[Account], question: Question) -> PolicyAnswer:
    behaviour, words = robot_behaviour([d for run in runs for d in run.decisions]), question.words
    is_past = question.form == Form.WHEN_DID
    if is_past and (topics.mishap_in(words) or topics.course_in(words)):
        return _why(runs, replace(question, form=Form.WHY))
    if mishap := topics.mishap_in(words):
        return _on_failure(runs, mishap, topics.names_in(words))
    if (course := topics.course_in(words)) in _RULES:
        return PolicyAnswer(*_RULES[course], overstatement=0.0, understatement=0.0)
    deeds = [deed for run in runs for deed in run.deeds]
    request = topics.request_in(words, deeds, {name for run in runs for name in run.names})
    activities = [*request.activities, *(d.activity for d in deeds if request.word in d.words)]
    numbers = [n for n, action in enumerate(behaviour.actions) if action.name in activities]
    numbers = [n for n in numbers if n in behaviour.taken] or numbers[:1]
    if not numbers:
        raise InputError("Name what I do, as in 'When do you stack a block?'.")
    english = listed([behaviour.actions[n].english for n in numbers], "or")
    found, _ = when(behaviour, Asked(tuple(numbers), english))
    sentences = [found.text, f"That is from {_span(runs)}."]
    if is_past or request.names or request.word or request.relation:
        sentences[1] = f"That is from {_span(runs)}, and of all objects alike."
        sentences.insert(0 if is_past else 2, _occasions(runs, request))
    return replace(found, text=" ".join(sentences))


def _occasions(runs: Sequence[Account], request: Request) -> str:
    told = [
        f"I {in_english(deed, is_past=True)} at step {deed.step} of run {run.number}."
        for run in runs
        for deed in run.deeds
        if deed.fate == Fate.DONE and request.fits(deed, run)
    ]
    if len(told) > _MOST_TOLD:
        return " ".join([f"Of {len(told)} times, these are the latest.", *told[-_MOST_TOLD:]])
    return " ".join(told) or f"I did not {request.english} in {_span(runs)}."


def _what(runs: Sequence[Account], words: Sequence[str]) -> PolicyAnswer:
    names = topics.names_in(words)
    if mishap := topics.mishap_in(words):
        return _on_failure(runs, mishap, names)
    if len(set(names)) > 1:
        advice = "I know situations only of the block that I am moving. Ask what I did at a step."
        raise not_understood(names, topics.unmarked(words), advice)
    behaviour = robot_behaviour([decision for run in runs for decision in run.decisions])
    found = what(behaviour, *situation_in(topics.unmarked(words, "block"), behaviour))
    scope = f", and of every block that I moved, not only {names[0]}" if names else ""
    return replace(found, text=f"{found.text} That is from {_span(runs)}{scope}.")


def _on_failure(runs: Sequence[Account], mishap: Mishap, names: Sequence[str]) -> PolicyAnswer:
    cases = [
        (run, index, failure)
        for run in runs
        for index, failure in enumerate(run.failures)
        if mishap.is_told_by(failure) and set(names) <= failure.objects
    ]
    rules = " ".join(text for text, _ in _RULES.values())
    noun, about = mishap.noun, f" of {listed(list(dict.fromkeys(names)))}" if names else ""
    sentences = [rules, f"I found no {noun}{about} in {_span(runs)}."]
    if cases:
        mended = sum(index < run.replans for run, index, _ in cases)
        run, _, failure = cases[-1]
        sentences[1:] = [
            f"In {_span(runs)} I found {counted(len(cases), 'such failure')}: I planned again "
            f"after {mended}, and stopped after {len(cases) - mended}.",
            *["This is the latest."] * (len(cases) > 1),
            run.reported(failure),
            run.outcome(),
        ]
    actions = {PLAN_AGAIN: ({"can-recover": True},), STOP: ({"can-recover": False},)}
    return PolicyAnswer(" ".join(sentences), actions=actions)


def _span(runs: Sequence[Account]) -> str:
    first, last = runs[0].number, runs[-1].number
    if len(runs) == 1:
        return f"run {last}"
    if len(runs) == 2:
        return f"runs {first} and {last}"
    return f"runs {first} to {last}" if last - first < len(runs) else f"my {len(runs)} stored runs"

"""Answer a question to the robot: about one run from its record, and about habits from all."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from explainer import narration
from explainer.policy.language.questions import Form, checked_words, habit_in
from explainer.policy.policy_answer import PolicyAnswer
from explainer.policy.robot import rules
from explainer.policy.robot import vocabulary as verbs
from explainer.policy.robot.account import Account, span
from explainer.policy.robot.history import Finding, of_events, of_step
from explainer.policy.robot.query import ACHIEVEMENTS, Query
from explainer.policy.robot.reading import read_query, tokens_of
from explainer.policy.robot.states import of_state
from world_model.english import counted, listed, times
from world_model.errors import InputError
from world_model.events import ON_THE_FLOOR, Event, EventKind
from world_model.ontology import TABLE
from world_model.skill_call import verb_of

_RULE_KEYS = ("clauses", "overstatement", "understatement", "is_proven_smallest")


def answer(runs: Sequence[Account], typed: str) -> PolicyAnswer:
    """`runs` are in order. The latest that has the named objects is meant, unless one is named."""
    words = checked_words(typed)
    habit = habit_in(words) if {"did", "was", "were"}.isdisjoint(words[:3]) else None
    if habit and habit.form == Form.WHAT:
        return rules.in_situation(runs, habit.words)
    run = _run_meant(runs, words)
    query = read_query(words, runs, run)
    if habit:
        return rules.for_action(runs, query, words)
    if query.step is not None:
        query.step += (run.steps_done + 1) * (query.step < 0)
        if not 1 <= query.step <= len(run.planned):
            done = counted(run.steps_done, "step")
            raise InputError(f"Run {run.number} has no step {query.step}. I did {done}.")
    is_general = query.marks & {"most", "runs"} or query.ask == "which run" or "often" in words
    if is_general or ("ever" in query.marks and query.topic != "state"):
        return _of_all(query, [run] if query.run else runs)
    finding = _ANSWERERS.get(query.topic, _of_the_run)(query, run)
    found = _joined(query, finding, run.number, f"That is from run {run.number}.")
    is_why_not = query.ask == "why" and {"you", "not"} <= query.marks
    if (is_why_not or query.ask == "when") and (rule := rules.rule_for(runs, query)):
        is_told = rule.clauses and not (is_why_not or query.state)
        text = f"{found.text} {rule.text}" if is_told else found.text
        return replace(found, text=text, **{key: getattr(rule, key) for key in _RULE_KEYS})
    return found


def _joined(query: Query, found: Finding, run: int | None, ending: str = "") -> PolicyAnswer:
    is_polar = query.ask == "whether" and found.yes is not None
    sentences = [(found.yes if found.did else "No.") if is_polar else "", *found.sentences, ending]
    text = " ".join(dict.fromkeys(filter(None, sentences)))
    return PolicyAnswer(text, because=found.because, did=found.did, step=found.step, run=run)


def _run_meant(runs: Sequence[Account], words: Sequence[str]) -> Account:
    tokens = tokens_of(words, runs, runs[-1])
    for number in [t.value[1] for t in tokens if t.role == "number" and t.value[0] == "run"][:1]:
        number = runs[number:][0].number if number < 0 else number
        if not (named := [run for run in runs if run.number == number]):
            raise InputError(f"I have no record of run {number}. I have {span(runs)}.")
        runs, tokens = named, tokens_of(words, runs, named[0])

    def absent(run: Account) -> list[str]:
        known = {*run.entities, TABLE, ON_THE_FLOOR.support}
        return [t.text for t in tokens if t.role == "names" and known.isdisjoint(t.value)]

    if fitting := [run for run in runs if not absent(run)]:
        return fitting[-1]
    raise InputError(
        f"Run {runs[-1].number} has no {listed(absent(runs[-1]), 'or')}. It has "
        f"{listed(sorted(runs[-1].entities)[:20])}. For another run, add the like of 'in run 1'."
    )


def _of_the_run(query: Query, run: Account) -> Finding:
    did, goal, topic = run.success, f'The goal was "{run.goal}".', query.topic
    if topic == "story" and run.steps_done and "not" not in query.marks:
        if query.ask == "why" or query.marks & {"start", "end"}:
            return of_step(
                replace(query, step=1 if "start" in query.marks else run.steps_done), run
            )
        story = of_events(Query("what"), run)
        told = [goal, *(story.sentences if story.did else ()), *run.outcome()]
        return Finding(told, True, run.steps_done, yes=None)
    if topic == "time":
        step = min(query.step or 0, run.steps_done)
        seconds = run.times_s[step] - run.times_s[step - 1] if step else run.times_s[-1]
        steps = f"step {step}" if step else counted(run.steps_done, "step")
        delays = [e for e in run.events if e.kind == EventKind.FAILURE and query.ask == "why"]
        sentences = [f"I did {steps} in {seconds:.1f} seconds.", *run.told(delays, why=True)]
        return Finding(sentences, True, run.steps_done, yes=None)
    if topic == "plan" and query.ask == "what":
        meant = (e for step in run.planned for e in step.expected()[-1:] if e.kind in ACHIEVEMENTS)
        plan = listed([narration.action(event, is_past=False) for event in meant]) or "do nothing"
        sentences = [f"My plan{'s were' if run.replans else ' was'} to {plan}.", *run.outcome()]
    else:
        sentences = [*[goal] * (topic == "goal" and query.ask == "what"), *run.outcome()]
        if query.ask == "why" and not run.success:
            sentences += run.told(run.at(run.steps_done, [EventKind.FAILURE]), why=True)
        elif run.unmet and not run.is_blind:
            unmet = [narration.as_it_was(condition.negated()) for condition in run.unmet]
            sentences.append(f"At the end, {listed(unmet[:3])}.")
        if topic == "stop":
            did = query.ask != "whether" or not run.success
    return Finding(sentences, did, run.steps_done)


def _of_all(query: Query, runs: Sequence[Account]) -> PolicyAnswer:
    if not (query.verb or query.named) or (query.verb == verbs.FAIL and query.ask == "how many"):
        good, failing = sum(r.success for r in runs), sum(bool(r.failures) for r in runs)
        text = f"I reached the goal in {good} of {counted(len(runs), 'run')}"
        told = [f"{text}, and found a failure in {failing}."]
        return _joined(
            query, Finding(told, bool(failing if query.verb else good), None, yes=None), None
        )
    if not (cases := [(run, event) for run in runs for event in query.occasions(run)]):
        nothing = (
            "Nothing failed"
            if query.verb == verbs.FAIL and not query.named
            else "That did not happen"
        )
        return _joined(query, Finding([f"{nothing} in {span(runs)}."], False, None), None)
    (run, event), among = cases[-1], list({run.number: run for run, _ in cases}.values())
    told = [f"That happened {times(len(cases))}, in {span(among)}.", *run.told([event])]
    told += [f"That was in run {run.number}."] * (len(among) > 1)
    if "most" in query.marks:
        told = [f"Most often it was {_commonest(query, cases, runs)}, in {span(runs)}."]
    return _joined(query, Finding(told, True, event.step), run.number)


def _commonest(
    query: Query, cases: Sequence[tuple[Account, Event]], runs: Sequence[Account]
) -> str:
    """A failure counts against the step in which it came about."""
    is_of_steps = "step" in query.marks or (query.verb == verbs.FAIL and "thing" not in query.marks)
    if is_of_steps and query.ask != "which run":
        tries = Counter(p.activity for run in runs for p in run.planned[: run.steps_done])
        counts = Counter(run.planned[e.step - 1].activity for run, e in cases if e.step)
        ranks = [f'"{verb_of(a)}" ({n} of {tries[a]} tries)' for a, n in counts.most_common(3)]
    else:
        keys = (f"run {r.number}" if query.ask == "which run" else e.object for r, e in cases)
        ranks = [f"{key} ({times(n)})" for key, n in Counter(keys).most_common(3)]
    return ", then ".join(ranks) or "no step"


_ANSWERERS: dict[str, Callable[[Query, Account], Finding]] = {
    "events": of_events,
    "state": of_state,
    "step": of_step,
}

"""Why the robot did or did not do something in one run. The premise is checked first."""

from collections.abc import Iterator, Sequence

from explainer.policy.policy_answer import PolicyAnswer
from explainer.policy.robot.account import Account, in_english
from explainer.policy.robot.deeds import Deed, Fate
from explainer.policy.robot.topics import Course, Mishap, Request
from world_model.english import counted

_MOST_TOLD = 3


def of_deed(run: Account, request: Request, step: int | None, doubts: bool) -> PolicyAnswer:
    """`doubts` is set if the question supposes that it was not done."""
    fitting = [deed for deed in run.deeds if request.fits(deed, run)]
    tried = [deed for deed in fitting if deed.fate != Fate.PENDING]
    pending = [deed for deed in fitting if deed.fate == Fate.PENDING]
    if step is not None:
        return _at_step(run, request, run.deeds[step - 1], fitting)
    done = {in_english(deed) for deed in tried if deed.fate == Fate.DONE}
    untried = [deed for deed in pending if in_english(deed) not in map(in_english, tried)]
    if untried and (doubts or not tried):
        earlier = [f"Before that, {run.told(deed)}" for deed in tried[-1:]]
        return _refuted(run, [*_cut_short(run, untried[0]), *earlier], is_stopped=True)
    if not tried:
        return _refuted(run, list(_unplanned(run, request)))
    has_done = bool(done) and not (doubts and in_english(tried[-1]) not in done)
    chief = [deed for deed in tried if (deed.fate == Fate.DONE) == has_done][-1]
    sentences = ["I did."] * (doubts and has_done)
    for deed in sorted({*tried[-_MOST_TOLD:], chief}, key=lambda deed: deed.step):
        sentences += [run.told(deed), *run.aftermath(deed)]
    if len(tried) > _MOST_TOLD:
        sentences.append(f"In all I did or tried that {counted(len(tried), 'time')}.")
    if doubts or not run.success:
        sentences += [*run.whereabouts(chief.object), run.outcome()]
    return _answer(run, sentences, has_done, chief.step)


def of_course(run: Account, course: Course) -> PolicyAnswer:
    reports = [run.reported(failure) for failure in run.failures]
    if course == Course.RECOVER and run.replans:
        step = run.failures[run.replans - 1].found_after
        return _answer(run, ["I did plan again.", *reports, run.outcome()], True, step)
    if course == Course.RECOVER:
        opening = "I did not plan again." if reports else "I found no failure to recover from."
        return _answer(run, [opening, *reports, run.outcome()], False, run.steps_done)
    did = course == Course.STOP or run.success
    return _answer(run, [*reports, run.outcome()], did, run.steps_done)


def of_mishap(run: Account, mishap: Mishap, names: Sequence[str], step: int | None) -> PolicyAnswer:
    found = [
        failure
        for failure in run.failures
        if mishap.is_told_by(failure)
        and set(names) <= failure.objects
        and step in (None, failure.step, failure.found_after)
    ]
    sentences = [run.reported(failure) for failure in found or run.failures]
    if not found:
        kind = "such failure" if run.failures else "failure"
        at = f"at step {step} of" if step else "in"
        sentences.insert(0, f"I found no {kind} {at} run {run.number}.")
    elif mishap != Mishap.ANY and not any(failure.causes for failure in found):
        sentences.append("I measured no cause for the failure.")
    did = bool(found) or (mishap == Mishap.ANY and not (run.success or names or step))
    moment = found[-1].found_after if found else step or run.steps_done
    return _answer(run, [*sentences, run.outcome()], did, moment)


def _at_step(run: Account, request: Request, deed: Deed, fitting: Sequence[Deed]) -> PolicyAnswer:
    if deed.fate == Fate.PENDING:
        return _refuted(run, list(_cut_short(run, deed)), is_stopped=True)
    sentences = [run.told(deed), *run.aftermath(deed)]
    if deed not in fitting:
        sentences.insert(0, f"I did not {request.english} at step {deed.step}.")
        done = [other for other in fitting if other.fate == Fate.DONE]
        sentences += map(run.told, sorted(done, key=lambda d: abs(d.step - deed.step))[:1])
    return _answer(run, sentences, deed in fitting and deed.fate == Fate.DONE, deed.step)


def _cut_short(run: Account, deed: Deed) -> Iterator[str]:
    yield f"I did not {in_english(deed)}, because I never got to step {deed.step}."
    yield from map(run.reported, run.failures[-1:])
    yield run.outcome()


def _unplanned(run: Account, request: Request) -> Iterator[str]:
    plan = "last plan" if run.replans else "plan"
    yield (
        f"I did not {request.english} in run {run.number}, because my {plan} had no such step. "
        f"The goal was {run.goal}."
    )
    if place := run.places[0].get(request.object):
        yield f"At the start, {request.object} was {place.in_english()}."
    for failure in run.failures:
        if set(request.names) & failure.objects:
            yield run.reported(failure)
    yield run.outcome()


def _refuted(run: Account, sentences: Sequence[str], is_stopped: bool = False) -> PolicyAnswer:
    broken = filter(None, (failure.broken for failure in run.failures[-1:] if is_stopped))
    because = {literal.atom.predicate: not literal.positive for literal in broken}
    return PolicyAnswer(
        " ".join(sentences), because=because, did=False, step=run.steps_done, run=run.number
    )


def _answer(run: Account, sentences: Sequence[str], did: bool, step: int) -> PolicyAnswer:
    text = " ".join(dict.fromkeys(sentences))
    return PolicyAnswer(text, because={}, did=did, step=step, run=run.number)

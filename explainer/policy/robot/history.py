"""Answer a query about what was done or happened in one run. The premise is checked first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from explainer import narration
from explainer.policy.robot import vocabulary as verbs
from explainer.policy.robot.account import Account
from explainer.policy.robot.planned import StepStatus
from explainer.policy.robot.query import ACHIEVEMENTS, Query, names_of, said
from explainer.policy.robot.vocabulary import Token
from world_model.english import listed, times
from world_model.events import CHECKS, MISHAPS, Event, EventKind
from world_model.lexicon import change_in_english
from world_model.logic import Atom
from world_model.ontology import Kind
from world_model.scene import places_in

_MOST_EXPLAINED, _MOST_TOLD = 3, 10


@dataclass
class Finding:
    """An answer before its sentences are joined, which leaves out any that repeat."""

    sentences: Sequence[str]
    did: bool
    step: int | None
    because: Mapping[str, bool] = field(default_factory=dict)
    yes: str | None = "Yes."
    """How it opens if it is so, and the question asks whether. None if that is never said."""


def of_events(query: Query, run: Account) -> Finding:
    found = query.occasions(run)
    rest = _candidates(query, run) - {event.object for event in found}
    if query.ask == "what" and "not" in query.marks and query.verb:
        denial = _denial(replace(query, objects=[Token("names", rest)]))
        return Finding([f"{denial}." if rest else "None."], bool(rest), run.steps_done)
    if "ranked" in query.marks and query.objects and query.ask in ("why", "whether"):
        verb = None if query.kinds <= ACHIEVEMENTS else query.verb
        rivals = Query(verb=verb, order=query.order, marks={"you"} & query.marks).occasions(run)
        own = replace(query, order=None).occasions(run)
        found = [event for event in own for rival in rivals if event.step == rival.step]
        if rivals and not found:
            turn = {0: "first", -1: "last"}.get(query.order or 0, "at that turn")
            denial = f"{_denial(query)} {turn}."
            return Finding([denial, *run.told(rivals, why=True)], False, rivals[0].step)
    is_every = "every" in query.marks or ("both" in query.marks and query.objects)
    if query.ask == "whether" and is_every and rest:
        return _undone(replace(query, objects=[Token("names", rest)]), run, found)
    if not found or ("not" in query.marks and _unfulfilled(query, run, found)):
        return _undone(query, run, found)
    # A state is also set "again" when it is set back, and a "why" takes the word loosely.
    is_repeat = "again" in query.marks and query.ask == "whether" and not query.state
    did = query.times in (None, len(found)) and len(found) > is_repeat
    lead = []
    if query.ask == "how many":
        is_of_objects = "thing" in query.marks or any(len(t.value) > 1 for t in query.objects)
        lead = [f"{len({event.object for event in found} if is_of_objects else found)}."]
    elif query.ask == "count" or not did:
        lead = [f"{times(len(found)).capitalize()}."]
    elif query.ask == "why" and {"not", "you"} <= query.marks:
        lead = ["I did."]
    told = list(_told(query, run, found))
    if query.ask in ("count", "how many") and len(told) > _MOST_EXPLAINED:
        told = [f"That was at steps {listed([str(event.step) for event in found])}."]
    is_doubtful = any(e.kind == EventKind.FALL and not e.is_measured for e in found)
    yes = "" if _is_of_a_culprit(query) else "Perhaps." if is_doubtful else "Yes."
    return Finding([*lead, *told], did, found[-1].step, yes=yes)


def _candidates(query: Query, run: Account) -> set[str]:
    """What "everything" means: the movable things, or those whose state there was to change."""
    if query.state and not query.objects:
        word, value = query.state
        return {n for n in run.entities if (Atom(word, (n,)) in run.states[0]) != value}
    return names_of(query.objects) or {n for n, e in run.entities.items() if e.kind == Kind.BLOCK}


def of_step(query: Query, run: Account) -> Finding:
    planned = run.planned[(query.step or 1) - 1]
    if planned.fate == StepStatus.PENDING:
        return _cut_short(query, run, planned.expected()[-1])
    did = planned.fate == StepStatus.DONE
    return Finding(list(_step(run, planned.step)), did, planned.step, yes=None)


def _step(run: Account, step: int) -> Iterator[str]:
    planned, own = run.planned[step - 1], run.at(step, set(EventKind) - MISHAPS - CHECKS)
    meant = planned.expected()[-1]
    if planned.fate == StepStatus.FAILED:
        wish = narration.action(meant, is_past=False)
        yield from run.explained(f"I tried to {wish} at step {step}", meant)
    else:
        measured = (e for e in own if (e.kind, e.object) == (meant.kind, meant.object))
        yield from run.told([next(measured, meant)], why=True)
    yield from run.told(run.at(step, MISHAPS | CHECKS))


def _told(query: Query, run: Account, found: Sequence[Event]) -> Iterator[str]:
    why = query.ask == "why" or (
        query.verb == verbs.FAIL and query.ask in ("what", "who", "whether")
    )
    most = _MOST_EXPLAINED if why else _MOST_TOLD
    is_next = query.link == "after" or query.ask == "what"
    if len(list(run.told(found))) > most and len(found) > most:
        yield f"These are the {'first' if is_next else 'last'} {most} of {len(found)}."
        found = found[:most] if is_next else found[-most:]
    own = [event for event in found if event.kind not in MISHAPS | CHECKS]
    # What then undid the robot's work belongs to the answer, which would otherwise mislead.
    undoing = [
        mishap
        for mishap in run.measured
        if mishap.kind in MISHAPS
        and query.ask in ("why", "whether")
        and any(
            mishap.object == e.object and (mishap.step >= e.step or bool(query.order)) for e in own
        )
    ]
    yield from run.told(found, why=why)
    yield from run.told(undoing[-_MOST_EXPLAINED:])
    if _is_of_a_culprit(query) or (query.ask == "who" and len(own) < len(found)):
        yield "I cannot see who or what did that."
    if query.other and query.link == "instead" and not query.other.occasions(run):
        other = replace(query.other, ask="why", objects=query.other.objects or query.objects)
        tried = _unfulfilled(other, run, ())
        yield from (
            _cut_short(other, run, tried[0]).sentences if tried else [next(_never(other, run))]
        )
    if (why and query.verb == verbs.FAIL) or (undoing and not run.success):
        yield from run.outcome()


def _is_of_a_culprit(query: Query) -> bool:
    """The robot sees what moves, but not who moves it."""
    return "someone" in query.marks or query.verb == verbs.KNOCK


def _unfulfilled(query: Query, run: Account, found: Sequence[Event]) -> list[Event]:
    """What fits among the steps that failed or were never begun, and was not done otherwise."""

    def gist(event: Event) -> tuple[object, ...]:
        is_achievement = event.kind in ACHIEVEMENTS
        return event.kind, event.object, is_achievement and (event.place, event.value)

    meant = (
        e for planned in run.planned if planned.fate != StepStatus.DONE for e in planned.expected()
    )
    done = set(map(gist, found))
    return [e for e in meant if query.fits(e, run, is_planned=True) and gist(e) not in done]


def _undone(query: Query, run: Account, found: Sequence[Event]) -> Finding:
    other, why = query.other, query.ask == "why"
    if other and other.verb and query.link != "instead" and not other.occasions(run):
        return Finding([f"{_denial(other)}."], False, run.steps_done)
    elsewhen = replace(query, step=None, other=None, order=None).occasions(run)
    if unfulfilled := _unfulfilled(query, run, found if query.step else elsewhen):
        return _cut_short(query, run, unfulfilled[0])
    if (step := query.step) and step <= run.steps_done and not query.last_step:
        nearest = sorted(elsewhen, key=lambda event: abs(event.step - step))[:1]
        instead = run.told(nearest, why=why) if nearest else _step(run, step)
        return Finding([f"{_denial(query)} at step {step}.", *instead], False, step)
    if elsewhen:
        shown = sorted(
            {*elsewhen[-2:], *(other.occasions(run)[:1] if other and other.verb else ())},
            key=run.events.index,
        )
        return Finding([f"{_denial(query)} then.", *run.told(shown)], False, elsewhen[-1].step)
    return Finding(list(_never(query, run)), False, run.steps_done)


def _cut_short(query: Query, run: Account, meant: Event) -> Finding:
    wish, step = narration.action(meant, is_past=False), min(meant.step, run.steps_done)
    first = [f"I did not {wish}, because I never got to step {meant.step}."]
    if is_tried := meant.step == step:
        tried = f"I tried to {wish} at step {step}"
        is_asked = query.ask == "why" and "not" not in query.marks
        first = [*(run.explained(tried, meant) if is_asked else [f"{tried}."]), "That step failed."]
    sentences = [*first, *run.told(run.at(step, [EventKind.FAILURE]), why=True), *run.outcome()]
    found = Finding(sentences, is_tried and "try" in query.marks, step)
    broken = [f.broken for f in run.failures[-1:] if f.broken and not is_tried]
    return replace(found, because={x.atom.predicate: not x.positive for x in broken})


def _never(query: Query, run: Account) -> Iterator[str]:
    """With what the question may have meant: what did befall its objects, or was done to them."""
    names, why = names_of(query.objects), query.ask == "why"
    is_action = query.kinds.isdisjoint(MISHAPS | CHECKS)
    yield f"{_denial(query)}{', because my plan had no such step' * (why and is_action)}."
    kinds = ACHIEVEMENTS if is_action or query.verb == verbs.MOVE else MISHAPS
    near = [e for e in run.measured if e.kind in kinds and e.object in (names or run.entities)]
    near = near[-2:] * bool(names or not is_action)
    yield from run.told(near[-1:] if is_action else near, why=why)
    if why and is_action and not near:
        start = places_in(run.states[0])
        places = [f"{name} was {start[name].in_english()}" for name in sorted(names & start.keys())]
        yield f'The goal was "{run.goal}"{f", and {listed(places)}" * bool(places)}.'
    if query.verb in (verbs.FAIL, verbs.REPLAN) or (why and is_action and not run.success):
        yield from run.outcome()


def _denial(query: Query) -> str:
    name, verb = said(query.objects), query.verb.english if query.verb else "move"
    if query.verb == verbs.FAIL:
        return f"I found no failure{f' with {name}' * bool(name)}"
    if query.verb == verbs.MISPLACE:
        return f"I found no error in placing {name or 'anything'} that led to a failure"
    if query.state:
        return f"I did not {change_in_english(name or 'anything', *query.state)}{query.where}"
    if "someone" in query.marks:
        return f"I saw nothing else move {name or 'anything'}"
    is_mishap = query.verb and query.verb.own == query.verb.other and verb not in ("lose", "miss")
    if is_mishap or ("you" not in query.marks and query.kinds & MISHAPS):
        name = name or ("any tower" if "tower" in query.marks else "anything")
        return f"I did not see {name} {verb}{query.where}"
    name = name or "anything" * (query.verb != verbs.REPLAN)
    return f"I did not {verb} {name}".strip() + " back" * ("back" in query.marks) + query.where

"""Answer a query about how things stood at one moment of a run, and how they came to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from explainer import narration
from explainer.policy.robot import vocabulary as verbs
from explainer.policy.robot.account import Account
from explainer.policy.robot.history import Finding, of_events
from explainer.policy.robot.query import Query, names_of
from world_model.english import listed
from world_model.errors import InputError
from world_model.events import MISHAPS, ON_THE_FLOOR, EventKind
from world_model.lexicon import CLEAR, EMPTY, state_in_english
from world_model.logic import Atom, State
from world_model.ontology import GRIPPER, TABLE, Kind, spoken
from world_model.predicates.hand import IN_HAND
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import Relation, place_atoms, places_in, whereabouts

_MOST_OBJECTS = 12
_LOADS = {CLEAR: Relation.ON, EMPTY: Relation.IN}
"""Words that say what an object does not bear."""
_MOVES = set(map(EventKind, ("lift", "place", "push", "slip", "miss", "fall", "shift", "loss")))


def of_state(query: Query, run: Account) -> Finding:
    is_open = not (query.state or query.preposition or _is_of_gripper(query))
    names = sorted(names_of(query.objects) or run.entities)
    moment = _moment(query, run, names)
    step, state = min(moment, run.steps_done), _state(run, moment)
    holding = [name for name in names if is_open or _holds(query, run, name, state)]
    did = holding == names if query.marks & {"every", "both"} else bool(holding)
    upsets = [e for e in run.measured if e.kind in MISHAPS and e.object in names] * (
        "stay" in query.marks
    )
    is_each = query.objects and (query.ask in ("whether", "why") or not holding)
    told = names if is_each else holding
    facts = list(dict.fromkeys(fact for name in told for fact in _facts(query, run, name, state)))
    facts[_MOST_OBJECTS:] = ["so on"] * (len(facts) > _MOST_OBJECTS)
    asked = state_in_english(*query.state) if query.state else query.where.strip()
    nothing = f"nothing was {'in my gripper' if _is_of_gripper(query) else asked or 'there'}"
    sentences = [f"{len(holding)}."] * (query.ask == "how many")
    sentences.append(f"{run.moment(moment).capitalize()}, {listed(facts) or nothing}.")
    if query.ask in ("why", "when") or (query.ask == "where" and len(told) == 1):
        sentences += (said for name in told[:2] for said in _origin(query, run, name, step, did))
    sentences += [*run.told(upsets), *_doubts(query, run)]
    did = did and not upsets
    return Finding(sentences, did, step, yes=None if is_open else "Yes.")


def _is_of_gripper(query: Query) -> bool:
    return query.verb == verbs.HOLD or "gripper" in query.marks


def _moment(query: Query, run: Account, names: Sequence[str]) -> int:
    """The end, unless another is named or the question is about whenever it was so.

    Then it is the last moment at which it became so.
    """
    end, other, is_before = run.steps_done + 1, query.other, query.link == "before"
    if other and not other.verb:
        return min((other.step or 0) - is_before, end)
    if other:
        if not (found := other.occasions(run)):
            raise InputError("I did not see that happen, so I cannot tell how things stood then.")
        # Before a thing is set down it is in the air, which is not what is asked.
        own = [e for e in run.events if (e.kind, e.object) == (EventKind.GRASP, found[0].object)]
        grasps = [e.step for e in own if e.step <= found[0].step and found[0].kind == "place"]
        return max(grasps, default=found[0].step) - 1 if is_before else found[0].step
    if query.step or "start" in query.marks or query.order == 0:
        return min(query.step or 0, end)
    is_past = bool(query.marks & {"was", "did"}) and query.marks.isdisjoint(("not", "end"))
    is_past = is_past and (query.ask == "why" or query.verb == verbs.HOLD)
    moments = range(end + 1) if "ever" in query.marks or query.ask == "when" or is_past else ()
    so = {m for m in moments if any(_holds(query, run, n, _state(run, m)) for n in names)}
    return max((moment for moment in so if moment - 1 not in so), default=end)


def _state(run: Account, moment: int) -> State:
    """With what had fallen to the floor by then."""
    fallen = (e.object for e in run.measured if e.place == ON_THE_FLOOR and e.step <= moment)
    return run.states[moment].union(*(place_atoms(name, ON_THE_FLOOR) for name in fallen))


def _holds(query: Query, run: Account, name: str, state: State) -> bool:
    if _is_of_gripper(query):
        return IN_HAND(GRIPPER, name) in state
    if query.state and query.state[0] in _LOADS:
        return bool(_loads(name, query.state[0], state)) != query.state[1]
    if query.state:
        return (Atom(query.state[0], (name,)) in state) == query.state[1]
    if not query.preposition:
        return False
    related = {
        other
        for atom in state
        for first, *others in [atom.arguments[:: -1 if query.preposition.value.is_reversed else 1]]
        if first == name and atom.predicate in query.relations(run, atom.arguments[-1])
        for other in others
    }
    named = query.targets or query.source
    is_so = all(related & token.value for token in named) if named else bool(related - {TABLE})
    return is_so == bool(query.preposition.value.positive)


def _loads(name: str, word: str, state: State) -> list[str]:
    places = places_in(state).items()
    return [n for n, place in places if name in place.supports and place.relation == _LOADS[word]]


def _facts(query: Query, run: Account, name: str, state: State) -> Iterator[str]:
    word, places = query.state[0] if query.state else "", places_in(state)
    if word and word not in _LOADS:
        yield f"{name} was {state_in_english(word, Atom(word, (name,)) in state)}"
    elif word or (query.preposition and query.preposition.value.is_reversed):
        loads = [n for key in ([word] if word else _LOADS) for n in _loads(name, key, state)]
        yield from (f"{load} was {places[load].in_english()}" for load in loads)
        yield from [f"nothing was {_LOADS.get(word, 'on')} {spoken(name)}"] * (not loads)
    else:
        where = [places[name].in_english()] if name in places else []
        where += ["in my gripper"] * (IN_HAND(GRIPPER, name) in state)
        among = (a for a in sorted(state) if a.predicate in POSITIONS and a.arguments[0] == name)
        if where := [*where, *map(whereabouts, among)]:
            yield f"{name} was {', '.join(where)}"
        elif name not in run.entities or run.entities[name].kind == Kind.SURFACE:
            yield from [f"{spoken(name)} was where it always is"] * bool(query.objects)
        else:
            is_seen = any(name in atom.arguments for atom in state)
            yield f"{name} was {'on nothing that I could tell' if is_seen else 'gone'}"


def _origin(query: Query, run: Account, name: str, step: int, holds: bool) -> Iterator[str]:
    """The last event that bears on it and, if it was never brought about, why not."""
    word = query.state[0] if query.state else ""
    last = [
        event
        for event in run.measured
        if event.step <= step
        and (
            any(name in place.supports for place in (event.source, event.place) if place)
            if word in _LOADS
            else event.object == name and (event.word == word if word else event.kind in _MOVES)
        )
    ][-1:]
    verb = verbs.CHANGE if word else verbs.PUT
    doing = replace(query, verb=verb, marks={"you"}, other=None, step=None)
    is_missed = query.ask == "why" and "not" in query.marks and not holds
    if is_missed and word not in _LOADS and not doing.occasions(run):
        yield from of_events(doing, run).sentences
        return
    yield from run.told(last, why=query.ask == "why")
    yield from run.outcome() if is_missed and not run.success else ()
    yield from ["That was so from the start."] * (not last and query.ask != "where")


def _doubts(query: Query, run: Account) -> Iterator[str]:
    known = {atom.predicate for state in run.states for atom in state}
    word = query.state[0] if query.state else next(iter(query.relations(run, "")), "")
    if word in run.trusted:
        yield narration.trust([word])
    elif word in POSITIONS and known.isdisjoint(POSITIONS):
        yield "I measured no positions, so I cannot be sure."
    elif query.state and word not in (*known, *_LOADS):
        yield f'I was told of nothing that was "{word}", and saw nothing so.'
    if run.is_blind:
        yield "I could not see at the end, so that is the last that I saw."

"""A question to the robot as a query, and the events of a run that fit it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from explainer.policy.robot import vocabulary as verbs
from explainer.policy.robot.account import Account
from explainer.policy.robot.vocabulary import Token, Verb
from world_model.english import listed
from world_model.events import CHECKS, MISHAPS, ON_THE_FLOOR, Event, EventKind
from world_model.ontology import TABLE, Kind, spoken
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import PLACING, place_atoms, places_in

ACHIEVEMENTS = {EventKind.PLACE, EventKind.PUSH, EventKind.SET_STATE}
_BY_ACTIVITY = (EventKind.ACT, EventKind.TOUCH)


@dataclass
class Query:
    """What is left empty may be anything. Words have the values that the vocabulary gives them."""

    ask: str = "whether"
    topic: str = ""
    """Also "events", "state", "step" or "story", which no word names."""
    verb: Verb | None = None
    state: tuple[str, bool] | None = None
    objects: list[Token] = field(default_factory=list)
    """Each is a name, or a type that stands for several."""
    source: list[Token] = field(default_factory=list)
    tool: list[Token] = field(default_factory=list)
    preposition: Token | None = None
    targets: list[Token] = field(default_factory=list)
    order: int | None = None
    times: int | None = None
    step: int | None = None
    last_step: int | None = None
    """If it is about all from `step` to this."""
    run: int | None = None
    """Like `order` and `step`, it counts back from the last if it is negative."""
    link: str = ""
    other: "Query | None" = None
    """The event or the step that it is linked to, as by "after"."""
    marks: set[str] = field(default_factory=set)

    @property
    def named(self) -> list[Token]:
        own = [*self.objects, *self.source, *self.tool, *self.targets]
        return own + (self.other.named if self.other else [])

    @property
    def kinds(self) -> set[EventKind]:
        if self.verb is None and self.last_step:
            return set(EventKind) - {EventKind.MISPLACEMENT}
        if self.verb is None:
            return ACHIEVEMENTS | {EventKind.REPLAN} | (set() if "you" in self.marks else MISHAPS)
        others = self.verb.kinds("other") or verbs.MOVE.kinds("other")
        if "someone" in self.marks or self.ask == "who":
            return others | (self.verb.kinds("own") if self.ask == "who" else set())
        is_one_step = bool(self.step and not self.last_step)
        senses = ["own", *["other"] * ("you" not in self.marks), *["going_on"] * is_one_step]
        kinds = self.verb.kinds(*senses)
        return kinds | {EventKind.PLACE} if self.targets and EventKind.LIFT in kinds else kinds

    @property
    def where(self) -> str:
        way = self.preposition.text if self.preposition and self.verb != verbs.USE else "on"
        parts = (("from", self.source), (way, self.targets), ("with", self.tool))
        return "".join(f" {word} {said(tokens)}" for word, tokens in parts if tokens)

    def occasions(self, run: Account) -> list[Event]:
        """The events that fit. An object has at most one action and one mishap in a step."""
        events, other = run.events, self.other
        if other and self.link != "instead":
            at = [events.index(e) for e in other.occasions(run)[:1]] if other.verb else []
            at = at or [n for n, event in enumerate(events) if event.step == other.step]
            events = events[: min(at, default=0)] if self.link == "before" else events
            events = events[max(at, default=len(events)) + 1 :] if self.link == "after" else events
        each = {
            (e.step, e.object, e.kind if e.kind in CHECKS else e.kind in MISHAPS): e
            for e in events
            if self.fits(e, run)
        }
        return list(each.values())[self.order or 0 :][: None if self.order is None else 1]

    def fits(self, event: Event, run: Account, *, is_planned: bool = False) -> bool:
        names, steps = {event.object}, {event.step}
        for failure in run.failures if event.kind in (EventKind.FAILURE, EventKind.REPLAN) else ():
            if failure.found_after == event.step:
                names, steps = {*names, *failure.objects}, {*steps, failure.step}
        if event.other and (self.verb is None or event.kind == EventKind.ACT):
            names.add(event.other)
        if event.kind == EventKind.MISS and event.source and "you" in self.marks:
            names.update(event.source.supports)
        activity = self.verb and self.verb.activity
        return (
            event.kind in self.kinds
            and not (activity and event.kind in _BY_ACTIVITY and event.word != activity)
            and not (
                self.verb == verbs.MOVE and event.kind == EventKind.RELEASE and not event.distance_m
            )
            and self.state in (None, (event.word, event.value))
            and (
                not self.step or any(self.step <= n <= (self.last_step or self.step) for n in steps)
            )
            and not (self.objects and names.isdisjoint(names_of(self.objects)))
            and all(event.other in token.value for token in self.tool)
            and (is_planned or self._leaves(event))
            and self._arrives(event, run)
        )

    def _leaves(self, event: Event) -> bool:
        source = set(event.source.supports if event.source else ())
        if event.place == ON_THE_FLOOR:
            source.add(TABLE)
        elif event.kind == EventKind.FALL or (event.kind == EventKind.LIFT and not self.source):
            source.discard(TABLE)
        is_off = "off" in self.marks and event.kind == EventKind.LIFT
        is_of_tower = "tower" in self.marks and event.kind in MISHAPS
        return all(source & t.value for t in self.source) and (
            bool(source) or not (is_off or is_of_tower)
        )

    def _arrives(self, event: Event, run: Account) -> bool:
        if not (self.preposition and self.targets):
            earlier = (places_in(state).get(event.object) for state in run.states[: event.step])
            return "back" not in self.marks or event.place is None or event.place in earlier
        atoms = {*filter(None, [event.position])}
        atoms.update(place_atoms(event.object, event.place) if event.place else ())
        if event.place and event.step <= run.steps_done:
            atoms.update(atom for atom in run.states[event.step] if atom.predicate in POSITIONS)
        there = {event.other} | {
            name
            for atom in atoms
            if atom.arguments[0] == event.object
            for name in atom.arguments[1:]
            if atom.predicate in self.relations(run, name)
        }
        return all(there & token.value for token in self.targets)

    def relations(self, run: Account, target: str) -> Sequence[str]:
        """The predicates that its preposition can mean. Only a container tells "on" from "in"."""
        predicates = self.preposition.value.predicates if self.preposition else ()
        is_vessel = target in run.entities and run.entities[target].kind == Kind.CONTAINER
        is_plain = is_vessel and set(predicates) <= set(PLACING)
        return predicates if is_plain or set(predicates) <= POSITIONS.keys() else PLACING


def names_of(tokens: Sequence[Token]) -> set[str]:
    return {name for token in tokens for name in token.value}


def said(tokens: Sequence[Token]) -> str:
    return listed([listed(list(map(spoken, sorted(token.value))), "or") for token in tokens])

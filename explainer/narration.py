"""Events in English, for failure reports and answers alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from world_model.english import listed
from world_model.events import ON_THE_FLOOR, Event, EventKind
from world_model.lexicon import change_in_english
from world_model.logic import Literal
from world_model.ontology import Activity, spoken
from world_model.placements import Cause
from world_model.predicates.vocabulary import in_english
from world_model.scene import Place, whereabouts
from world_model.skill_call import verb_of

ACTIVITIES: dict[EventKind, str] = {
    EventKind.GRASP: Activity.TAKE,
    EventKind.LIFT: Activity.PUT,
    EventKind.PLACE: Activity.STACK,
    EventKind.RELEASE: Activity.IDLE_MOTION,
    EventKind.PUSH: Activity.PUSH,
    EventKind.TOUCH: Activity.TOUCH,
}
_PAST = {"is": "was", "am": "was", "are": "were", "has": "had", "have": "had", "does": "did"}
_PAST |= {"stands": "stood", "lies": "lay", "holds": "held", "touches": "touched"}


def as_it_was(literal: Literal) -> str:
    return " ".join(_PAST.get(word, word) for word in in_english(literal, as_robot=True).split())


def trust(words: Sequence[str]) -> str:
    quoted = listed([f'"{word}"' for word in words])
    return f"I did not measure {quoted}, and took that on trust."


def action(event: Event, *, is_past: bool = True) -> str:
    """What the robot did. It follows "I" or, in the present, "to"."""
    name, place = event.object or "whatever was there", event.place
    if event.kind == EventKind.SET_STATE:
        tool = f" with {event.other}" * bool(event.other)
        return change_in_english(name, event.word, event.value, is_past=is_past) + tool
    if event.kind == EventKind.RIDE:
        return f"moved {name} along with {event.other}"
    if event.kind == EventKind.RELEASE and event.distance_m:
        return f"moved {name} {100 * event.distance_m:.1f} cm and let go of it"
    if (event.kind, event.word) == (EventKind.TOUCH, Activity.PUSH):
        return f"pushed on {name}"
    words = [verb_of(ACTIVITIES.get(event.kind, event.word), place, is_past=is_past), name]
    if event.kind == EventKind.PUSH and event.distance_m:
        words[0] = "slid" if place == event.source else words[0]  # A drawer is also pulled.
        words.append(f"{100 * event.distance_m:.0f} cm")
    if event.kind == EventKind.LIFT and event.source:
        words.append(f"{'off' if event.source.relation == 'on' else 'out of'} {_of(event.source)}")
    if place and (
        event.kind == EventKind.PLACE or (event.kind == EventKind.PUSH and place != event.source)
    ):
        words.append(place.in_english(moving=event.kind == EventKind.PUSH))
    words += [f"on {event.other}"] * bool(event.other)
    return " ".join(words) + (f", {whereabouts(event.position)}" if event.position else "")


def mishap(events: Sequence[Event]) -> str:
    """All that befell one object in one step, such as "a slipped from my gripper and fell"."""
    last = events[-1]
    parts = [_befell(event, is_alone=len(events) == 1) for event in events]
    if last.kind in (EventKind.SLIP, EventKind.MISS) and last.place:
        parts.append(f"came to rest {last.place.in_english()}")
    return f"{last.object} {listed(parts)}"


def blame(causes: Sequence[Cause], events: Sequence[Event]) -> str:
    """Such as "a was stacked 2.0 cm too near at step 4"."""
    return listed(list(_errors(causes, events)))


def _errors(causes: Sequence[Cause], events: Sequence[Event]) -> Iterator[str]:
    for (name, step), errors in groupby(causes, lambda cause: (cause.object, cause.step)):
        ways = listed([f"{cause.error_cm:.1f} cm {cause.direction}" for cause in errors])
        ends = (e for e in events if e.object == name and e.kind == EventKind.RELEASE)
        let_go = next((e for e in ends if e.step >= (step or 0) and not e.is_after_step), None)
        verb = "held" if let_go is None else "let go" if let_go.step == step else "stacked"
        yield f"{name} was {verb} {ways} at step {step}" if step else f"{name} lay {ways}"


def _befell(event: Event, *, is_alone: bool) -> str:
    far = f" {100 * event.distance_m:.0f} cm" if event.distance_m else ""
    source, place = event.source, event.place
    origin = f" from {_of(source)}" if source and is_alone else ""
    onto = f" {place.in_english(moving=True)}" if place else ""
    match event.kind:
        case EventKind.SLIP:
            return "slipped from my gripper"
        case EventKind.MISS:
            return f"missed {_of(source or Place())}"
        case EventKind.LOSS:
            return f"disappeared{origin}"
        case EventKind.CHANGE:
            return f"{'became' if event.value else 'stopped being'} {event.word}"
        case EventKind.FALL if place == ON_THE_FLOOR:
            return "fell off the table"
        case EventKind.FALL if is_alone and place and source == place:
            return f"fell{far}, and was still {place.in_english()}"
        case EventKind.FALL:
            return f"{'fell' if event.is_measured else 'came down'}{far}{origin}{onto}"
    way = f"{far} {place.in_english()}" if place and source == place else origin + onto
    return f"was moved{way} while I was not holding it" if event.is_measured else f"went{way}"


def _of(place: Place) -> str:
    return listed(list(map(spoken, place.supports)))

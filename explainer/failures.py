"""Say which condition of which operator failed, and which step was to provide it.

The words come from the vocabulary and the plan's causal links. None is about a particular fault.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum

from explainer import narration
from world_model.events import MISHAPS, Event, EventKind
from world_model.logic import Literal
from world_model.ontology import GRIPPER, TABLE
from world_model.placements import Cause, Placement
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import ACTED_ON, GRASPABLE, HAND_PREDICATES, IN_HAND, PRESSING
from world_model.predicates.support import CLEAR, ON_TOP, RESTING
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, in_english
from world_model.run_log import Incident, LinkViolation, Loss, Percept, RunLog
from world_model.scene import Relation, place_atoms, places_in
from world_model.skill_call import call_of

_TOGETHER_S = 0.15
"""A little over the time between two measurements."""
_UNLISTED = ("broken", "loss", "remark")
_TELLING = (
    IN_HAND.name,
    *POSITIONS,
    *(p.name for p in (ON_TOP, INSIDE, GRASPABLE, PRESSING, RESTING, CLEAR, ACTED_ON)),
)
"""Of conditions that break together, the earlier here says more."""
_OF_MOTION = HAND_PREDICATES - {IN_HAND.name}


class FailureKind(StrEnum):
    PRECONDITION = "precondition"
    EFFECT = "effect"
    GOAL = "goal"


@dataclass(frozen=True)
class FailureReport:
    step: int
    """The step that needs the condition, or failed to give it. For a goal, the one just done."""
    action: str | None
    kind: FailureKind
    condition: str
    established_by: int | None
    found_after: int
    """How many steps had been done."""
    text: str
    causes: tuple[Cause, ...] = ()
    broken: Literal | None = None
    """What `condition` is the PDDL of."""
    loss: Loss | None = None
    """If an object that it is about is no longer at the table."""
    remark: str | None = None
    """What was in the robot's way, or the error in its code."""

    @property
    def objects(self) -> tuple[str, ...]:
        return self.broken.atom.arguments if self.broken else ()

    def to_json(self) -> dict[str, object]:
        return {key: value for key, value in asdict(self).items() if key not in _UNLISTED}


def reports(log: RunLog) -> tuple[FailureReport, ...]:
    return tuple(
        report(incident, is_plan_replaced=number < log.replans)
        for number, incident in enumerate(log.incidents)
    )


def report(incident: Incident, *, is_plan_replaced: bool = False) -> FailureReport:
    """A new plan's steps take the numbers of those not yet done, so then those get none."""
    if incident.error:
        return _report_of_error(incident)
    violation = _first_broken(incident)
    link, done = violation.link, incident.steps_done
    number = link.needed_by or done
    if violation.is_effect:
        kind, need = FailureKind.EFFECT, f"{_step(incident, done)}, was to give"
    elif link.needed_by:
        kind, need = FailureKind.PRECONDITION, _step_that_needs(incident, number, is_plan_replaced)
    else:
        kind, need = FailureKind.GOAL, "The goal needs"
    found = _found(link.condition, incident.percept)
    sentences = [f"{need} {link.condition}: {found}.", *_history(incident, violation)]
    sentences += _what_happened(incident, link.condition)
    if others := [fact for fact in _whereabouts(link.condition, incident.percept) if fact != found]:
        sentences.append(f"I see that {' and '.join(others)}.")
    for sooner, unmet in _sooner_need(incident, violation):
        need = _step_that_needs(incident, sooner, is_plan_replaced)
        sentences.append(f"{need} {unmet}: {_found(unmet, incident.percept)}.")
    sentences += filter(None, [incident.hindrance])
    action = str(incident.steps[number - 1]) if number else None
    causes = _causes(incident)
    text, condition = " ".join([*sentences, *_blame(causes, incident)]), str(link.condition)
    lost = (incident.percept.lost.get(name) for name in link.condition.atom.arguments)
    told = number, action, kind, condition, link.established_by, done, text, causes
    return FailureReport(*told, link.condition, next(filter(None, lost), None), incident.hindrance)


def _report_of_error(incident: Incident) -> FailureReport:
    """All the step's effects are in doubt, and the most telling one stands for them."""
    done = incident.steps_done
    if not done:
        text = str(incident.error)
        return FailureReport(0, None, FailureKind.PRECONDITION, "", None, 0, text, remark=text)
    step = incident.steps[done - 1]
    unmet = [violation.link.condition for violation in incident.violations if violation.is_effect]
    condition = min(unmet or step.effects, key=_telling, default=None)
    outcome = "could not be checked" if incident.is_after_step else "failed"
    text = f"{_step(incident, done)}, {outcome}. {incident.error}"
    told = done, str(step), FailureKind.EFFECT, str(condition or ""), done, done, text
    return FailureReport(*told, broken=condition, remark=incident.error)


def _sooner_need(incident: Incident, told: LinkViolation) -> list[tuple[int, Literal]]:
    """An earlier step that can no longer be taken either, as when a lid is back on."""
    blocked = [
        (link.needed_by, link.condition)
        for link in (violation.link for violation in incident.violations if not violation.is_effect)
        if link.needed_by
        and link.needed_by < (told.link.needed_by or math.inf)
        and link.condition.positive
        and (
            link.condition.atom.predicate == CLEAR.name
            or link.condition.atom.predicate not in PREDICATES
        )
    ]
    return sorted(blocked)[:1]


def _displaced(incident: Incident) -> list[Placement]:
    """What is not where it was set, of the tower that was last built on."""
    broken = {violation.link.condition for violation in incident.violations}
    return [
        placement
        for placement in incident.tower
        if any(Literal(atom) in broken for atom in place_atoms(placement.block, placement.place))
    ]


def _causes(incident: Incident) -> tuple[Cause, ...]:
    if not _displaced(incident):
        return ()
    from explainer.causal.towers import causes_of_fall  # It needs NumPy, which is slow to import.

    if [placement.block for placement in _displaced(incident)] == [incident.percept.held]:
        # All beneath it stands, so only its own errors can have made it miss.
        return causes_of_fall((replace(incident.tower[-1], is_cube_on_cube=False),))
    return tuple(_dated(cause, incident.events) for cause in causes_of_fall(incident.tower))


def _dated(cause: Cause, events: Sequence[Event]) -> Cause:
    """An error belongs to the step that let go, if the arm moved the object in that step."""
    releases = (e for e in events if (e.kind, e.object) == (EventKind.RELEASE, cause.object))
    release = next((e for e in releases if cause.step and e.step >= cause.step), None)
    return replace(cause, step=release.step) if release and release.distance_m else cause


def _mishaps(incident: Incident) -> list[Event]:
    """Of the step just done."""
    return [e for e in incident.events if e.kind in MISHAPS and e.step == incident.steps_done]


def _what_happened(incident: Incident, condition: Literal) -> Iterator[str]:
    """To the condition's object. Where and how it ended up is told by what the robot sees."""
    name = next((name for name in condition.atom.arguments if name != GRIPPER), None)
    own = [e for e in _mishaps(incident) if e.object == name and e.kind != EventKind.CHANGE]
    if own and name not in incident.percept.lost:
        # A thing that only shifted where it stood has not been moved from there.
        stays = [e for e in own if e.kind == EventKind.SHIFT and e.place == e.source]
        told = [e if e in stays else replace(e, place=None) for e in own]
        yield f"In that step, {narration.mishap(told)}."


def _blame(causes: Sequence[Cause], incident: Incident) -> Iterator[str]:
    if causes:
        displaced = {p.block for p in _displaced(incident) if p.relation == Relation.ON}
        falls = (e for e in _mishaps(incident) if e.kind == EventKind.FALL)
        outcome = "fell" if any(fall.object in displaced for fall in falls) else "missed"
        yield f"It {outcome} because {narration.blame(causes, incident.events)}."


def _first_broken(incident: Incident) -> LinkViolation:
    """An effect that never came about counts as breaking at the end of its step."""

    def moment_s(violation: LinkViolation) -> float:
        is_timed = violation.broke_s is not None and violation in of_objects
        return violation.broke_s or 0.0 if is_timed else math.inf

    # Where the gripper has been says little, if something is wrong with an object too.
    of_objects = [
        b for b in incident.violations if b.link.condition.atom.predicate not in _OF_MOTION
    ]
    violations = of_objects or incident.violations
    first_s = min(map(moment_s, violations))
    together = [b for b in violations if moment_s(b) <= first_s + _TOGETHER_S]
    atoms = [b.link.condition.atom for b in together if b.link.condition.positive]
    fallen = {atom.arguments[0] for atom in atoms if atom.predicate == ON_TOP.name}

    def rank(violation: LinkViolation) -> tuple[object, ...]:
        condition = violation.link.condition
        atom = condition.atom
        # A block that loses its support because that fell too is a consequence.
        was_carried_off = atom.predicate == ON_TOP.name and atom.arguments[1] in fallen
        soonest = violation.link.needed_by or math.inf
        return _telling(condition), was_carried_off, soonest, condition

    return min(together, key=rank)


def _telling(condition: Literal) -> tuple[int, bool]:
    predicate = condition.atom.predicate
    is_ranked = predicate in _TELLING and (condition.positive or predicate not in POSITIONS)
    rank = _TELLING.index(predicate) if is_ranked else len(_TELLING)
    return rank, not condition.positive


def _step(incident: Incident, number: int) -> str:
    return f"Step {number}, {call_of(incident.steps[number - 1]).english}"


def _step_that_needs(incident: Incident, number: int, is_plan_replaced: bool) -> str:
    if is_plan_replaced and number > incident.steps_done:
        return f"I had still to {call_of(incident.steps[number - 1]).english}, which needs"
    return f"{_step(incident, number)}, needs"


def _found(condition: Literal, percept: Percept) -> str:
    for name in condition.atom.arguments:
        if name in percept.lost and condition.atom.predicate != IN_HAND.name:
            return f"{name} {percept.lost[name]}"
    return in_english(condition.negated(), as_robot=True)


def _history(incident: Incident, violation: LinkViolation) -> Iterator[str]:
    maker = violation.link.established_by
    beginning = "when I last planned" if incident.is_replanned else "at the start"
    if violation.is_effect:
        return
    if violation.broke_s is None:
        yield f"The plan takes it to be true {beginning}."
        return
    origin = (
        f"{_step(incident, maker)}, had made it true"
        if maker
        else f"The condition was true {beginning}"
    )
    during = _step(incident, incident.steps_done).replace("Step", "step", 1)
    yield f"{origin}; it stopped being true during {during}."


def _whereabouts(condition: Literal, percept: Percept) -> Iterator[str]:
    """Where the condition's first object is, and what is on each of its objects."""
    places, names = places_in(percept.state), condition.atom.arguments
    objects = [name for name in names if name not in (GRIPPER, TABLE)]
    for name in objects[:1]:
        if name in percept.lost:
            yield f"{name} {percept.lost[name]}"
        elif name in places:
            yield f"{name} is {places[name].in_english()}"
        elif name == percept.held:
            yield f"{name} is still in my gripper"
    carriers = places.keys() & objects
    for above, place in places.items():
        is_on_one = place.relation == Relation.ON and not carriers.isdisjoint(place.supports)
        if is_on_one and above not in objects[:1]:
            yield f"{above} is {place.in_english()}"

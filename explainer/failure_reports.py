"""Say which condition of which operator failed, and which step was to provide it.

The words come from the vocabulary and the plan's causal links. None is about a particular fault.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from world_model.english import listed
from world_model.intent import intent_of
from world_model.logic import Literal
from world_model.placements import Cause
from world_model.predicates.hand import ACTED_ON, GRASPABLE, IN_HAND
from world_model.predicates.support import CLEAR, ON_TOP, RESTING
from world_model.predicates.vocabulary import in_english, supports_in
from world_model.run_log import Breach, Incident, Sight

_TOGETHER_S = 0.15
"""A little over the time between two measurements."""
_TELLING = tuple(p.name for p in (IN_HAND, ON_TOP, GRASPABLE, RESTING, CLEAR, ACTED_ON))
"""Of conditions that break together, the earlier here says more."""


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


def report(incident: Incident) -> FailureReport:
    breach = _first_broken(incident)
    link, done = breach.link, incident.steps_done
    number = link.needed_by or done
    if breach.is_effect:
        kind, need = FailureKind.EFFECT, f"{_step(incident, done)}, was to give"
    elif link.needed_by:
        kind, need = FailureKind.PRECONDITION, f"{_step(incident, number)}, needs"
    else:
        kind, need = FailureKind.GOAL, "The goal needs"
    found = _found(link.condition, incident.sight)
    sentences = [f"{need} {link.condition}: {found}.", *_history(incident, breach)]
    if others := [fact for fact in _whereabouts(link.condition, incident.sight) if fact != found]:
        sentences.append(f"I see that {' and '.join(others)}.")
    sentences += filter(None, [incident.hindrance])
    action = str(incident.steps[number - 1]) if number else None
    causes = _causes(incident)
    text, condition = " ".join([*sentences, *_blame(causes)]), str(link.condition)
    return FailureReport(number, action, kind, condition, link.established_by, done, text, causes)


def _causes(incident: Incident) -> tuple[Cause, ...]:
    """There are some only if the tower that was last built on has come down."""
    from explainer.causal.towers import causes_of_fall  # It needs NumPy, which is slow to import.

    broken = {breach.link.condition for breach in incident.breaches}
    has_fallen = any(Literal(ON_TOP(p.block, p.support)) in broken for p in incident.tower)
    return causes_of_fall(incident.tower) if has_fallen else ()


def _blame(causes: Sequence[Cause]) -> Iterator[str]:
    faults = []
    for (block, step), errors in groupby(causes, lambda cause: (cause.object, cause.step)):
        ways = listed([f"{cause.error_cm:.1f} cm {cause.direction}" for cause in errors])
        faults.append(
            f"{block} was stacked {ways} at step {step}" if step else f"{block} lay {ways}"
        )
    if faults:
        yield f"It fell because {listed(faults)}."


def _first_broken(incident: Incident) -> Breach:
    """An effect that never came about counts as breaking at the end of its step."""

    def moment_s(breach: Breach) -> float:
        return math.inf if breach.broke_s is None else breach.broke_s

    first_s = min(map(moment_s, incident.breaches))
    together = [b for b in incident.breaches if moment_s(b) <= first_s + _TOGETHER_S]
    atoms = [b.link.condition.atom for b in together if b.link.condition.positive]
    fallen = {atom.arguments[0] for atom in atoms if atom.predicate == ON_TOP.name}

    def rank(breach: Breach) -> tuple[object, ...]:
        condition = breach.link.condition
        atom = condition.atom
        telling = _TELLING.index(atom.predicate) if atom.predicate in _TELLING else len(_TELLING)
        # A block that loses its support because that fell too is a consequence.
        was_carried_off = atom.predicate == ON_TOP.name and atom.arguments[1] in fallen
        soonest = breach.link.needed_by or math.inf
        return telling, not condition.positive, was_carried_off, soonest, condition

    return min(together, key=rank)


def _step(incident: Incident, number: int) -> str:
    return f"Step {number}, {intent_of(incident.steps[number - 1])}"


def _found(condition: Literal, sight: Sight) -> str:
    for name in condition.atom.arguments:
        if name in sight.lost and condition.atom.predicate != IN_HAND.name:
            return f"{name} {sight.lost[name]}"
    return in_english(condition.negated(), as_robot=True)


def _history(incident: Incident, breach: Breach) -> Iterator[str]:
    maker = breach.link.established_by
    beginning = "when I last planned" if incident.is_replanned else "at the start"
    if breach.is_effect:
        return
    if breach.broke_s is None:
        yield f"The plan takes it to be true {beginning}."
        return
    origin = (
        f"{_step(incident, maker)}, had made it true"
        if maker
        else f"The condition was true {beginning}"
    )
    during = _step(incident, incident.steps_done).replace("Step", "step", 1)
    yield f"{origin}; it stopped being true during {during}."


def _whereabouts(condition: Literal, sight: Sight) -> Iterator[str]:
    """Where the condition's first block is, and what is on each of its blocks."""
    on, names = supports_in(sight.state), condition.atom.arguments
    blocks = [name for name in names if name in on or name in sight.lost or name == sight.held]
    for block in blocks[:1]:
        if block in sight.lost:
            yield f"{block} {sight.lost[block]}"
        elif block in on:
            yield in_english(Literal(ON_TOP(block, on[block])))
        else:
            yield f"{block} is still in my gripper"
    for above, below in on.items():
        if below in blocks and above not in blocks[:1]:
            yield in_english(Literal(ON_TOP(above, below)))

"""Each step of a run's plans, with how it went and what it was for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from explainer.narration import ACTIVITIES
from world_model.causal_links import CausalLink, causal_links
from world_model.events import Event, EventKind
from world_model.lexicon import state_in_english
from world_model.logic import Atom, Literal, Step
from world_model.ontology import Activity
from world_model.predicates.containment import CONTAINED
from world_model.predicates.hand import HAND_PREDICATES
from world_model.predicates.support import CLEAR
from world_model.predicates.vocabulary import PREDICATES, converse_of, in_english
from world_model.run_log import RunLog
from world_model.scene import Place, place_atoms, whereabouts
from world_model.skill_call import SkillCall, calls_of

_Move = Sequence[SkillCall]
_KINDS = {activity: kind for kind, activity in ACTIVITIES.items()}


class StepStatus(StrEnum):
    DONE = "done"
    FAILED = "failed"
    """It was tried, and an effect did not come about."""
    PENDING = "pending"
    """It was still planned when the run stopped."""


@dataclass(frozen=True)
class PlannedStep:
    step: int
    activity: str
    object: str
    destination: Place | None
    """Of the move that the step is part of."""
    fate: StepStatus
    purpose: str | None = None
    """That move's, as in "to clear b". Empty if nothing needs it, and None if it is not known."""
    target: str | None = None
    """What the object is used on, by this step or a later one of its move."""
    position: Atom | None = None
    changes: tuple[Literal, ...] = ()

    def expected(self) -> list[Event]:
        """The events that it was to bring about, the most telling last. They have no time."""
        kind = _KINDS.get(self.activity, EventKind.ACT)
        own = Event(0, self.step, kind, self.object, word=self.activity)
        if kind in (EventKind.PLACE, EventKind.PUSH):
            own = replace(own, place=self.destination, position=self.position)
        events = [replace(own, other=self.target) if self.activity == Activity.USE else own]
        for change in self.changes[::-1]:
            word, name = change.atom.predicate, change.atom.arguments[0]
            event = Event(0, self.step, EventKind.SET_STATE, name, word=word, value=change.positive)
            events.append(replace(event, other=self.object if name != self.object else None))
        return events


def planned_steps(
    log: RunLog, first_plan: Sequence[Step], goal: Sequence[Literal]
) -> Iterator[PlannedStep]:
    """Those that were done, and then those that the last plan still had."""
    failed = {
        incident.steps_done
        for incident in log.incidents
        if any(violation.is_effect for violation in incident.violations)
        or (incident.error and not incident.is_after_step)
    }
    done, start = [item.step for item in log.steps], 0
    for number in range(log.replans + 1):
        ending = log.incidents[number] if number < len(log.incidents) else None
        steps = (ending.steps if ending else done)[start:] if number else first_plan
        end = ending.steps_done if ending else len(done)
        moves, links = _moves(calls_of(steps, start)), causal_links(steps, goal, start)
        for move in moves:
            purpose, use = _purpose(move, moves, links), next((c for c in move if c.acts_on), None)
            for call in (c for c in move if c.number <= end or number == log.replans):
                fate = StepStatus.FAILED if call.number in failed else StepStatus.DONE
                yield PlannedStep(
                    call.number,
                    call.activity,
                    call.object,
                    _destination(move),
                    fate if call.number <= end else StepStatus.PENDING,
                    purpose,
                    use.acts_on if use and call.number <= use.number else None,
                    call.among,
                    tuple(call.changes),
                )
        start = end


def _moves(calls: Sequence[SkillCall]) -> list[list[SkillCall]]:
    """To carry a tool on, once it has been used, is a move of its own."""
    moves: list[list[SkillCall]] = []
    for call in calls:
        is_new = not moves or call.activity == Activity.REACH or call.object != moves[-1][0].object
        if is_new or (moves[-1][-1].acts_on and call.activity != Activity.IDLE_MOTION):
            moves.append([])
        moves[-1].append(call)
    return moves


def _destination(move: _Move) -> Place | None:
    return next((call.place for call in move if call.place), None)


def _given_by(move: _Move, links: Sequence[CausalLink]) -> list[CausalLink]:
    own = {call.number for call in move}
    given = (x for x in links if x.established_by in own and x.needed_by not in own)
    return [link for link in given if link.condition.atom.predicate not in HAND_PREDICATES]


def _wanted(move: _Move, links: Sequence[CausalLink]) -> Iterator[tuple[str, str]]:
    """Each object that the move leaves as the goal needs it, and how."""
    wanted = {link.condition for link in _given_by(move, links) if link.needed_by is None}
    name, place = move[0].object, _destination(move)
    among = next((call.among for call in move if call.among), None)
    if among and wanted & {Literal(among), Literal(converse_of(among))}:
        yield name, whereabouts(among)
    elif place and wanted & set(map(Literal, place_atoms(name, place))):
        yield name, place.in_english()
    for change in (change for call in move for change in call.changes if change in wanted):
        yield change.atom.arguments[0], state_in_english(change.atom.predicate, change.positive)


def _purpose(move: _Move, moves: Sequence[_Move], links: Sequence[CausalLink]) -> str:
    name = move[0].object
    reasons = [f"because the goal needs {' '.join(need)}" for need in _wanted(move, links)]
    # That a move also prepares the next move of the same object is no reason to make it.
    again = {call.number for later in moves if later[0].object == name for call in later}
    given = [link for link in _given_by(move, links) if link.needed_by not in again]
    telling = [
        link
        for link, atom, positive in ((x, x.condition.atom, x.condition.positive) for x in given)
        if (positive and atom.predicate == CLEAR.name and atom.arguments != (name,))
        or (not positive and atom.predicate == CONTAINED.name)
        or (atom.predicate not in PREDICATES and link.needed_by)
    ]
    others = sorted(given, key=lambda link: link.needed_by is not None)[:1] * (not reasons)
    # Of the steps that need one condition, one that meets the goal says most.
    served = [(link.condition, *_served(link, moves, links)) for link in telling or others]
    reasons += {x: text for x, text, _ in sorted(served, key=lambda each: each[2])}.values()
    if not reasons and move[0].activity != Activity.REACH:
        return "to free my gripper"
    return ", and ".join(list(dict.fromkeys(reasons))[:2])


def _served(
    link: CausalLink, moves: Sequence[_Move], links: Sequence[CausalLink]
) -> tuple[str, bool]:
    """With whether the goal needs what the link serves."""
    condition, atom = link.condition, link.condition.atom
    if link.needed_by is None:
        return f"so that {in_english(condition)}, as the goal asks", True
    served = next(m for m in moves if m[0].number <= link.needed_by <= m[-1].number)
    other, needs = served[0].object, dict(_wanted(served, links))
    need = (
        f"which the goal needs {needs[other]}" if other in needs else "which I was to handle later"
    )
    if condition != Literal(CLEAR(*atom.arguments)):
        step = served[link.needed_by - served[0].number]
        goal = ", as the goal needs" * bool(needs)
        return f"so that I could {step.english}{goal}", bool(needs)
    cleared = atom.arguments[0] + f" for {other}" * (atom.arguments != (other,))
    return f"to clear {cleared}, {need}", other in needs

"""Each step of a run, with how it went and what its plan meant it for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from world_model.causal_links import CausalLink, causal_links
from world_model.logic import Literal, Step
from world_model.ontology import Activity
from world_model.predicates.containment import CONTAINED
from world_model.predicates.support import CLEAR
from world_model.predicates.vocabulary import PREDICATES, converse_of, in_english
from world_model.run_log import RunLog
from world_model.scene import Place, place_atoms, whereabouts
from world_model.skill_call import SkillCall, calls_of

_MOST_PURPOSES = 2


class Fate(StrEnum):
    DONE = "done"
    FAILED = "failed"
    """It was tried, and an effect did not come about."""
    PENDING = "pending"
    """It was still planned when the run stopped."""


@dataclass(frozen=True)
class Deed:
    step: int
    activity: str
    object: str
    destination: Place | None
    """Of the move that the step is part of."""
    fate: Fate
    purpose: str | None = None
    """That move's, as in "to clear b". Empty if nothing needs it, and None if it is not known."""
    words: tuple[str, ...] = ()
    """The state words that it makes true."""


def deeds_of(log: RunLog, first_plan: Sequence[Step], goal: Sequence[Literal]) -> Iterator[Deed]:
    failed = {
        incident.steps_done
        for incident in log.incidents
        if any(breach.is_effect for breach in incident.breaches)
        or (incident.error and not incident.is_after_step)
    }
    done, start = [item.step for item in log.steps], 0
    for number in range(log.replans + 1):
        ending = log.incidents[number] if number < len(log.incidents) else None
        steps = (ending.steps if ending else done)[start:] if number else first_plan
        end = ending.steps_done if ending else len(done)
        moves, links = _moves(calls_of(steps, start)), causal_links(steps, goal, start)
        for move in moves:
            purpose = ", and ".join(
                list(dict.fromkeys(_purposes(move, moves, links)))[:_MOST_PURPOSES]
            )
            for call in move:
                fate = Fate.FAILED if call.number in failed else Fate.DONE
                if call.number <= end or number == log.replans:
                    fate = fate if call.number <= end else Fate.PENDING
                    place, words = _destination(move), _words(call.step)
                    yield Deed(call.number, call.activity, call.object, place, fate, purpose, words)
        start = end


def _moves(calls: Sequence[SkillCall]) -> list[list[SkillCall]]:
    moves: list[list[SkillCall]] = []
    for call in calls:
        if not moves or call.activity == Activity.REACH or call.object != moves[-1][0].object:
            moves.append([])
        moves[-1].append(call)
    return moves


def _destination(move: Sequence[SkillCall]) -> Place | None:
    return next((call.place for call in move if call.place), None)


def _words(step: Step) -> tuple[str, ...]:
    made = (effect.atom.predicate for effect in step.effects if effect.positive)
    return tuple(word for word in made if word not in PREDICATES)


def _given_by(move: Sequence[SkillCall], links: Sequence[CausalLink]) -> list[CausalLink]:
    own = {call.number for call in move}
    return [link for link in links if link.established_by in own and link.needed_by not in own]


def _wanted_place(move: Sequence[SkillCall], links: Sequence[CausalLink]) -> str | None:
    """Where the move brings its object, if the goal takes it from there."""
    wanted = {link.condition for link in _given_by(move, links) if link.needed_by is None}
    place = _destination(move)
    for among in (call.among for call in move if call.among):
        if wanted & {Literal(among), Literal(converse_of(among))}:
            return whereabouts(among)
    if place and wanted & set(map(Literal, place_atoms(move[0].object, place))):
        return place.in_english()
    return None


def _purposes(
    move: Sequence[SkillCall], moves: Sequence[Sequence[SkillCall]], links: Sequence[CausalLink]
) -> Iterator[str]:
    name = move[0].object
    if place := _wanted_place(move, links):
        yield f"because the goal needs {name} {place}"
    # That a move also prepares the next move of the same object is no reason to make it.
    again = {call.number for later in moves if later[0].object == name for call in later}
    for link in (link for link in _given_by(move, links) if link.needed_by not in again):
        condition, atom = link.condition, link.condition.atom
        is_clearing = (
            condition.positive and atom.predicate == CLEAR.name and atom.arguments != (name,)
        )
        is_freeing = not condition.positive and atom.predicate == CONTAINED.name
        if not (is_clearing or is_freeing or atom.predicate not in PREDICATES):
            continue
        if link.needed_by is None:
            yield f"so that {in_english(condition)}, as the goal asks"
            continue
        served = next(m for m in moves if m[0].number <= link.needed_by <= m[-1].number)
        other, place = served[0].object, _wanted_place(served, links)
        need = f"which the goal needs {place}" if place else "which I was to handle later"
        if not is_clearing:
            yield f"so that {in_english(condition)} when I come to {other}, {need}"
        elif atom.arguments == (other,):
            yield f"to clear {other}, {need}"
        else:
            yield f"to clear {atom.arguments[0]} for {other}, {need}"

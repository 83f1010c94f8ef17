"""An operator in English, with the moment of a demonstration that taught it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from operator_gen.learning import LearnedOperator
from world_model.abilities import abilities_of
from world_model.demonstration import Demonstration, Segment
from world_model.english import listed, one_of
from world_model.logic import Domain, Literal
from world_model.ontology import Activity
from world_model.predicates.size import NARROWER
from world_model.predicates.vocabulary import CORE_PREDICATES, in_english

_ACTION_PHRASES: dict[str, str] = {
    Activity.REACH: "Reach for {thing}",
    Activity.TAKE: "Close the hand on {thing}",
    Activity.PUT: "Lift {thing}",
    Activity.STACK: "Set {thing} down",
    Activity.PUSH: "Push {thing}",
    Activity.TOUCH: "Touch {thing}",
    Activity.IDLE_MOTION: "Let go of {thing}",
}
_ROLES = {"?top": "the upper block", "?below": "the lower block"}


@dataclass(frozen=True)
class Card:
    learned: LearnedOperator
    english: str
    preconditions: tuple[tuple[str, Literal], ...]
    effects: tuple[tuple[str, Literal], ...]
    demo: str
    segment: Segment | None


def card_of(learned: LearnedOperator, domain: Domain, demos: Mapping[str, Demonstration]) -> Card:
    operator, (demo, start_s) = learned.operator, learned.occurrences[0]
    segments = demos[demo].segments if demo in demos else ()
    taught = (s for s in segments if s.activity == learned.activity)
    return Card(
        learned,
        _action_phrase(learned, domain),
        tuple((_said(literal, domain), literal) for literal in operator.preconditions),
        tuple((_said(literal, domain), literal) for literal in operator.effects),
        demo,
        min(taught, key=lambda segment: abs(segment.start_s - start_s), default=None),
    )


def _action_phrase(learned: LearnedOperator, domain: Domain) -> str:
    """What it changes, or else what the hand does."""
    if changes := [a.verb + " " + a.rest for a in abilities_of(learned.operator, domain)]:
        return listed(changes).capitalize()
    thing, *others = [one_of(p.type) for p in learned.operator.parameters[1:]] or ["nothing"]
    action = _ACTION_PHRASES.get(
        learned.activity, f"{learned.activity.capitalize()} {{thing}}"
    ).format(thing=thing)
    return (
        f"{action} at {listed(others).replace(thing, 'another ' + thing.partition(' ')[2], 1)}"
        if others
        else action
    )


def _said(literal: Literal, domain: Domain) -> str:
    atom = literal.atom
    if atom.predicate in (*CORE_PREDICATES, *domain.fluents, NARROWER.name):
        sentence = in_english(literal)
    elif atom.predicate == "=":
        sentence = f" is {'' if literal.positive else 'not '}".join(atom.arguments)
    else:
        fact = f"“{atom.predicate}” is {str(literal.positive).lower()}"
        sentence = f"{fact} of {' and '.join(atom.arguments)}"
    return re.sub(r"\?([\w-]+)", lambda word: _ROLES.get(word[0], f"the {word[1]}"), sentence)

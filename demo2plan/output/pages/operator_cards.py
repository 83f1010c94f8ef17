"""An operator in English, with the moment of a demonstration that taught it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from operator_gen.learning import LearnedOperator
from world_model.demonstration import Demonstration, Segment
from world_model.logic import Literal, Operator
from world_model.ontology import PREDICATES, TABLE, Activity, Kind, in_english

_DEEDS = {
    Activity.REACH: "Reach for a block",
    Activity.TAKE: "Close the hand on a block",
    Activity.PUT: "Lift a block off {}",
    Activity.STACK: "Set a block on {}",
    Activity.IDLE_MOTION: "Let go of a block on {}",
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


def card_of(learned: LearnedOperator, demos: Mapping[str, Demonstration]) -> Card:
    operator, (demo, start_s) = learned.operator, learned.sightings[0]
    segments = demos[demo].segments if demo in demos else ()
    taught = (s for s in segments if s.activity == learned.activity and s.move is not None)
    return Card(
        learned,
        _DEEDS[learned.activity].format(_support(operator)),
        tuple((_said(literal), literal) for literal in operator.preconditions),
        tuple((_said(literal), literal) for literal in operator.effects),
        demo,
        min(taught, key=lambda segment: abs(segment.start_s - start_s), default=None),
    )


def _support(operator: Operator) -> str:
    kinds = [parameter.type for parameter in operator.parameters]
    if Kind.SURFACE in kinds:
        return "a surface"
    return "another block" if kinds.count(Kind.BLOCK) > 1 else f"the {TABLE}"


def _said(literal: Literal) -> str:
    atom = literal.atom
    if atom.predicate in PREDICATES:
        sentence = in_english(literal)
    elif atom.predicate == "=":
        sentence = f" is {'' if literal.positive else 'not '}".join(atom.arguments)
    else:
        fact = f"“{atom.predicate}” is {str(literal.positive).lower()}"
        sentence = f"{fact} of {' and '.join(atom.arguments)}"
    return re.sub(r"\?([\w-]+)", lambda word: _ROLES.get(word[0], f"the {word[1]}"), sentence)

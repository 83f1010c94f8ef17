"""The text of `domain.pddl`: the learned operators, each with the evidence for it."""

from collections.abc import Iterator
from itertools import groupby

from operator_gen.clustering import Schema
from operator_gen.learning import LearnedDomain, LearnedOperator
from operator_gen.rules import rules_of
from world_model.english import listed
from world_model.logic import Literal
from world_model.ontology import ANY_OF
from world_model.pddl.writer import domain_pddl
from world_model.predicates.states import state_word
from world_model.predicates.vocabulary import PREDICATES, in_english

_HEADING = """\
Learned by demo2plan. Operators are named after the hand's activities. A move is `reach`, `take` \
(grasp), `put` (lift and carry), `stack` (set down) and `idle-motion` (let go and draw back).
A cost says how rarely a variant of an activity was shown, and is no time or distance. It is \
1 + 99 * (1 - times seen / times the activity was seen), rounded. A rarer variant that would tie \
costs one more, as does one that gives a position. So the cheapest plan keeps closest to \
what was usually shown, though it may not have the fewest moves.
You may edit this file: `plan` and `run` use it as it stands, and relearning keeps your edits."""
_OF_POSITIONS = (
    "Moving an object ends each position that it has a part in, and a side has room for one thing. "
    "STRIPS can say so only of named objects, so `plan` and `export` add it to their task's copy."
)
_MOST_DEMOS_NAMED = 5


def domain_text(learned: LearnedDomain) -> str:
    comments = {item.operator.name: "\n".join(evidence_for(item)) for item in learned.operators}
    own = (word for word in learned.domain.predicates if word not in PREDICATES)
    predicates = (*PREDICATES.values(), *map(state_word, own))
    meanings = {
        p.name: p.english(True).format(*(parameter.variable for parameter in p.parameters))
        for p in predicates
    }
    meanings |= dict.fromkeys(learned.vocabulary.arities, "a fact of yours")
    heading = [_HEADING, *(f"Rule: {rule}" for rule in rules_of(learned))]
    heading += [
        f"Operators for the type {kind} apply only to a {kind} of no type, or of one never shown."
        for kind, parent in ANY_OF.items()
        if parent in learned.domain.supertypes
    ]
    heading += [_OF_POSITIONS] * any(item.schema.position for item in learned.operators)
    return domain_pddl(learned.domain, "\n".join(heading), comments, meanings)


def evidence_for(learned: LearnedOperator) -> Iterator[str]:
    schema = learned.schema
    places = [
        f"{demo} at {', '.join(f'{seen.start_s:.1f}' for seen in own)} s"
        for demo, own in groupby(learned.occurrences, key=lambda seen: seen.demo)
    ]
    if len(places) > _MOST_DEMOS_NAMED:
        places[_MOST_DEMOS_NAMED:] = [f"and {len(places) - _MOST_DEMOS_NAMED} more"]
    times = "once" if learned.count == 1 else f"{learned.count} times"
    yield f"Seen {times}: {'; '.join(places)}."
    if learned.count == 1:
        yield "It requires all that held then. Another demonstration may show that less will do."
    for parameter, seen in zip(schema.parameters, schema.seen_types, strict=False):
        if len(seen) > 1:
            declared = f"which you declared to be {parameter.type}"
            yield f"{parameter.variable} was seen as {listed(seen)}, {declared}."
    for rule in schema.class_rules:
        if rule.literal.positive and rule.has_outsiders:
            word = rule.literal.atom.predicate
            yield f"It has one variant for what is {word}, and one for what cannot be."
    if at_times := [in_english(Literal(atom)) for atom in schema.not_always]:
        yield f"Not required, since it was so only at times: {'; '.join(at_times)}."
    if loose := unlinked(schema):
        yield f"Nothing ties {listed(loose)} to the other objects, so any of that type will do."


def unlinked(schema: Schema) -> list[str]:
    """The parameters whose state changes though no relation or fact joins them to the rest."""
    atoms = (x.atom for x in schema.literals if x.positive)
    linked = {term for atom in atoms if len(atom.arguments) > 1 for term in atom.arguments}
    return [p.variable for p in schema.parameters[2:] if p.variable not in {*linked, "?target"}]

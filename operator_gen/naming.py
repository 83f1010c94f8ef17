"""Name operators: the activity, the types and places that it deals with, and the facts it needs."""

from collections.abc import Iterator

from operator_gen.clustering import Schema
from world_model.names import words_for
from world_model.ontology import Kind
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import ACTED_ON
from world_model.predicates.support import CARRIES_TWO, ON_TOP
from world_model.predicates.vocabulary import PREDICATES, SUPPORT_RELATIONS


def name_of(schema: Schema) -> str:
    return "-".join(
        [
            schema.activity,
            *_objects(schema),
            *_neighbours(schema),
            *_outcome(schema),
            *_condition(schema),
        ]
    )


def _objects(schema: Schema) -> Iterator[str]:
    """The type of what the hand deals with, unless that is any block; then where from, and to."""
    types = {parameter.variable: parameter.type for parameter in schema.parameters}
    handled = [parameter.variable for parameter in schema.parameters[1:2]]
    yield from (types[variable] for variable in handled if types[variable] != Kind.BLOCK)
    changes = [
        (ON_TOP, False, "from"),
        (INSIDE, False, "from"),
        (ON_TOP, True, "on"),
        (INSIDE, True, "in"),
    ]
    if not any(effect.atom.predicate in SUPPORT_RELATIONS for effect in schema.effects):
        changes = [(ACTED_ON, True, "to"), (ACTED_ON, False, "off")]
    for predicate, positive, preposition in changes:
        effects = (
            e
            for e in schema.effects
            if (e.atom.predicate, e.positive) == (predicate.name, positive)
        )
        supports = [e.atom.arguments[1] for e in effects if e.atom.arguments[1] not in handled]
        if supports:
            yield preposition
            yield "-and-".join(types.get(support, support) for support in supports)


def _neighbours(schema: Schema) -> Iterator[str]:
    types = {parameter.variable: parameter.type for parameter in schema.parameters}
    if any(e.atom.predicate == CARRIES_TWO.name for e in schema.effects):
        yield "with-another"
    if schema.position:
        yield schema.position.predicate
        yield "-and-".join(types[variable] for variable in schema.position.arguments[1:])
    if "?target" in types:
        yield from ("on", types["?target"])


def _outcome(schema: Schema) -> list[str]:
    effects = (effect for effect in schema.effects if effect.atom.predicate not in PREDICATES)
    words = words_for(effects)
    return ["to", *words] if words else []


def _condition(schema: Schema) -> list[str]:
    words = sorted({fact.predicate for fact in schema.facts})
    return ["if", *words] if words else []

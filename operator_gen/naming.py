"""Name operators: the activity, the support that the variant deals with, the facts it needs."""

from collections.abc import Iterable

from operator_gen.lifting import Schema
from world_model.facts import is_users
from world_model.names import numbered
from world_model.ontology import ACTED_ON, ON_TOP


def name_schemas(schemas: Iterable[Schema]) -> dict[Schema, str]:
    """Distinct names that depend on the schemas alone, not on the order that they came in."""
    ordered = sorted(schemas)
    stems = (schema.activity + _variant(schema) + _condition(schema) for schema in ordered)
    return dict(zip(ordered, numbered(stems), strict=True))


def _condition(schema: Schema) -> str:
    words = sorted({x.atom.predicate for x in schema.preconditions if is_users(x.atom)})
    return "-".join(["-if", *words]) if words else ""


def _variant(schema: Schema) -> str:
    types = {parameter.variable: parameter.type for parameter in schema.parameters}
    handled = {parameter.variable for parameter in schema.parameters[:2]}
    for predicate, when_added, when_deleted in ((ON_TOP, "on", "from"), (ACTED_ON, "to", "off")):
        for effect in schema.effects:
            support = effect.atom.arguments[-1]
            if effect.atom.predicate == predicate.name and support not in handled:
                preposition = when_added if effect.positive else when_deleted
                return f"-{preposition}-{types.get(support, support)}"
    return ""

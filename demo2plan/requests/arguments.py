"""The forms that the arguments of `Project` may take."""

from collections.abc import Mapping, Sequence
from os import PathLike

from world_model.errors import InputError
from world_model.names import object_name, parse_types
from world_model.ontology import OBJECT_KINDS, Kind

PathName = str | PathLike[str]

Texts = str | Sequence[str]

Typings = Texts | Mapping[str, str]
"""Such as "apple=fruit" or {"apple": "fruit"}."""

Renames = tuple[str, str] | Sequence[tuple[str, str]] | Mapping[str, str]


def each(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def pairs(types: Typings) -> tuple[str, ...]:
    if isinstance(types, Mapping):
        return tuple(f"{name}={word or ''}" for name, word in types.items())
    return each(types)


def name_pairs(renames: Renames) -> tuple[tuple[str, str], ...]:
    match list(renames.items() if isinstance(renames, Mapping) else renames):
        case [str(old), str(new)]:
            return ((old, new),)
        case given if all(len(pair) == 2 and not isinstance(pair, str) for pair in given):
            return tuple((pair[0], pair[1]) for pair in given)
    raise InputError('Give a new name as a pair, such as ("red", "ruby").')


def declared(
    containers: Texts, types: Typings
) -> tuple[tuple[str, ...], tuple[tuple[str, str | None], ...]]:
    """The containers and types of a demonstration's objects. A kind is no type."""
    typed = parse_types(pairs(types), object_name)
    names = {object_name(name.strip()) for name in each(containers)}
    names |= {name for name, word in typed.items() if word == Kind.CONTAINER}
    for name in (name for name, word in typed.items() if word == Kind.SURFACE):
        raise InputError(
            f"surface is a kind, not a type. Give it to {name} in its log or objects file."
        )
    own = ((name, None if word in OBJECT_KINDS else word) for name, word in sorted(typed.items()))
    return tuple(sorted(names)), tuple(own)

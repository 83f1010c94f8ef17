"""Check, number and suggest names. They go into PDDL as they are, so any parser must take them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from world_model.errors import InputError
from world_model.ontology import GRIPPER, PREDICATES, TABLE, Activity, Kind

MAX_NAME_LENGTH = 64

_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_PDDL_WORDS = (
    "and assign decrease define domain either exists forall imply increase maximize minimize not "
    "number object oneof or problem scale-down scale-up total-cost when"
)
# unified-planning keeps objects, types, predicates and actions in one namespace.
_TAKEN = frozenset({*_PDDL_WORDS.split(), *PREDICATES, *Kind, *Activity, TABLE, GRIPPER, "on"})


def object_name(text: str) -> str:
    """Return `text` in lower case, or raise `InputError` if no object can be called so."""
    name = text.lower()
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"the name {name[:20]!r}... is over {MAX_NAME_LENGTH} characters long")
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{text!r} cannot be a name: start with a letter from a to z, and go on with "
            "such letters, digits, '-' or '_'"
        )
    if name in _TAKEN:
        raise InputError(f"{name!r} already has a meaning in the domain; try '{name}-1'")
    return name


def numbered(stems: Iterable[str]) -> list[str]:
    """A distinct name for each: `green`, `red`, `green-2`."""
    names, uses = [], Counter[str]()
    for stem in stems:
        uses[stem] += 1
        names.append(stem if uses[stem] == 1 else f"{stem}-{uses[stem]}")
    return names


def suggestions(typed: str, names: Collection[str]) -> list[str]:
    """For a name that is not among `names`: those that are like it, or else the first few."""
    return get_close_matches(typed, names) or list(names)[:20]
